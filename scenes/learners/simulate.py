"""DML with gradient-boosted trees: the number of trees, their depth, and the choice of folds.

Data: 500 weeks from `worlds.shop`. Six controls drive spend and revenue, and `bend` scales the nonlinear part
of that confounding.

Estimators: OLS without controls (`ols`) and with them (`regression`); partially linear DML with cross-fitted
trees (`trees`); the S-learner (`plug_in`); and residual-on-residual regression with deep trees, in sample
(`deep_in_sample`) and cross-fitted (`deep`).

Tables:
    shapes: Partial dependence of spend on two controls; see `compute_partial_dependence`.
    path: By the number of `trees`, the mean `estimate` and the out-of-fold 1 − R² of `spend` and `revenue`.
    left: One dataset's residuals from deep trees, in sample (prefix `own_`) and cross-fitted.
    deals, intervals: The folds and the estimates of repeated splits of the first dataset.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    runs, deep_runs, splits: The number of finished runs in each of the three studies.
    spend_fit, revenue_fit: The mean out-of-fold R².
    split_range, median, median_low, median_high: The splits' range, and their median with its interval.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.crossfit import blocks, in_sample, shuffled_folds
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.partially_linear import (
    compute_r_squared,
    estimate_ols_slope,
    residual_slope,
    subtract_mean,
)
from dmlexplainer.inference.variance import aggregate_by_median
from dmlexplainer.learners import BoostedTrees, Ridge
from dmlexplainer.scene import (
    Draws,
    Number,
    Result,
    Table,
    count,
    each,
    first,
    number,
    percent,
    runs,
    seed,
    stream,
    study,
    together,
)
from dmlexplainer.studies.summary import intervals, pair, summarise, with_interval
from dmlexplainer.worlds import shop

MAX_TREE_COUNT = 60
TREE_COUNT_STEP = 5
TREE_COUNTS = range(0, MAX_TREE_COUNT + 1, TREE_COUNT_STEP)
SETTINGS = {
    "trees": Number("Trees", 30, 0, MAX_TREE_COUNT, TREE_COUNT_STEP),
    "depth": Number("Their depth", 2, 1, 6, 1),
    "bend": Number("How much the controls bend", 1.0, 0, 1.5, 0.1),
    "runs": runs(100),
    "seed": seed(82),
}
STORED = [{"trees": tree_count} for tree_count in TREE_COUNTS]
METHOD_LABELS = {
    "ols": "No controls",
    "regression": "Regression, six controls",
    "trees": "Trees, cross-fitted",
    "plug_in": "Trees, plugged in",
    "deep_in_sample": "Deep trees, in sample",
    "deep": "Deep trees, cross-fitted",
}
DEEP_TREES = BoostedTrees(trees=50, depth=6, rate=0.5, bins=32, min_leaf=1, shrinkage=1)
FOLD_COUNT = 5
MIN_DEEP_RUN_COUNT = 5
MAX_SPLIT_COUNT = 15
CONTROL_GRID = np.linspace(-1, 1, 33)
BACKGROUND_ROW_COUNT = 20
"""The number of rows over which partial dependence is averaged."""
PLOTTED_SPLIT_COUNT = 4
PLOTTED_WEEKS_PER_SPLIT = 40
PLOTTED_RESIDUAL_COUNT = 250


def create_learner(depth: int) -> BoostedTrees:
    """Create the largest ensemble. Its staged predictions give every smaller one without a refit."""
    return BoostedTrees(trees=MAX_TREE_COUNT, depth=depth, bins=16)


def estimate_by_tree_count(data: shop.Shop, depth: int, fold_ids: Array) -> Draws:
    """Cross-fit once, and evaluate the ensemble after each number of trees from 0 to `MAX_TREE_COUNT`.

    Returns:
        `trees`, the estimate's (value, se), and `fit`, the R² of (spend, revenue), each of shape (stages, 2).
    """
    targets = np.array([data.spend, data.revenue])
    predictions = np.array(list(create_learner(depth).staged_out_of_fold(data.X, targets, fold_ids)))
    residuals = targets - predictions
    estimates = residual_slope(residuals[:, 0], residuals[:, 1])
    return {"trees": pair(estimates), "fit": compute_r_squared(targets, predictions)}


def estimate_plug_in_by_tree_count(data: shop.Shop, depth: int) -> Array:
    """Estimate θ as one revenue model's mean central difference over a dollar of spend.

    Returns:
        (value, NaN) after each number of trees, shape (stages, 2). The plug-in has no standard error.
    """
    model = create_learner(depth).fit(np.column_stack([data.spend, data.X]), data.revenue)

    def predict_mean_revenue(spend_shift: float) -> Array:
        features = np.column_stack([data.spend + spend_shift, data.X])
        return np.asarray(np.mean(list(model.staged_predict(features)), axis=1))

    slopes = np.r_[0, predict_mean_revenue(0.5) - predict_mean_revenue(-0.5)]
    return np.column_stack([slopes, np.full(len(slopes), np.nan)])


@each
def run_trial(rng: Generator, depth: int, bend: float) -> Draws:
    """Apply both regressions, the plug-in and DML to one simulated dataset."""
    data = shop.draw_shop(rng, bend)
    X, d, y = data.X, data.spend, data.revenue
    d_residual = d - in_sample(Ridge(), X, d)
    y_residual = y - in_sample(Ridge(), X, y)
    return {
        "ols": pair(estimate_ols_slope(d, y)),
        "regression": pair(residual_slope(d_residual, y_residual)),
        "plug_in": estimate_plug_in_by_tree_count(data, depth),
        **estimate_by_tree_count(data, depth, blocks(len(y))),
    }


@each
def run_deep_trial(rng: Generator, bend: float) -> Draws:
    """Apply deep trees to one simulated dataset, in sample and cross-fitted."""
    data = shop.draw_shop(rng, bend)
    targets = np.array([data.spend, data.revenue])
    *_, in_sample_predictions = DEEP_TREES.staged_out_of_fold(data.X, targets, folds=None)
    *_, out_of_fold_predictions = DEEP_TREES.staged_out_of_fold(data.X, targets, blocks(len(data.X)))
    in_sample_residuals = targets - in_sample_predictions
    out_of_fold_residuals = targets - out_of_fold_predictions
    return {
        "deep_in_sample": pair(residual_slope(*in_sample_residuals)),
        "deep": pair(residual_slope(*out_of_fold_residuals)),
        "residuals": np.vstack([in_sample_residuals, out_of_fold_residuals]),
    }


@each
def run_split_trial(rng: Generator, data_seed: int, depth: int, bend: float) -> Draws:
    """Apply DML to the fixed dataset of `data_seed`, with folds drawn from `rng`."""
    data = shop.draw_shop(stream(data_seed), bend)
    fold_ids = shuffled_folds(np.zeros(len(data.spend)), FOLD_COUNT, rng)
    return estimate_by_tree_count(data, depth, fold_ids) | {"folds": fold_ids[:PLOTTED_WEEKS_PER_SPLIT]}


@lru_cache(maxsize=2)
def compute_partial_dependence(seed: int, depth: int, bend: float) -> Table:
    """Compute the centred partial dependence of expected spend on each of the first two controls.

    For a control C, the columns are `C_truth`, `C_line` (linear regression) and `C_N` (N trees).
    """
    data = shop.draw_shop(stream(seed), bend)
    linear_model = Ridge().fit(data.X, data.spend)
    tree_model = create_learner(depth).fit(data.X, data.spend)
    table = {"x": CONTROL_GRID}
    for column_index, control in enumerate(shop.CONTROL_NAMES[:2]):
        X = np.repeat(data.X[:BACKGROUND_ROW_COUNT], len(CONTROL_GRID), axis=0)
        X[:, column_index] = np.tile(CONTROL_GRID, BACKGROUND_ROW_COUNT)
        staged_predictions = [np.zeros(len(X)), *tree_model.staged_predict(X)]
        predictions = {"truth": shop.compute_expected_spend(X, bend), "line": linear_model.predict(X)}
        predictions |= {str(tree_count): staged_predictions[tree_count] for tree_count in TREE_COUNTS}
        for suffix, values in predictions.items():
            table[f"{control}_{suffix}"] = subtract_mean(
                values.reshape(BACKGROUND_ROW_COUNT, -1).mean(axis=0)
            )
    return table


def summarise_fits(draws: Draws, deep_draws: Draws, tree_count: int) -> Result:
    """Compute the `path` and `left` tables, the run counts, and the R² at `tree_count`."""
    spend_r_squared, revenue_r_squared = draws["fit"].mean(axis=0).T
    residual_names = ("own_spend", "own_revenue", "spend", "revenue")
    residual_columns = dict(zip(residual_names, deep_draws["residuals"][0], strict=True))
    tables: dict[str, Table] = {
        "path": {
            "trees": np.arange(MAX_TREE_COUNT + 1),
            "estimate": draws["trees"][..., 0].mean(axis=0),
            "spend": 1 - spend_r_squared,
            "revenue": 1 - revenue_r_squared,
        },
        "left": first(residual_columns, PLOTTED_RESIDUAL_COUNT),
    }
    run_count = len(draws["ols"])
    readouts = {
        "runs": count(run_count, "Simulated datasets"),
        "deep_runs": count(len(deep_draws["deep"]), "Datasets for deep trees"),
        "spend_fit": percent(spend_r_squared[tree_count], "Spend explained, out of fold"),
        "revenue_fit": percent(revenue_r_squared[tree_count], "Revenue explained, out of fold"),
    }
    return Result(tables, readouts, note=f"{run_count:,} datasets")


def summarise_splits(split_draws: Draws, tree_count: int) -> Result:
    """Compute the `deals` and `intervals` tables, and the median estimate over the splits."""
    estimates = [Estimate(*stages[tree_count]) for stages in split_draws["trees"]]
    median = aggregate_by_median(estimates)
    estimates_by_label = {"Their median": median}
    estimates_by_label |= {f"Split {index + 1}": estimate for index, estimate in enumerate(estimates)}
    fold_ids = split_draws["folds"][:PLOTTED_SPLIT_COUNT].ravel()
    split_index, week_index = np.divmod(np.arange(len(fold_ids)), PLOTTED_WEEKS_PER_SPLIT)
    tables: dict[str, Table] = {
        "deals": {"split": split_index, "week": week_index, "fold": fold_ids},
        "intervals": intervals(estimates_by_label, shop.THETA),
    }
    readouts = {
        "splits": count(len(estimates), "Splits of one dataset"),
        "split_range": number(np.ptp([estimate.value for estimate in estimates]), "Range of their estimates"),
        **with_interval("median", median, "Their median"),
    }
    return Result(tables, readouts)


def simulate(trees: int, depth: int, bend: float, runs: int, seed: int) -> Iterator[Result]:
    """Advance three studies together. None depends on `trees`, so changing it refits nothing."""
    deep_run_count = max(runs // 3, MIN_DEEP_RUN_COUNT)  # fewer, because deep trees are slow
    split_count = min(runs // 10 + 1, MAX_SPLIT_COUNT)
    studies = (
        study(run_trial, seed, runs, depth, bend),
        study(run_deep_trial, seed, deep_run_count, bend),
        study(run_split_trial, seed + 1, split_count, seed, depth, bend),
    )
    for draws, deep_draws, split_draws in together(*studies):
        draws_at_tree_count = {name: draws[name][:, trees] for name in ("trees", "plug_in")}
        yield (
            summarise(draws | deep_draws | draws_at_tree_count, shop.THETA, METHOD_LABELS)
            | Result({"shapes": compute_partial_dependence(seed, depth, bend)})
            | summarise_fits(draws, deep_draws, trees)
            | summarise_splits(split_draws, trees)
        )
