"""Partialling out: subtract the predictions of revenue and of spend, and regress residual on residual.

Data: `n` weeks from `worlds.spend`. Demand X confounds spend D = m(X) + v and revenue Y = θD + g(X) + ε.

Estimators: Robinson's (1988) residual-on-residual regression with in-sample ridge models (`partial_out`),
against the plug-in with the same penalty (`plug_in`).

Tables:
    weeks: The first dataset, with the residuals `spend_left` and `revenue_left`.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    raw_slope, half_slope, final_slope: The slope with neither variable, revenue alone, and both residualised.
        `final_slope` has `_low` and `_high`.
    demand_left: The correlation of the spend residual with m(X).
    week: The week that the figure highlights until the reader picks one, counting from 1.
"""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.crossfit import in_sample
from dmlexplainer.estimators.partially_linear import estimate_ols_slope, residual_slope
from dmlexplainer.learners import Bumps, Ridge
from dmlexplainer.scene import Result, count, first, number, runs
from dmlexplainer.studies.spend import (
    MAX_PLOTTED_WEEKS,
    PENALTY_SETTING,
    SAMPLE_SIZE_SETTING,
    SEED_SETTING,
    THETA_SETTING,
    compare_methods,
    draw_first_dataset,
)
from dmlexplainer.studies.summary import with_interval
from dmlexplainer.worlds import spend

SETTINGS = {
    "theta": THETA_SETTING,
    "n": SAMPLE_SIZE_SETTING,
    "penalty": PENALTY_SETTING,
    "runs": runs(300),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {"plug_in": "Plug-in", "partial_out": "Subtract twice"}
# The ideal week to highlight has high demand, and residuals that are large enough to see.
IDEAL_SPEND_RESIDUAL = 1.3
IDEAL_REVENUE_RESIDUAL = 1.9
IDEAL_EXPECTED_SPEND = 1.4


def find_example_week(spend_residual: Array, revenue_residual: Array, expected_spend: Array) -> int:
    """Return the index of the plotted week that is nearest to the ideal one, in L1 distance."""
    distances = (
        abs(spend_residual - IDEAL_SPEND_RESIDUAL)
        + abs(revenue_residual - IDEAL_REVENUE_RESIDUAL)
        + abs(expected_spend - IDEAL_EXPECTED_SPEND)
    )
    return int(distances[:MAX_PLOTTED_WEEKS].argmin())


def analyse_first_dataset(theta: float, n: int, penalty: float, seed: int) -> Result:
    """Compute the table and readouts that describe the study's first dataset."""
    weeks = draw_first_dataset(seed, n, theta)
    learner = Ridge(Bumps(penalty))
    revenue_residual = weeks.revenue - in_sample(learner, weeks.X, weeks.revenue)
    spend_residual = weeks.spend - in_sample(learner, weeks.X, weeks.spend)
    estimate = residual_slope(spend_residual, revenue_residual)

    expected_spend, _ = spend.compute_true_curves(weeks.demand)
    correlation = np.corrcoef(spend_residual, expected_spend)[0, 1]
    example_index = find_example_week(spend_residual, revenue_residual, expected_spend)
    readouts = {
        "raw_slope": number(estimate_ols_slope(weeks.spend, weeks.revenue).value, "Raw slope"),
        "half_slope": number(
            estimate_ols_slope(weeks.spend, revenue_residual).value, "Slope with only revenue residualised"
        ),
        **with_interval("final_slope", estimate, "Slope with both residualised"),
        "demand_left": number(correlation, "Correlation of what is left of spend with usual spend"),
        "week": count(1 + example_index, "The week that is followed"),
    }
    columns = {
        "week": np.arange(n),
        **vars(weeks),
        "spend_left": spend_residual,
        "revenue_left": revenue_residual,
    }
    return Result({"weeks": first(columns, MAX_PLOTTED_WEEKS, by="demand")}, readouts)


def simulate(theta: float, n: int, penalty: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first dataset's results, with the Monte Carlo summary so far."""
    dataset_result = analyse_first_dataset(theta, n, penalty, seed)
    for summary in compare_methods(METHOD_LABELS, seed, runs, n, theta, penalty):
        yield dataset_result | summary
