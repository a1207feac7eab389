"""Four estimators of the ATT, with nuisance models that the reader selects.

Data: campaigns of `n` customers from `worlds.campaign`, whose propensity and outcome logits are both
quadratic in recency. `sharpness` scales the covariates' effect on exposure.

Estimators: propensity-score matching (`matching`), inverse probability weighting (`ipw`), outcome regression
(`outcome`) and AIPW (`dr`).

Tables:
    methods, estimates: The Monte Carlo summary.

Readouts: `truth`, `runs`, and each method's `_mean`, `_sd` and (except for `outcome`) `_coverage`.
"""

from collections.abc import Iterator

from dmlexplainer.scene import Choice, Result
from dmlexplainer.studies.campaign import (
    MODEL_LABELS,
    SAMPLE_SIZE_SETTING,
    SEED_SETTING,
    SHARPNESS_SETTING,
    Method,
    compare_methods,
    create_runs_setting,
)

SETTINGS = {
    "propensity": Choice("Propensity model", "linear", MODEL_LABELS),
    "outcome": Choice("Outcome model", "linear", MODEL_LABELS),
    "sharpness": SHARPNESS_SETTING,
    "n": SAMPLE_SIZE_SETTING,
    "runs": create_runs_setting(100),
    "seed": SEED_SETTING,
}


def simulate(
    propensity: str, outcome: str, sharpness: float, n: int, runs: int, seed: int
) -> Iterator[Result]:
    """Yield the Monte Carlo summary so far, with the `propensity` and `outcome` models."""
    methods = {
        "matching": Method("Matching", "matching", propensity),
        "ipw": Method("IPW", "ipw", propensity),
        "outcome": Method("Outcome model", "outcome", outcome=outcome),
        "dr": Method("Doubly robust", "dr", propensity, outcome),
    }
    return compare_methods(methods, seed, runs, n, sharpness)
