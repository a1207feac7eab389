"""The scenes' Monte Carlo studies, against an independent implementation's values (docs/worlds.md)."""

from functools import cache

import numpy as np
import pytest

from dmlexplainer.arrays import sigmoid
from dmlexplainer.scene import run
from dmlexplainer.worlds import campaign
from dmlexplainer.worlds.quadrature import build_product_rule, get_clamped_normal_rule, get_normal_rule

from support.reference import assert_coverage, assert_mean, assert_summary, compute_mean_tolerance

# One worker runs the whole module, so that a study that several tests need is computed once.
pytestmark = pytest.mark.xdist_group("reference-values")

CONFOUNDERS_ONLY = {"visits": False, "loyalty": False, "inventory": False, "junk": False, "runs": 100}
FLEXIBLE_MODELS = {"propensity": "flexible", "outcome": "flexible", "runs": 200}
MEDIAN_SE_RATIO = 1.25
"""The standard error of a median relative to that of a mean, for normal data."""

# (slug, settings, {method: (mean, sd, coverage)})
REFERENCE_STUDIES = [
    ("spend-scorecard", {}, {"ols": (1.407, 0.038, 0), "plug_in": (0.642, 0.051, 0.19), "partial_out": (0.506, 0.057, 0.938), "memoriser": (0.255, 0.043, 0), "cross_fit": (0.498, 0.073, 0.938), "ridge_cross_fit": (0.509, 0.057, 0.937)}),
    ("memoriser", {"both": True}, {"memoriser": (0.500, 0.079, 0.835)}),
    ("slope-morph", {}, {"plug_in": (0.642, 0.051, 0.19), "partial_out": (0.506, 0.057, 0.938)}),
    ("cross-fitting", {}, {"memoriser": (0.255, 0.043, 0), "cross_fit": (0.498, 0.073, 0.938)}),
    ("plug-in", {}, {"plug_in": (0.642, 0.051, 0.19)}),
    ("launch", {}, {"dr": (1.00, 0.10, 0.93), "did": (1.99, 0.2, 0)}),
    ("matching", {}, {"linear": (18.44, 1.90, 0), "flexible": (7.42, 2.46, 0.924)}),
    ("four-worlds", {}, {"ipw_neither": (18.50, 1.50, 0), "ipw_both": (6.96, 2.64, 0.95), "outcome_neither": (17.80, 1.48, None), "outcome_both": (6.86, 1.58, None), "dr_neither": (17.73, 1.49, 0), "dr_propensity": (6.99, 2.48, 0.949), "dr_outcome": (6.86, 1.59, 0.893), "dr_both": (6.84, 1.77, 0.944)}),
    ("flexible-fit", {}, {"flexible": (6.77, 1.92, 0.944), "outcome": (7.11, 1.63, None), "corrected": (6.87, 2.44, 0.924)}),
    ("playground", FLEXIBLE_MODELS, {"ipw": (6.26, 2.98, 0.96), "outcome": (7.11, 1.63, None), "dr": (6.77, 1.92, 0.944)}),
    ("playground", FLEXIBLE_MODELS | {"sharpness": 2}, {"dr": (8.16, 4.42, 0.90)}),
    ("playground", FLEXIBLE_MODELS | {"n": 1000}, {"dr": (6.54, 5.24, 0.93)}),
    ("playground", {"propensity": "quadratic", "runs": 200}, {"matching": (6.95, 2.37, 0.944)}),
    ("bad-controls", {}, {"chosen": (-9.85, 2.13, None), "confounders": (6.86, 1.52, None)}),
    *(
        ("bad-controls", CONFOUNDERS_ONLY | overrides, {"chosen": (mean, sd, None)})
        for overrides, mean, sd in [
            ({"intent": False}, 12.17, 1.44),
            ({"recency": False}, 15.15, 1.37),
            ({"intent": False, "recency": False}, 19.15, 1.28),
            ({"visits": True}, 1.40, 1.38),
            ({"loyalty": True}, -7.38, 1.48),
            ({"inventory": True}, 6.95, 2.39),
            ({"junk": True}, 6.86, 1.52),
            ({"confounded": True}, 11.55, 1.58),
            ({"confounded": True, "inventory": True}, 12.54, 2.21),
        ]
    ),
    ("triangulation", {"runs": 200}, {"dr": (13.29, 1.7, None), "placebo": (6.43, 1.7, None), "corrected": (6.86, 2.3, None), "holdout": (6.84, 3.9, 0.94)}),
    ("triangulation", {"runs": 200, "moved_past": False, "signal": 2}, {"dr": (26.83, 1.7, None), "placebo": (0.06, 1.4, None), "corrected": (26.77, 2.2, None)}),
]  # fmt: skip


@cache
def compute_readouts(slug, **settings):
    """Run the scene `slug` at `settings`, once per process, and return its readouts."""
    return run(slug, **settings).readouts


def compute_selection_bias():
    """Return δ = E[Y(0) | X, D = 1] − E[Y(0) | X, D = 0] over the exposed, at a hidden signal of strength 1.

    It is computed by quadrature, in percentage points.
    """
    covariate_rule = get_clamped_normal_rule()
    (intent, recency, signal), mass = build_product_rule(covariate_rule, covariate_rule, get_normal_rule(16))
    hidden = campaign.HIDDEN_WEIGHT * signal
    e = sigmoid(campaign.compute_exposure_logit(intent, recency) + hidden)
    mu0, _ = campaign.compute_purchase_probabilities(intent, recency, hidden)

    _, cell_ids = np.unique(np.column_stack([intent, recency]), axis=0, return_inverse=True)
    exposed_mass, unexposed_mass = np.bincount(cell_ids, mass * e), np.bincount(cell_ids, mass * (1 - e))
    exposed_mu0 = np.bincount(cell_ids, mass * e * mu0) / exposed_mass
    unexposed_mu0 = np.bincount(cell_ids, mass * (1 - e) * mu0) / unexposed_mass
    return 100 * np.average(exposed_mu0 - unexposed_mu0, weights=exposed_mass)


@pytest.mark.parametrize(("slug", "settings", "references"), REFERENCE_STUDIES)
def test_study_summary_matches_reference_values(slug, settings, references):
    assert_summary(compute_readouts(slug, **settings), references)


def test_doubly_robust_mean_less_selection_bias_equals_the_true_att():
    """The three terms are computed independently: by simulation, from δ's definition, and from μ₁ − μ₀."""
    readouts, selection_bias = compute_readouts("triangulation", runs=200), compute_selection_bias()
    assert selection_bias > 5
    tolerance = compute_mean_tolerance(readouts["dr_sd"], 200)
    assert readouts["dr_mean"] - selection_bias == pytest.approx(readouts["truth"], abs=tolerance)


def test_plug_in_stays_biased_at_the_penalty_that_leave_one_out_selects():
    readouts = compute_readouts("plug-in")
    assert readouts["best_penalty"] == pytest.approx(1.8, abs=0.3)
    assert readouts["best_mean"] == pytest.approx(0.542, abs=0.012)
    assert_coverage(readouts["best_coverage"], 0.85, 300)


@pytest.mark.parametrize(
    ("rate", "plug_in_biases", "dml_biases", "dml_coverages"),
    [
        (0.15, [3.4, 7.5, 37.8], [0.68, 1.09, 2.77], [0.9, 0.81, 0.21]),
        (0.25, [3.4, 6.0, 18.9], [0.68, 0.69, 0.70], [0.9, 0.89, 0.89]),
        (0.35, [3.4, 4.8, 9.5], [0.68, 0.44, 0.18], [0.9, 0.93, 0.95]),
        (0.5, [3.4, 3.4, 3.4], [0.68, 0.22, 0.02], [0.9, 0.94, 0.95]),
    ],
)
def test_standardised_biases_match_reference_values(rate, plug_in_biases, dml_biases, dml_coverages):
    readouts, sizes = compute_readouts("rates", rate=rate), ("small", "medium", "large")
    assert [readouts[f"plug_in_{size}"] for size in sizes] == pytest.approx(plug_in_biases, abs=0.05)
    assert [readouts[f"dml_{size}"] for size in sizes] == pytest.approx(dml_biases, abs=0.01)
    assert [readouts[f"dml_{size}_coverage"] for size in sizes] == pytest.approx(dml_coverages, abs=0.006)
    simulated_biases = readouts["plug_in_simulated"], readouts["dml_simulated"]
    assert simulated_biases == pytest.approx((3.4, 0.68), abs=compute_mean_tolerance(1, 200))


def test_fixed_effects_estimates_match_reference_values():
    readouts = compute_readouts("calendar", runs=400)
    for method, mean in {"pooled": 1.375, "trend": 1.171, "season": 0.934, "within": 0.498}.items():
        tolerance = compute_mean_tolerance(readouts[f"{method}_sd"], 400)
        assert readouts[f"{method}_mean"] == pytest.approx(mean, abs=tolerance)
    assert_coverage(readouts["within_coverage"], 0.73, 400)
    assert_coverage(readouts["clustered_coverage"], 0.94, 400)


@pytest.mark.parametrize(
    ("level", "marginal_return", "average_return"), [(3, 1.27, 2.07), (5, 0.65, 1.61), (7, 0.33, 1.29)]
)
def test_saturation_slope_estimates_the_marginal_return(level, marginal_return, average_return):
    results = [compute_readouts("saturation", level=level, seed=seed) for seed in range(100)]
    assert results[0]["truth"] == pytest.approx(marginal_return, abs=0.006)
    assert results[0]["average"] == pytest.approx(average_return, abs=0.006)
    assert_mean([readouts["estimate"] for readouts in results], marginal_return, 0.09)


def test_post_launch_difference_matches_reference_value():
    readouts = compute_readouts("launch")
    assert readouts["after_mean"] == pytest.approx(
        4.08, abs=compute_mean_tolerance(readouts["after_sd"], 200)
    )


@pytest.mark.parametrize(
    ("settings", "dml_mean", "raw_iv_median", "iv_median", "iv_coverage"),
    [
        ({}, 0.905, 1.19, 0.500, 0.95),
        ({"strength": 0.1}, 1.25, 1.64, 0.52, None),
        ({"leak": 0.2}, 1.02, 1.30, 0.751, 0.01),
    ],
)
def test_instrument_estimates_match_reference_values(
    settings, dml_mean, raw_iv_median, iv_median, iv_coverage
):
    readouts = compute_readouts("instrument", **settings)
    rounding_error = 0.005  # the first two references have only two decimal places
    dml_tolerance = compute_mean_tolerance(readouts["dml_sd"], 200) + rounding_error
    raw_iv_tolerance = (
        MEDIAN_SE_RATIO * compute_mean_tolerance(readouts["raw_iv_spread"], 200) + rounding_error
    )
    iv_tolerance = MEDIAN_SE_RATIO * compute_mean_tolerance(readouts["iv_spread"], 200)
    assert readouts["dml_mean"] == pytest.approx(dml_mean, abs=dml_tolerance)
    assert readouts["raw_iv_median"] == pytest.approx(raw_iv_median, abs=raw_iv_tolerance)
    assert readouts["iv_median"] == pytest.approx(iv_median, abs=iv_tolerance)
    if iv_coverage is not None:
        assert_coverage(readouts["iv_coverage"], iv_coverage, 200)


def test_dr_learner_means_match_reference_values():
    readouts = compute_readouts("who-responds")
    for level, mean, sd in (("low", 0.11, 4.3), ("middle", 4.10, 1.5), ("high", 13.80, 5.9)):
        assert readouts[f"mean_{level}"] == pytest.approx(mean, abs=compute_mean_tolerance(sd, 150))
