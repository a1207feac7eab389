"""Seven estimators of the return on spend, and the budget decision that the best one supports.

Data: `n` weeks from `worlds.spend`. Demand X confounds spend D = m(X) + v and revenue Y = θD + g(X) + ε.

Estimators: OLS without and with a linear control; the ridge plug-in; and residual-on-residual regression with
ridge or nearest neighbours for revenue, each in sample and cross-fitted (DML).

Tables:
    intervals: Each method's estimate and 95% interval on the first dataset.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    estimate, estimate_low, estimate_high: The cross-fitted ridge's estimate on the first dataset.

Fragments:
    decision: That interval, compared with break-even.
    guide: How to read the Monte Carlo summary.
"""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.scene import Html, Result, Table, el, number, runs, tone
from dmlexplainer.studies.spend import (
    PENALTY_SETTING,
    SAMPLE_SIZE_SETTING,
    SEED_SETTING,
    THETA_SETTING,
    compare_methods,
)
from dmlexplainer.studies.summary import intervals, with_interval
from dmlexplainer.worlds.spend import BREAK_EVEN_RETURN

SETTINGS = {
    "theta": THETA_SETTING,
    "n": SAMPLE_SIZE_SETTING,
    "penalty": PENALTY_SETTING,
    "runs": runs(300),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {
    "ols": "Raw regression",
    "linear": "Straight-line control",
    "plug_in": "Plug-in",
    "partial_out": "Subtract twice, ridge",
    "memoriser": "Memoriser",
    "cross_fit": "Memoriser, cross-fitted",
    "ridge_cross_fit": "Ridge, cross-fitted",
}
REPORTED_METHOD = "ridge_cross_fit"
MIN_ACCEPTABLE_COVERAGE = 0.75
TOLERATED_MISS_COUNT = 2
"""In a small study, this many further misses can be chance."""
GUIDE_FRAGMENT = el(
    "p",
    "A good method is centred on the truth, and about 95% of its intervals ",
    tone("target", "cover"),
    " it.",
)


def render_decision(estimate: Estimate, coverage: float, run_count: float) -> Html:
    """Render the `decision` fragment. It advises against acting if `coverage` over the runs is poor."""
    low, high = estimate.interval
    if coverage <= MIN_ACCEPTABLE_COVERAGE - TOLERATED_MISS_COUNT / run_count:
        advice = "Here it often misses, so do not act on it."
    elif high < BREAK_EVEN_RETURN:
        advice = "That is below break-even: do not raise the budget."
    elif low > BREAK_EVEN_RETURN:
        advice = "That is above break-even: more spend pays."
    else:
        advice = "That includes break-even: these data cannot decide."
    interval_text = tone("target", f"{number(estimate.value)} ({number(low)} to {number(high)})")
    return el("p", "The cross-fitted ridge gives ", interval_text, ". ", advice)


def extract_first_run(estimates: Table, theta: float) -> tuple[Result, Estimate]:
    """Return the first dataset's result and reported estimate, from the summary's `estimates` table."""
    is_first_run = np.asarray(estimates["run"]) == 0
    values = np.asarray(estimates["estimate"])[is_first_run]
    errors = np.asarray(estimates["se"])[is_first_run]
    estimates_by_label = {
        label: Estimate(value, se)
        for label, value, se in zip(METHOD_LABELS.values(), values, errors, strict=True)
    }
    reported_estimate = estimates_by_label[METHOD_LABELS[REPORTED_METHOD]]
    readouts = with_interval("estimate", reported_estimate, "Your estimate, from the cross-fitted ridge")
    return Result({"intervals": intervals(estimates_by_label, theta)}, readouts), reported_estimate


def simulate(theta: float, n: int, penalty: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first dataset's results and the decision, with the Monte Carlo summary so far."""
    first_run = None
    for summary in compare_methods(METHOD_LABELS, seed, runs, n, theta, penalty):
        first_run = first_run or extract_first_run(summary.tables["estimates"], theta)
        dataset_result, estimate = first_run
        coverage = summary.readouts[f"{REPORTED_METHOD}_coverage"]
        decision = render_decision(estimate, coverage, summary.readouts["runs"])
        yield dataset_result | summary | Result(fragments={"decision": decision, "guide": GUIDE_FRAGMENT})
