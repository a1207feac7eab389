"""Unobserved confounding changes the true effect, and leaves the observed data as they are.

Data: 5,000 customers from `worlds.campaign`. The setting `delta` is a hypothetical selection bias δ = E[Y(0)
| X, D = 1] − E[Y(0) | X, D = 0], averaged over the exposed, in percentage points.

Estimator: the doubly robust (AIPW) ATT, whose target is the true ATT plus δ.

Tables:
    customers: Ten exposed customers, and then the mean of all of them: the purchase probability without ads
        under unconfoundedness (`look_alikes`) and `with_ads`. `row` is the position in the figure.

Readouts:
    exposed_rate: The exposed customers' purchase rate.
    estimate, head_start, remaining: The estimate, δ, and the estimate less δ.
"""

import numpy as np

from dmlexplainer.scene import Number, Result, Table, percent, points
from dmlexplainer.studies.campaign import FLEXIBLE_DR, SEED_SETTING, get_first_campaign
from dmlexplainer.worlds import campaign

SETTINGS = {"delta": Number("Hidden head start, δ", 3.0, 0, 12, 0.1, "{} pp"), "seed": SEED_SETTING}
EXAMPLE_QUANTILES = np.linspace(0.2, 0.82, 10)
"""The quantiles of μ₀ among the exposed at which the example customers are taken."""
MEAN_ROW_POSITION = -4.6
"""The figure draws the mean of all exposed customers above the examples, whose rows start at 0."""


def simulate(delta: float, seed: int) -> Result:
    """Estimate the ATT, and subtract `delta` from it."""
    data, models = get_first_campaign(seed)
    estimate = models.estimate(FLEXIBLE_DR).value
    bought = data.bought[data.exposed]
    exposed_rate = bought.mean()
    mu0, mu1 = campaign.compute_purchase_probabilities(data.intent[data.exposed], data.recency[data.exposed])
    example_ranks = (EXAMPLE_QUANTILES * len(mu0)).astype(int)
    example_indices = mu0.argsort(kind="stable")[example_ranks]

    customers: Table = {
        "row": [*range(len(example_indices)), MEAN_ROW_POSITION],
        "look_alikes": np.append(mu0[example_indices], exposed_rate - estimate),
        "with_ads": np.append(mu1[example_indices], exposed_rate),
        "label": [*np.where(bought[example_indices], "Bought", "Did not"), "All"],
    }
    readouts = {
        "exposed_rate": percent(exposed_rate, "The exposed bought", 1),
        "estimate": points(100 * estimate, "Estimate"),
        "head_start": points(delta, "Hidden head start"),
        "remaining": points(100 * estimate - delta, "Effect, allowing for the head start"),
    }
    return Result({"customers": customers}, readouts, note="5,000 customers (10 drawn)")
