"""Identities among the scenes' readouts and tables, and their behaviour at extreme settings."""

import numpy as np
import pytest

from dmlexplainer.estimators.linear_gaussian import compute_ols_residuals
from dmlexplainer.scene import run, stream
from dmlexplainer.scene.simulation import Simulation, find_scene_directories, find_scene_directory
from dmlexplainer.worlds import spend

# Each scene's identities between printed readouts, as (total, terms).
ADDITIVE_READOUTS = {
    "potential-outcomes": [
        ("exposed_rate", ["unexposed_rate", "raw_gap"]),
        ("exposed_rate", ["borrowed_rate", "estimate"]),
    ],
    "naive-slope": [("slope", ["truth", "confounding_term", "noise"])],
    "dashboard": [("exposed_rate", ["anyway", "truth"])],
    "reweighting": [
        ("exposed_rate", ["weighted_rate", "gap"]),
        ("linear_outcome", ["linear_error", "linear_dr"]),
    ],
    "holdout": [("shown_rate", ["held_rate", "estimate"])],
}


def parse_printed_value(readout):
    """Return the number in the text of `readout`, without its unit ("%" or "pp")."""
    return float(readout.text.replace("−", "-").strip("%p\xa0"))


def test_every_scene_has_a_conditional_claim():
    """The build asserts each `{if=...}` condition in scene.md, so these are the scene's own tests."""
    texts = {
        slug: (directory / "scene.md").read_text() for slug, directory in find_scene_directories().items()
    }
    assert texts
    assert [slug for slug, text in texts.items() if "{if=" not in text] == []


def test_scenes_report_the_same_doubly_robust_estimate_for_the_default_campaign():
    readout_names = {
        "assumption-ladder": "estimate",
        "reweighting": "dr",
        "overlap": "estimate",
        "lift-scorecard": "dr",
        "hidden-head-start": "estimate",
        "sensitivity": "estimate",
    }
    estimates = {float(run(slug).readouts[name]) for slug, name in readout_names.items()}
    assert len(estimates) == 1


def test_bias_bound_equals_the_estimate_at_the_robustness_value():
    default = run("sensitivity").readouts
    robustness_value = float(default["robustness"])
    readouts = run("sensitivity", c_y=robustness_value, c_d=robustness_value).readouts
    assert readouts["bias_bound"] == pytest.approx(default["estimate"])


def test_bias_bound_is_capped_at_the_worst_case_lower_bound():
    readouts = run("sensitivity", c_y=0.6, c_d=0.6).readouts
    worst_case_low = run("assumption-ladder").readouts["lowest"]
    assert readouts["estimate"] - readouts["bias_bound"] == pytest.approx(worst_case_low)


@pytest.mark.parametrize("seed", range(8))
def test_printed_terms_sum_to_their_total_and_stay_within_rounding(seed):
    for slug, identities in ADDITIVE_READOUTS.items():
        readouts = run(slug, seed=seed).readouts
        for total, terms in identities:
            printed = {name: parse_printed_value(readouts[name]) for name in (total, *terms)}
            exact = {name: readouts[name] * (100 if "%" in readouts[name].text else 1) for name in printed}
            assert sum(printed[name] for name in terms) == pytest.approx(printed[total]), slug
            assert printed == pytest.approx(exact, abs=0.11), slug


@pytest.mark.parametrize("seed", [139, 7, 8])
def test_potential_outcome_discs_match_their_strata_and_show_the_targeting(seed):
    tables = run("potential-outcomes", seed=seed).tables
    discs, strata = tables["customers"], tables["groups"]
    assert len(strata["row"]) == 5
    for row, control_rate, exposed_fraction in zip(
        strata["row"], strata["rate"], strata["shown"], strict=True
    ):
        is_in_stratum = discs["row"] == row
        exposed, buys_without_ads = discs["exposed"][is_in_stratum], discs["without_ads"][is_in_stratum]
        assert buys_without_ads[~exposed].sum() == pytest.approx(control_rate * (~exposed).sum(), abs=0.5)
        assert exposed.sum() == pytest.approx(exposed_fraction * len(exposed), abs=0.5)
    assert (np.diff(strata["shown"]) > 0).all()


def test_within_season_slope_equals_ols_with_a_season_indicator():
    days = spend.draw_seasons(stream(82))
    X = np.column_stack([days.spend, days.demand, np.ones(1000)])
    coefficients, *_ = np.linalg.lstsq(X, days.revenue)
    assert run("two-seasons").readouts["final_slope"] == pytest.approx(coefficients[0], abs=1e-10)
    assert compute_ols_residuals(days.spend, [days.demand]).std() == pytest.approx(5, rel=0.1)


def test_holdout_prints_and_detects_the_effect_on_a_rare_purchase():
    readouts = run("holdout", base=0.0001, audience=50_000_000).readouts
    assert readouts["truth"].text == "0.0024\xa0pp"
    assert readouts["estimate_low"] > 0
    assert readouts["power"] > 0.99


def test_holdout_interval_covers_with_two_held_out_customers():
    simulation = Simulation(find_scene_directory("holdout"))
    covered_count = 0
    for seed in range(200):
        readouts = simulation.run({"audience": 200, "share": 0.01, "seed": seed}).readouts
        covered_count += readouts["estimate_low"] < readouts["truth"] < readouts["estimate_high"]
    assert covered_count >= 180


def test_spend_scorecard_gives_a_decision_despite_three_misses_in_ten_runs():
    result = run("spend-scorecard", runs=10, seed=41)
    assert result.readouts["ridge_cross_fit_coverage"] == 0.7
    assert "below break-even" in str(result.fragments["decision"])
