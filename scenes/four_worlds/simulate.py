"""Double robustness: three estimators, with each nuisance model correctly specified or misspecified.

Data: campaigns from `worlds.campaign`. A logistic model that is quadratic in recency is correctly specified,
and a linear one is not.

Estimators of the ATT: inverse probability weighting (`ipw`), outcome regression (`outcome`) and AIPW (`dr`),
each under the four `SPECIFICATIONS`.

Tables:
    methods, estimates: The Monte Carlo summary of the twelve combinations. `methods` has the extra column
        `lands`: whether the mean estimate is within one standard deviation of the truth.

Readouts, besides the summary's:
    E_lands: For each estimator E, the number of specifications in which that holds.
"""

from collections.abc import Iterator

from dmlexplainer.scene import Result, count
from dmlexplainer.studies.campaign import (
    SAMPLE_SIZE_SETTING,
    SEED_SETTING,
    Method,
    compare_methods,
    create_runs_setting,
)

SETTINGS = {"n": SAMPLE_SIZE_SETTING, "runs": create_runs_setting(200), "seed": SEED_SETTING}
SPECIFICATIONS = {
    "both": ("both right", "quadratic", "quadratic"),
    "propensity": ("only the propensity right", "quadratic", "linear"),
    "outcome": ("only the outcome model right", "linear", "quadratic"),
    "neither": ("both wrong", "linear", "linear"),
}
"""(label, propensity model, outcome model), keyed by which models are correct."""
ESTIMATOR_LABELS = {"ipw": "IPW", "outcome": "Outcome model", "dr": "DR"}
METHODS = {
    f"{estimator}_{specification}": Method(f"{estimator_label}, {label}", estimator, propensity, outcome)
    for specification, (label, propensity, outcome) in SPECIFICATIONS.items()
    for estimator, estimator_label in ESTIMATOR_LABELS.items()
}


def is_centred(summary: Result, method: str) -> bool:
    """Return whether the bias of `method` is smaller than the standard deviation of its estimates."""
    bias = summary.readouts[f"{method}_mean"] - summary.readouts["truth"]
    return abs(bias) < summary.readouts[f"{method}_sd"]


def simulate(n: int, runs: int, seed: int) -> Iterator[Result]:
    """Yield the Monte Carlo summary so far, with each estimator's count of centred specifications."""
    for summary in compare_methods(METHODS, seed, runs, n):
        readouts = {}
        for estimator, label in ESTIMATOR_LABELS.items():
            centred_count = sum(is_centred(summary, f"{estimator}_{name}") for name in SPECIFICATIONS)
            readouts[f"{estimator}_lands"] = count(centred_count, f"{label}: worlds it lands in")
        table = {**summary.tables["methods"], "lands": [is_centred(summary, method) for method in METHODS]}
        yield summary | Result({"methods": table}, readouts)
