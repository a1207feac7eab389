"""Cross-fitting removes the own-observation bias of a nearest-neighbour model.

Data: 500 weeks from `worlds.spend`. Demand X confounds spend D = m(X) + v and revenue Y = θD + g(X) + ε.

Estimator: residual-on-residual regression, with k-nearest neighbours for revenue and ridge regression for
spend: in sample (`memoriser`), and cross-fitted (`cross_fit`; Chernozhukov and others, 2018). `noisy_spend`
is cross-fitted with the two learners swapped.

Tables:
    weeks: One row per week of the first dataset: its `fold`, its index in that fold (`place`), and its
        out-of-fold residuals `spend_left` and `revenue_left`.
    curves: Predicted revenue along demand. `without_0` is trained on all weeks, and `without_F` on all but
        fold F, counting from 1.
    blocks: One row per fold.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    fold_count: The number of folds.
    estimate, estimate_low, estimate_high: The first dataset's cross-fitted slope and its 95% interval.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dmlexplainer.arrays import Generator
from dmlexplainer.estimators.crossfit import cross_fit
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.learners import Neighbours
from dmlexplainer.scene import Draws, Number, Result, count, runs, study
from dmlexplainer.studies.spend import NEIGHBOUR_COUNT_SETTING, SEED_SETTING, SpendFits, draw_first_dataset
from dmlexplainer.studies.summary import pair, summarise, with_interval
from dmlexplainer.worlds import spend

SETTINGS = {
    "folds": Number("Folds", 5, 2, 10, 1),
    "k": NEIGHBOUR_COUNT_SETTING,
    "runs": runs(300),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {"memoriser": "In sample", "cross_fit": "Cross-fitted", "noisy_spend": "Neighbours for spend"}


def run_trial(rngs: Sequence[Generator], k: int, fold_count: int) -> Draws:
    """Apply the three estimators to one simulated dataset per generator.

    `noisy_spend` is cross-fitted too, but prediction noise in the treatment residual attenuates its slope.
    """
    models = SpendFits(spend.draw_weeks(rngs), k=k, folds=fold_count)
    d = models.weeks.spend
    noisy_spend_residual = d - cross_fit(models.neighbours_learner, models.X, d, models.fold_ids)
    _, revenue_residual = models.ridge_cross_fit_residuals
    return {
        "memoriser": pair(models.estimate("memoriser")),
        "cross_fit": pair(models.estimate("cross_fit")),
        "noisy_spend": pair(residual_slope(noisy_spend_residual, revenue_residual)),
    }


def analyse_first_dataset(fold_count: int, k: int, seed: int) -> Result:
    """Compute the tables and readouts that describe the study's first dataset."""
    weeks = draw_first_dataset(seed)
    models = SpendFits(weeks, k=k, folds=fold_count)
    X, fold_ids = weeks.X, models.fold_ids
    spend_residual, revenue_residual = models.cross_fit_residuals
    week_columns = {
        "fold": fold_ids,
        "place": np.arange(len(X)) - fold_ids.searchsorted(fold_ids),
        "demand": weeks.demand,
        "revenue": weeks.revenue,
        "spend_left": spend_residual,
        "revenue_left": revenue_residual,
    }

    demand_order = weeks.demand.argsort()
    curve_columns = {"demand": weeks.demand[demand_order]}
    for fold_number in range(fold_count + 1):
        is_training = fold_ids + 1 != fold_number
        model = Neighbours(k).fit(X[is_training], weeks.revenue[is_training])
        curve_columns[f"without_{fold_number}"] = model.predict(X)[demand_order]

    readouts = {
        "fold_count": count(fold_count, "Folds"),
        **with_interval("estimate", models.estimate("cross_fit"), "Cross-fitted slope"),
    }
    tables = {"weeks": week_columns, "curves": curve_columns, "blocks": {"fold": np.arange(fold_count)}}
    return Result(tables, readouts)


def simulate(folds: int, k: int, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first dataset's results, with the Monte Carlo summary so far."""
    dataset_result = analyse_first_dataset(folds, k, seed)
    for draws in study(run_trial, seed, runs, k, folds):
        yield dataset_result | summarise(draws, spend.THETA, METHOD_LABELS)
