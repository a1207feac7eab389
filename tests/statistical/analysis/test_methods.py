"""Each benchmark design gets the estimator, fixed effects and controls that suit it."""

import tracemalloc

import numpy as np
import pytest

from benchmarks.designs import DESIGNS
from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.pipeline import estimate_without_diagnostics
from dmlexplainer.analysis.report.memo import describe_method
from dmlexplainer.analysis.report.terminal import format_analysis
from dmlexplainer.scene import stream

from support.analysis import analyze_design, draw_design

TIME_NAMES = ("week", "day", "year", "period", "month")


@pytest.mark.parametrize(
    ("name", "method", "groups", "cluster", "time"),
    [
        ("numeric_region_codes", "slope", ["region"], None, None),
        ("individual_fixed_effects", "slope", ["person"], "person", None),
        ("cluster_level_treatment", "doubly robust", [], "school", None),
        ("small_groups", "within groups", ["store"], "store", None),
        ("simultaneous_adoption", "difference in differences", ["region", "week"], "region", None),
        ("period_level_treatment", "slope", ["the month of week"], None, "week"),
        ("intermittent_treatment", "doubly robust", ["week", "store"], "store", None),
    ],
)
def test_method_suits_design_and_is_described(name, method, groups, cluster, time):
    result = analyze_design(name)
    assert (result.method["name"], result.method["cluster"], result.method["time"]) == (method, cluster, time)
    assert set(result.method["groups"]) >= set(groups)
    assert all(f"“{column}”" in describe_method(result) for column in filter(None, [*groups, cluster, time]))


@pytest.mark.parametrize("estimand", ["att", "ate"])
def test_small_groups_estimate_equals_weighted_within_group_difference(estimand):
    table, _ = draw_design("small_groups")
    stores = table.groupby("store").d.agg(treated_count="sum", row_count="size")
    stores["difference"] = table.groupby(["store", "d"]).y.mean().unstack().diff(axis=1)[1]
    mixed = stores.dropna()
    result = analyze_design("small_groups", estimand=estimand)
    weights = mixed.treated_count if estimand == "att" else mixed.row_count
    assert result.estimate == pytest.approx(np.average(mixed.difference, weights=weights))
    dropped = stores[
        stores.treated_count == stores.row_count if estimand == "att" else stores.difference.isna()
    ]
    assert result.n == 3000 - dropped.row_count.sum()
    assert f"{len(dropped)} of the groups of “store”" in result.warnings[0]
    assert "that remain" in format_analysis(result)


def test_missing_control_is_refused_only_if_it_changes_estimate():
    def mask_irrelevant_control(table):
        return table.assign(**{"score 4": table["score 4"].mask(table.index < 600)})

    with pytest.raises(Refusal, match=r"“need” is blank in \d+ rows, and that matters"):
        analyze_design("confounder_missing_at_random")
    table, _ = draw_design("confounder_missing_at_random")
    assert analyze_design("confounder_missing_at_random", blanks="unknown").n == table.need.count()
    assert analyze_design("structurally_missing_control", blanks="none").n == 3000
    assert analyze_design("linear_confounding", mask_irrelevant_control).n == 2000


@pytest.mark.parametrize(
    ("name", "options", "expected_controls"),
    [
        ("individual_fixed_effects", {"cluster": "person"}, "“person”"),
        ("seasonal_time_series", {"time": "week"}, "“week”"),
        ("autocorrelated_panel", {"cluster": "region", "time": "week"}, "“week” and “region”"),
    ],
)
def test_confounding_cluster_or_time_becomes_control(name, options, expected_controls):
    table, _ = draw_design(name)
    result = estimate(
        table.assign(noise=stream(1).standard_normal(len(table))), "y", "d", ["noise"], **options
    )
    assert f"Also controlled for {expected_controls}." in result.warnings
    assert abs(result.estimate - 1) < 3 * result.se


@pytest.mark.parametrize("name", DESIGNS)
def test_estimate_is_invariant_to_column_names(name):
    table, trial = draw_design(name)
    options = trial.options | trial.follow_up_options
    misleading_names = {
        control: f"store {index} id" if control in TIME_NAMES else f"c{index} week"
        for index, control in enumerate(trial.controls)
    }
    renamed_options = {option: misleading_names.get(value, value) for option, value in options.items()}
    expected = estimate_without_diagnostics(table, "y", "d", trial.controls, **options)
    result = estimate_without_diagnostics(
        table.rename(columns=misleading_names), "y", "d", list(misleading_names.values()), **renamed_options
    )
    assert (result.value, result.se) == (expected.value, expected.se)


def test_peak_memory_does_not_grow_with_level_count():
    rng, row_count, peak_bytes = stream(0), 40_000, []
    for level_count in (30, 2000):
        x, town = rng.standard_normal(row_count), rng.integers(level_count, size=row_count)
        d = x + rng.standard_normal(row_count)
        table = {
            "y": d + x + rng.standard_normal(row_count),
            "d": d,
            "x": x,
            "town": np.char.add("t", town.astype(str)),
        }
        tracemalloc.start()
        estimate(table, "y", "d", ["x", "town"])
        peak_bytes.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peak_bytes[1] < 1.2 * peak_bytes[0] < row_count * 1000
