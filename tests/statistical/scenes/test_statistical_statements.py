"""Statements that are easy to overgeneralise. Each test asserts the fact by simulation, then the wording."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import cross_val_predict

from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.partially_linear import (
    estimate_iv_slope,
    estimate_ols_slope,
    residual_slope,
    subtract_mean,
)
from dmlexplainer.learners import Bumps, Neighbours, Ridge
from dmlexplainer.scene import run, stream
from dmlexplainer.scene.simulation import find_scene_directories
from dmlexplainer.worlds import spend

from support.reference import assert_coverage, assert_mean, compute_mean_tolerance


def read_scene_file(slug, filename="scene.md"):
    return (find_scene_directories()[slug] / filename).read_text("utf-8")


def read_part(name):
    return (TEMPLATES_DIRECTORY / "parts" / f"{name}.md").read_text("utf-8")


def assert_absent(*patterns):
    """Assert that no part and no scene file matches any of the regular expressions in `patterns`."""
    paths = [*(TEMPLATES_DIRECTORY / "parts").glob("*.md")]
    paths += [path for directory in find_scene_directories().values() for path in directory.glob("*.*")]
    regex = re.compile("|".join(patterns), re.IGNORECASE)
    assert [(path, match[0]) for path in paths if (match := regex.search(path.read_text("utf-8")))] == []


def create_streams(stream_count):
    return [stream(0, index) for index in range(stream_count)]


def test_text_calls_the_listings_standard_error_robust():
    """test_listings.py asserts that the listing computes it."""
    assert "robust standard error" in read_part("index") and "robust standard error" in read_part("part-2")
    assert_absent("ordinary margin of error", "the usual interval")


def test_noisy_treatment_model_attenuates_the_cross_fitted_estimate():
    """Two neighbours add error of variance Var(v)/2 to the residual, so the slope tends to θ/(1 + 1/2)."""
    readouts = run("cross-fitting").readouts
    assert_absent(
        "memorise all they like", "no longer eats", "cannot eat the effect", "poor prediction alone"
    )
    assert readouts["noisy_spend_mean"] == pytest.approx(0.34, abs=compute_mean_tolerance(0.047, 300))
    assert_coverage(readouts["noisy_spend_coverage"], 3 / 40, 300)
    for slug in ("cross-fitting", "algorithm"):
        assert re.search("flattens? the slope", read_scene_file(slug))


def test_same_noisy_model_for_both_targets_is_centred_but_undercovers():
    weeks = spend.draw_weeks(create_streams(400))
    targets = weeks.spend, weeks.revenue
    estimates = residual_slope(*(y - cross_fit(Neighbours(2), weeks.X, y, blocks(500)) for y in targets))
    assert_mean(estimates.value, spend.THETA, estimates.value.std())
    assert estimates.covers(spend.THETA).mean() < 0.9
    assert "errors happen to offset" in read_scene_file("cross-fitting")


def test_two_folds_are_more_biased_than_ten_with_boosting_on_156_weeks():
    """Both fold counts use the same datasets, so the test is on paired differences."""
    model = HistGradientBoostingRegressor(max_depth=2, max_iter=15, learning_rate=0.5)

    def estimate_slope(weeks, fold_count):
        targets = weeks.spend, weeks.revenue
        residuals = [target - cross_val_predict(model, weeks.X, target, cv=fold_count) for target in targets]
        return residual_slope(*residuals).value

    datasets = spend.draw_weeks(create_streams(20), 156)
    two_fold_slopes = np.array([estimate_slope(datasets[index], 2) for index in range(20)])
    ten_fold_slopes = np.array([estimate_slope(datasets[index], 10) for index in range(20)])
    differences = two_fold_slopes - ten_fold_slopes
    assert differences.mean() > compute_mean_tolerance(differences.std(ddof=1), 20)
    assert abs(two_fold_slopes.mean() - spend.THETA) > 2 * abs(ten_fold_slopes.mean() - spend.THETA)
    assert_absent("folds hardly matters")
    assert "156 weeks" in read_scene_file("cross-fitting")


def test_holdout_must_be_randomised_per_customer():
    """Likely buyers are offered more ads, so per-ad randomisation leaves a confounded unexposed group."""
    rng, shape, effect = stream(0), (200, 2000), 0.07
    likely_buyer = rng.random(shape) < 0.5
    impression_count = np.where(likely_buyer, 5, 1)

    def estimate_effect(exposed):
        bought = rng.random(shape) < 0.15 + 0.25 * likely_buyer + effect * exposed
        return estimate_ols_slope(1.0 * exposed, 1.0 * bought).value

    per_customer = estimate_effect(rng.random(shape) < 0.9)
    per_impression = estimate_effect(rng.binomial(impression_count, 0.9) > 0)
    assert_mean(per_customer, effect, per_customer.std())
    assert per_impression.mean() > 2 * effect
    assert_absent("before each ad")
    assert "once for each customer" in read_scene_file("holdout")


def test_undersmoothed_plug_in_has_nominal_coverage():
    readouts = run("plug-in", penalty=0.1).readouts
    assert readouts["plug_in_mean"] == pytest.approx(
        0.5, abs=compute_mean_tolerance(readouts["plug_in_sd"], 300)
    )
    assert_coverage(readouts["plug_in_coverage"], 0.95, 300)
    assert readouts["best_penalty"] > 1
    assert_absent("no real learner", "plug-in needs models that learn")
    assert "undersmooth" in read_scene_file("rates") and "plug-in.html?penalty=0.1" in read_scene_file(
        "rates"
    )


def test_staggered_launch_is_unbiased_only_in_random_order():
    """Difference in differences of early against later regions, where growth rises with size."""
    rng, shape, effect = stream(0), (200, 200), 1.0
    size = rng.standard_normal(shape)

    def estimate_effect(priority):
        early = 1.0 * (priority > np.median(priority, axis=1, keepdims=True))
        return estimate_ols_slope(early, 0.5 * size + effect * early + rng.standard_normal(shape))

    randomised, largest_first = estimate_effect(rng.random(shape)), estimate_effect(size)
    assert_mean(randomised.value, effect, randomised.value.std())
    assert largest_first.covers(effect).mean() < 0.05
    assert_absent("a staggered launch or a test", "another source of luck")
    assert "a launch staggered in random order" in read_part("part-4")


@pytest.mark.parametrize("strength", [0.1, 0.8])
def test_first_stage_f_is_the_robust_wald_statistic_in_any_units(strength):
    result = run("instrument", strength=strength, runs=10)
    weeks, luck, _ = spend.draw_auction([stream(82)], strength, 0)
    observed = np.array([luck, weeks.spend])
    z, d = (observed - cross_fit(Ridge(Bumps(2)), weeks.X, observed, blocks(500)))[:, 0]
    for scale in (1, 100):
        first_stage = sm.OLS(scale * d, z).fit(cov_type="HC0")
        assert first_stage.params[0] == pytest.approx(scale * result.readouts["push"])
        assert result.readouts["first_stage_f"] == pytest.approx(first_stage.fvalue)
    assert result.readouts["weak_first_stage_f"] < 10
    assert_absent("coming, in the slope")
    assert "r.first_stage_f" in read_scene_file("instrument") and "{#first-stage-f}" in read_part("glossary")


def test_instrumented_slope_is_the_complier_effect_only_under_monotonicity():
    """Compliers (40%) gain 1. With 10% defiers who gain 3, the ratio is (0.4 − 0.3)/(0.4 − 0.1)."""
    rng, shape = stream(0), (100, 5000)
    z, unit_type = 1.0 * (rng.random(shape) < 0.5), rng.random(shape)
    for defier_share, expected in ((0, 1), (0.1, 1 / 3)):
        complier, defier = unit_type < 0.4, unit_type > 1 - defier_share
        d = complier * z + defier * (1 - z)
        y = np.where(defier, 3, 1) * d + rng.standard_normal(shape)
        estimates = estimate_iv_slope(*subtract_mean(np.array([z, d, y]))).value
        assert_mean(estimates, expected, estimates.std())
    assert "[monotonicity](?)" in read_scene_file("instrument") and "[monotonicity](?)" in read_part(
        "practice"
    )
    assert re.search(r"\| LATE \|.*monotonicity", read_part("glossary"))


def test_slope_is_the_marginal_return_only_over_a_narrow_range_of_spend():
    results = [run("saturation", level=6, seed=seed).readouts for seed in range(40)]
    marginal, average = results[0]["truth"], results[0]["average"]
    assert_mean([readouts["estimate"] for readouts in results], marginal, 0.09)
    assert "only because" in read_scene_file("saturation") and "r.on_off_estimate" in read_scene_file(
        "saturation"
    )
    on_off = np.mean([readouts["on_off_estimate"] for readouts in results])
    assert on_off == pytest.approx(average, rel=0.05)
    assert on_off == pytest.approx(3 * marginal, rel=0.05)


@pytest.mark.parametrize(("propensity_error", "outcome_error"), [(0, 1), (1, 0)])
def test_one_correct_model_removes_the_doubly_robust_bias(propensity_error, outcome_error):
    readouts = run("bias-maps", a=propensity_error, b=outcome_error, runs=10).readouts
    assert readouts["dr_bias"] == pytest.approx(0, abs=1e-6)
    assert max(readouts["ipw_bias"], readouts["outcome_bias"]) > 5
    assert_absent("along both axes", "edges are clear")


def test_att_and_the_holdout_are_explained_in_original_wording():
    assert_absent(r"AT[TE]\S* asks what", "money was well spent", "made visible")
    assert "missing half" not in read_scene_file("holdout") + read_scene_file("holdout", "figure.py")
