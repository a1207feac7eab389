"""The wording of the memo and the checks, in the terminal and on the page."""

import re

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.power import NormalIndPower

from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.report.html import build_report
from dmlexplainer.analysis.report.terminal import format_analysis
from dmlexplainer.inference.power import (
    compute_power,
    compute_required_sample_size,
    find_min_holdout_share_for_means,
)
from dmlexplainer.scene import stream
from dmlexplainer.studies.sample_files import draw_regional_panel
from dmlexplainer.worlds.regions import draw_rollout

from support.analysis import draw_purchases
from support.tables import CONTROLS, CUSTOMERS, make_customers


def render_page_text(result):
    return re.sub("<[^>]+>", " ", build_report(result, "table.csv").fragments["report"])


def find_linked_scenes(result):
    return set(re.findall(r"scenes/([\w-]+)\.html", build_report(result, "table.csv").fragments["report"]))


def test_report_opens_with_memo_in_display_units():
    result, table = estimate(draw_purchases(), "bought", "ad", ["x"]), pd.DataFrame(draw_purchases())
    treated_count, held_out, lift = table.ad.sum(), result.holdout["held_out"], result.lift
    base_rate = table.bought[table.ad].mean() - result.estimate
    assert lift["estimate"] == pytest.approx(result.estimate / base_rate)
    assert result.total["estimate"] == pytest.approx(treated_count * result.estimate)
    planned_power, smaller_holdout_power = (
        compute_power(treated_count, size / treated_count, base_rate, lift["estimate"])
        for size in (held_out, held_out - 3)
    )
    assert planned_power >= 0.8 > smaller_holdout_power
    expected_phrases = [
        f"Among the {treated_count:,} treated rows, “ad” raised the rate of “bought” by "
        f"{100 * result.estimate:.1f} percentage points",
        f"a lift of {lift['estimate']:+.0%} ({lift['ci'][0]:+.0%} to {lift['ci'][1]:+.0%})",
        f"{treated_count * result.estimate:.0f} more rows with “bought”",
        f"tipping point is a hidden bias of {100 * result.ci[0]:.1f}\xa0pp",
        f"hold out a random {held_out} of {treated_count:,}",
        "Read as",
    ]
    for text in (format_analysis(result), render_page_text(result)):
        offsets = [text.index(phrase) for phrase in expected_phrases]
        assert offsets == sorted(offsets)


def test_lift_is_none_unless_base_is_clearly_positive():
    assert estimate(CUSTOMERS.assign(sales=CUSTOMERS.sales - 2800), "sales", "offer", CONTROLS).lift is None


def test_holdout_for_means_matches_statsmodels():
    share = find_min_holdout_share_for_means(5000, 0.1, 1)
    assert NormalIndPower().power(0.1, 5000 * share, 0.05, (1 - share) / share) == pytest.approx(
        0.8, abs=0.002
    )
    expected_size = 2 * NormalIndPower().solve_power(0.1, None, 0.05, 0.8)
    assert compute_required_sample_size(0.1, 1) == pytest.approx(expected_size, abs=1)


def test_memo_states_trimmed_population():
    result = estimate(CUSTOMERS, "sales", "offer", CONTROLS, estimand="ate", trim=0.35)
    assert f"Among the {result.n} rows that remain ({result.n / 400:.0%} of them)" in format_analysis(result)


def test_failed_placebo_warns_only_if_it_is_not_a_control():
    table = make_customers().assign(before=lambda t: 20 * t.age + 50 * stream(0).standard_normal(400))
    adjusted = estimate(table, "sales", "offer", ["before", "income"], placebo="before")
    confounded = estimate(table, "sales", "offer", ["income"], placebo="before")
    assert not adjusted.placebo["passed"] and adjusted.warnings == []
    for render_text in (format_analysis, render_page_text):
        adjusted_text, confounded_text = render_text(adjusted), render_text(confounded)
        assert "The other controls would not have sufficed" in adjusted_text and "fails" not in adjusted_text
        assert "still confounding" in confounded_text and "do not act on this estimate" in confounded_text


def test_negative_r_squared_fails_its_check():
    rng = stream(0)
    x = rng.standard_normal((3, 200))
    d = np.arange(200) >= 40
    x[0, -3:] = 60  # far beyond any untreated row
    y = np.where(d, 0, x[0]) + rng.standard_normal(200)
    result = estimate({"y": y, "d": d, **dict(zip("abc", x, strict=True))}, "y", "d", list("abc"))
    assert result.fit["outcome_r2"] < 0
    assert "predicts worse than its mean" in result.warnings[0]
    assert "This check fails" in render_page_text(result) and "no fault" not in render_page_text(result)


def test_report_formats_segment_ranges_and_percentage_points():
    table = make_customers().assign(discount=stream(0).integers(0, 30, 400))
    table = table.assign(sales=table.sales + 40 * table.discount, discount=table.discount.map("{}%".format))
    result = estimate(table, "sales", "discount", [*CONTROLS, "offer"], by="income")
    assert len(result.segments) == 4
    assert all(re.fullmatch(r"[\d,]+ to [\d,]+", segment["segment"]) for segment in result.segments)
    assert abs(result.estimate / 100 - 40) < 3 * result.se / 100
    expected_phrase = (
        f"each extra percentage point of “discount” raised “sales” by {result.estimate / 100:.1f}"
    )
    assert expected_phrase in format_analysis(result)


def test_panel_report_links_to_its_scenes():
    result = estimate(
        pd.DataFrame(draw_regional_panel(0)), "sales", "search", ["price"], cluster="region", time="week"
    )
    assert {"calendar", "learners", "saturation"} <= find_linked_scenes(result)


def test_difference_in_differences_report_links_to_launch_scene():
    regions = draw_rollout(stream(0), regions=60)
    week, region = np.divmod(np.arange(regions.sales.size), 60)
    table = {
        "sales": regions.sales.ravel(),
        "on": regions.launched[region] & (week >= 8),
        "size": regions.size[region],
        "week": week,
        "region": region,
    }
    scenes = find_linked_scenes(
        estimate(pd.DataFrame(table), "sales", "on", ["size"], cluster="region", time="week")
    )
    assert "launch" in scenes and "triangulation" not in scenes
