"""Own-observation bias: a nearest-neighbour model, evaluated in sample, absorbs part of the effect.

Data: 500 weeks from `worlds.spend`. Demand X confounds spend D = m(X) + v and revenue Y = θD + g(X) + ε.

Estimator: residual-on-residual regression without cross-fitting. Revenue is predicted by ridge regression
(`partial_out`) or by k-nearest neighbours (`memoriser`), where each week has weight 1/k in its own
prediction. `both` uses nearest neighbours for spend too.

Tables:
    weeks: The first dataset, sorted by demand, with the `ridge` and `neighbours` predictions of revenue.
    stacks: One week's revenue, prediction and residual; see `decompose_example_week`.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    ridge_r2, training_r2, held_out_r2: The ridge's in-sample R², and the neighbours' in and out of sample.
    own_weight, share_left: 1/k and 1 − 1/k.
"""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.estimators.partially_linear import compute_r_squared
from dmlexplainer.scene import Result, Switch, Table, percent, rows, runs
from dmlexplainer.studies.spend import (
    NEIGHBOUR_COUNT_SETTING,
    SEED_SETTING,
    THETA_SETTING,
    SpendFits,
    compare_methods,
    draw_first_dataset,
)
from dmlexplainer.worlds import spend

SETTINGS = {
    "k": NEIGHBOUR_COUNT_SETTING,
    "both": Switch("Memorise spend too", False),
    "theta": THETA_SETTING,
    "runs": runs(300),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {"partial_out": "Ridge", "memoriser": "Nearest neighbours"}


def decompose_example_week(weeks: spend.SpendData, theta: float, k: int) -> Table:
    """Split one week's revenue into E[Y | X], the effect θv and the noise ε, as stacked bar segments.

    Returns:
        The `start` and `size` of each `part`, in three rows: the revenue, its expected prediction by `k`
        neighbours, and the residual.
    """
    m, g = spend.compute_true_curves(weeks.demand)
    v = weeks.spend - m
    expected_revenue = theta * m + g
    noise = weeks.revenue - theta * weeks.spend - g
    # Maximise the smallest of the three terms, so that all are positive and stack end to end.
    effect_sign = 1 if theta >= 0 else -1
    week_index = np.argmax(np.minimum(np.minimum(expected_revenue, 2 * noise), v * effect_sign))

    terms = np.array([expected_revenue[week_index], theta * v[week_index], noise[week_index]])
    predicted_fractions = np.array([1, 1 / k, 1 / k])
    predicted_terms = terms * predicted_fractions
    term_starts = terms.cumsum() - terms
    bars = [
        (term_starts, terms),
        (term_starts, predicted_terms),
        (term_starts + predicted_terms, terms * (1 - predicted_fractions)),
    ]
    records = [
        {"row": row, "part": part, "start": starts[part], "size": sizes[part]}
        for row, (starts, sizes) in enumerate(bars)
        for part in range(len(terms))
    ]
    return rows(*records)


def analyse_first_dataset(k: int, theta: float, seed: int) -> Result:
    """Compute the tables and readouts that describe the study's first dataset."""
    weeks = draw_first_dataset(seed, theta=theta)
    models, y = SpendFits(weeks, k=k), weeks.revenue
    ridge_prediction = y - models.ridge_residuals[1]
    in_sample_prediction = y - models.compute_neighbour_residuals(y)
    out_of_fold_prediction = y - models.cross_fit_residuals[1]
    readouts = {
        "ridge_r2": percent(compute_r_squared(y, ridge_prediction), "Ridge: training R²"),
        "training_r2": percent(compute_r_squared(y, in_sample_prediction), "Neighbours: training R²"),
        "held_out_r2": percent(
            compute_r_squared(y, out_of_fold_prediction), "Neighbours: R² on unseen weeks"
        ),
        "own_weight": percent(1 / k, "A week’s weight in its own prediction"),
        "share_left": percent(1 - 1 / k, "Share of the effect left in the residual"),
    }
    columns = {
        "demand": weeks.demand,
        "revenue": y,
        "ridge": ridge_prediction,
        "neighbours": in_sample_prediction,
    }
    demand_order = weeks.demand.argsort(kind="stable")
    tables = {
        "weeks": {name: column[demand_order] for name, column in columns.items()},
        "stacks": decompose_example_week(weeks, theta, k),
    }
    return Result(tables, readouts)


def simulate(k: int, both: bool, theta: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first dataset's results, with the Monte Carlo summary so far."""
    dataset_result = analyse_first_dataset(k, theta, seed)
    for summary in compare_methods(METHOD_LABELS, seed, runs, theta=theta, k=k, memorise_spend=both):
        yield dataset_result | summary
