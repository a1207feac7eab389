"""Detection of an adoption panel, and its estimator's identities and diagnostics."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.report.terminal import format_analysis
from dmlexplainer.estimators import doubly_robust
from dmlexplainer.estimators.did import StaggeredAdoption
from dmlexplainer.scene import stream

from support.analysis import analyze_design, draw_design


@given(st.integers(0, 2**31 - 1))
def test_single_cohort_weights_equal_ipw_att_of_changes(seed):
    rng, (unit, period) = stream(seed), np.divmod(np.arange(240), 6)
    is_adopter, y, propensity = np.arange(40) < 15, rng.standard_normal(240), rng.uniform(0.1, 0.9, 40)
    adoption = StaggeredAdoption(unit, period, is_adopter[unit] & (period >= 4))
    cohort_weights = {4: doubly_robust.control_weights(is_adopter, propensity)}
    weights = adoption.d - adoption.compute_comparison_weights(adoption.d, cohort_weights)
    changes = y.reshape(40, 6)[:, 4:].mean(axis=1) - y.reshape(40, 6)[:, :4].mean(axis=1)
    assert weights @ y / adoption.d.sum() == pytest.approx(
        doubly_robust.ipw(changes, is_adopter, propensity).value
    )


def test_event_study_omits_rows_without_comparison_units():
    def add_fully_treated_units_and_periods(table):
        is_always_treated = table.region.isin(["region 0", "region 3"])
        return table.assign(d=table.d | is_always_treated | (table.week >= 22))

    result = analyze_design("staggered_adoption", add_fully_treated_units_and_periods)
    assert result.n == 58 * 22
    assert "2 values of “region” are always treated, and 2 of “week”" in result.warnings[0]
    assert result.periods[0]["since"] < 0 < result.periods[-1]["since"]
    for point in result.periods:
        true_effect = (point["since"] >= 0) * (0.5 + 0.15 * point["since"])
        assert abs(point["estimate"] - true_effect) < 3.5 * point["se"]
    assert "moved in step" in format_analysis(result)


def test_pre_trend_warning_disappears_with_unit_covariate():
    table, _ = draw_design("conditional_parallel_trends")
    assert "already drifting" in " ".join(estimate(table, "y", "d", ["region", "week"]).warnings)
    assert analyze_design("conditional_parallel_trends").warnings == []


def test_adoption_panel_refuses_ate():
    with pytest.raises(Refusal, match="Ask for the ATT"):
        analyze_design("conditional_parallel_trends", estimand="ate")


def test_pre_and_post_labels_are_detected_as_periods():
    table, _ = draw_design("simultaneous_adoption")
    table["phase"] = np.where(table.week > 10, "post", "pre")
    result = estimate(table, "y", "d", ["phase"], cluster="region")
    assert result.method["name"] == "difference in differences"
    assert abs(result.estimate - 1) < 3 * result.se


def test_adoption_detection_tolerates_one_reverted_row():
    def revert_one_row(table):
        return table.assign(d=table.d.mask(table.index == table.index[table.d == 1][3], 0))

    expected, result = (
        analyze_design("simultaneous_adoption"),
        analyze_design("simultaneous_adoption", revert_one_row),
    )
    assert (result.method["name"], result.n) == (expected.method["name"], expected.n - 1)
    assert abs(result.estimate - expected.estimate) < expected.se / 4


def test_adoption_detection_accepts_cross_sections_and_rejects_two_scores():
    rng = stream(0)
    a, b, noise = rng.integers(10, size=4000), rng.integers(10, size=4000), rng.standard_normal(4000)
    table = {"y": noise + (a > 4) + (b > 4) + (a > 4) * (b > 4), "d": (a > 4) * (b > 4)}
    result = estimate(table | {"a": a > 4, "b": b > 4}, "y", "d", ["a", "b"])
    assert result.method["name"] == "difference in differences" and abs(result.estimate - 1) < 3 * result.se
    with pytest.raises(Refusal, match="overlap"):
        estimate(table | {"a": a, "b": b}, "y", "d", ["a", "b"])
