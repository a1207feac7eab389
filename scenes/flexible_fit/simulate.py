"""Spline nuisance models recover a nonlinearity that linear models miss.

Data: campaigns from `worlds.campaign`, whose propensity and outcome logits are both U-shaped in recency.

Estimators: the doubly robust (AIPW) ATT with linear (`linear`) or cross-fitted spline (`flexible`) logistic
models, outcome regression (`outcome`), and Abadie and Imbens's bias-corrected matching (`corrected`).

Tables:
    propensity, outcome: Each nuisance function along `recency` at mean intent: the `truth`, and its `linear`
        and `flexible` fits on the first campaign.
    methods, estimates: The Monte Carlo summary.

Readouts: the summary's, in percentage points.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from dmlexplainer.arrays import sigmoid
from dmlexplainer.learners import Logistic
from dmlexplainer.scene import Number, Result
from dmlexplainer.studies.campaign import (
    DEFAULT_SMOOTHNESS,
    FLEXIBLE_DR,
    SAMPLE_SIZE_SETTING,
    SEED_SETTING,
    Method,
    compare_methods,
    create_runs_setting,
    get_first_campaign,
)
from dmlexplainer.worlds import campaign

SETTINGS = {
    "n": SAMPLE_SIZE_SETTING,
    "smoothness": Number("Smoothness penalty", DEFAULT_SMOOTHNESS, 0.1, 50, 0.1),
    "runs": create_runs_setting(150),
    "seed": SEED_SETTING,
}
METHODS = {
    "linear": Method("Linear DR", "dr", "linear", "linear"),
    "flexible": FLEXIBLE_DR,
    "outcome": Method("Outcome model alone", "outcome", outcome="flexible"),
    "corrected": Method("Bias-corrected matching", "matching", "flexible", "flexible"),
}
RECENCY_GRID = np.linspace(-3, 3, 49)


@lru_cache(maxsize=2)
def compute_nuisance_curves(n: int, smoothness: float, seed: int) -> Result:
    """Compute the `propensity` and `outcome` tables."""
    data, models = get_first_campaign(seed, n, smoothness=smoothness)
    mean_intent = np.zeros(len(RECENCY_GRID))
    X_grid = np.column_stack([mean_intent, RECENCY_GRID])
    true_propensity = sigmoid(campaign.compute_exposure_logit(mean_intent, RECENCY_GRID))
    true_mu0, _ = campaign.compute_purchase_probabilities(mean_intent, RECENCY_GRID)
    nuisances = {
        "propensity": (data.X, data.exposed, true_propensity),
        "outcome": (data.X[~data.exposed], data.bought[~data.exposed], true_mu0),
    }
    tables = {}
    for nuisance, (X, target, truth) in nuisances.items():
        tables[nuisance] = {"recency": RECENCY_GRID, "truth": truth}
        for name, learner in (("linear", Logistic()), ("flexible", Logistic(models.flexible_learner.basis))):
            tables[nuisance][name] = learner.fit(X, target).predict_proba(X_grid)[:, 1]
    return Result(tables)


def simulate(n: int, smoothness: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the fitted curves, with the Monte Carlo summary so far."""
    for summary in compare_methods(METHODS, seed, runs, n, smoothness=smoothness):
        yield compute_nuisance_curves(n, smoothness, seed) | summary
