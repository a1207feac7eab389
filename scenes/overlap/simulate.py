"""Limited overlap concentrates the weights on a few controls, and trimming changes the estimand.

Data: 5,000 customers from `worlds.campaign`. A higher `sharpness` pushes propensities towards 0 and 1.

Estimator: the doubly robust (AIPW) ATT with cross-fitted splines, on all customers and on those whose
estimated propensity is at most `cut`.

Tables:
    bins: The propensity histogram of each group, and of the reweighted controls.
    intervals: Both estimates, each against its own estimand.

Readouts:
    truth, estimate, se: The population ATT, its estimate and the standard error.
    effective, largest: Kish's effective sample size of the controls, and the largest normalised weight.
    kept_*: Each of those five after trimming. `kept_share` is the fraction of the exposed retained.
    controls, top_exposed, top_unexposed: The number of controls, and each group's count above
        `HIGH_PROPENSITY`.
"""

from functools import lru_cache

import numpy as np

from dmlexplainer.arrays import Array, sigmoid
from dmlexplainer.estimators.doubly_robust import att, control_weights
from dmlexplainer.inference.balance import compute_effective_sample_size, compute_overlap_histogram
from dmlexplainer.scene import Number, Result, count, percent, points
from dmlexplainer.studies.campaign import (
    FLEXIBLE_DR,
    SEED_SETTING,
    SHARPNESS_SETTING,
    get_first_campaign,
    to_percentage_points,
)
from dmlexplainer.studies.summary import intervals
from dmlexplainer.worlds import campaign
from dmlexplainer.worlds.quadrature import build_product_rule, get_clamped_normal_rule

SETTINGS = {
    "sharpness": SHARPNESS_SETTING,
    "cut": Number("Drop propensities above", 0.6, 0.5, 1, 0.05),
    "seed": SEED_SETTING,
}
HIGH_PROPENSITY = 0.9
QUADRATURE_NODE_COUNT = 120
"""Per covariate. Trimming makes the integrand discontinuous, so the grid has to be fine."""


@lru_cache(maxsize=2)
def compute_population_grid(sharpness: float) -> tuple[Array, Array, Array]:
    """Return the true propensity, the true effect and the exposed mass at each quadrature node."""
    nodes = get_clamped_normal_rule(QUADRATURE_NODE_COUNT)
    (intent, recency), mass = build_product_rule(nodes, nodes)
    e = sigmoid(campaign.compute_exposure_logit(intent, recency, sharpness))
    mu0, mu1 = campaign.compute_purchase_probabilities(intent, recency)
    return e, mu1 - mu0, mass * e


def compute_true_att(sharpness: float, max_propensity: float) -> float:
    """Return the ATT where the true propensity is at most `max_propensity`, in percentage points."""
    e, effect, exposed_mass = compute_population_grid(sharpness)
    return 100 * float(np.average(effect, weights=exposed_mass * (e <= max_propensity)))


def simulate(sharpness: float, cut: float, seed: int) -> Result:
    """Estimate the ATT and diagnose the weights, before and after trimming."""
    data, models = get_first_campaign(seed, sharpness=sharpness)
    y, d = data.bought, data.exposed
    e, mu0 = models.predict_propensity("flexible"), models.predict_mu0("flexible")
    is_kept, is_high = e <= cut, e > HIGH_PROPENSITY
    weights = control_weights(d, e)
    kept_weights = weights[is_kept]

    true_att = compute_true_att(sharpness, max_propensity=1)
    trimmed_true_att = compute_true_att(sharpness, max_propensity=cut)
    estimate = to_percentage_points(models.estimate(FLEXIBLE_DR))
    trimmed_estimate = to_percentage_points(att(y[is_kept], d[is_kept], e[is_kept], mu0[is_kept]))
    readouts = {
        "truth": points(true_att, "True effect on all the exposed"),
        "kept_truth": points(
            trimmed_true_att, "True effect on the exposed whose true propensity is under the cut"
        ),
        "estimate": points(estimate.value, "Estimate, all customers"),
        "se": points(estimate.se, "Its standard error"),
        "kept_estimate": points(trimmed_estimate.value, "Estimate, trimmed"),
        "kept_se": points(trimmed_estimate.se, "Its standard error"),
        "controls": count((~d).sum(), "Unexposed customers"),
        "effective": count(compute_effective_sample_size(weights), "Effective controls"),
        "largest": percent(weights.max() / weights.sum(), "Largest weight, as a share of all", 1),
        "kept_effective": count(compute_effective_sample_size(kept_weights), "Effective controls, trimmed"),
        "kept_largest": percent(kept_weights.max() / kept_weights.sum(), "Largest weight, trimmed", 1),
        "kept_share": percent(is_kept[d].mean(), "Share of the exposed kept"),
        "top_exposed": count((d & is_high).sum(), "Exposed with a propensity over 0.9"),
        "top_unexposed": count((~d & is_high).sum(), "Unexposed with a propensity over 0.9"),
    }
    estimates_by_label = {"All customers": estimate, "Trimmed": trimmed_estimate}
    tables = {
        "bins": compute_overlap_histogram(e, d),
        "intervals": intervals(estimates_by_label, [true_att, trimmed_true_att], points),
    }
    return Result(tables, readouts, note="5,000 customers")
