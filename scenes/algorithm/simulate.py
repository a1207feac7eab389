"""The DML algorithm on one dataset, with linear models, overfitted trees, and the same trees cross-fitted.

Data: 250 weeks from `worlds.spend`. Demand X confounds spend D = m(X) + v and revenue Y = θD + g(X) + ε.

Estimator: Robinson's (1988) residual-on-residual regression for θ in the partially linear model.

Tables:
    weeks: One row per week, sorted by demand. Spend and revenue each have four predictions, with the suffixes
        `_line` (linear, in sample), `_eager` (trees, in sample), `_fair` (trees, cross-fitted) and `_curve`
        (trees trained without the rows marked `held`).

Readouts:
    truth: θ.
    line, eager, fair: The estimate from each pair of predictions.
    left: The variance of the in-sample spend residual, as a fraction of the cross-fitted one's.
"""

import numpy as np

from dmlexplainer.estimators.crossfit import blocks, cross_fit, in_sample
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.learners import Ridge
from dmlexplainer.learners.trees import BoostedTrees
from dmlexplainer.scene import Result, number, percent
from dmlexplainer.studies.spend import FRONT_PAGE_THETA, SEED_SETTING, draw_first_dataset

SETTINGS = {"seed": SEED_SETTING}
WEEK_COUNT = 250
HELD_OUT_FOLD = 3
"""The index of the fold that the figure shows as held out."""
OVERFITTED_TREES = BoostedTrees(trees=12, depth=6, rate=0.9, bins=WEEK_COUNT, min_leaf=1, shrinkage=0)


def simulate(seed: int) -> Result:
    """Predict spend and revenue with each model, and regress residual on residual."""
    weeks = draw_first_dataset(seed, WEEK_COUNT, FRONT_PAGE_THETA)
    X, fold_ids = weeks.X, blocks(WEEK_COUNT)
    is_held_out = fold_ids == HELD_OUT_FOLD
    columns = {**vars(weeks), "held": is_held_out}
    for name, target in (("spend", weeks.spend), ("revenue", weeks.revenue)):
        columns[f"{name}_line"] = in_sample(Ridge(), X, target)
        columns[f"{name}_eager"] = in_sample(OVERFITTED_TREES, X, target)
        columns[f"{name}_fair"] = cross_fit(OVERFITTED_TREES, X, target, fold_ids)
        columns[f"{name}_curve"] = in_sample(OVERFITTED_TREES, X, target, ~is_held_out)

    d_residuals, slopes = {}, {}
    for model in ("line", "eager", "fair"):
        d_residuals[model] = weeks.spend - columns[f"spend_{model}"]
        y_residual = weeks.revenue - columns[f"revenue_{model}"]
        slopes[model] = residual_slope(d_residuals[model], y_residual).value
    variance_ratio = d_residuals["eager"].var() / d_residuals["fair"].var()

    readouts = {
        "truth": number(FRONT_PAGE_THETA, "True return"),
        "line": number(slopes["line"], "Slope with straight lines"),
        "eager": number(slopes["eager"], "Slope with trees, in sample"),
        "fair": number(slopes["fair"], "Slope with trees, out of fold"),
        "left": percent(variance_ratio, "Share of spend’s surprises that memorising leaves"),
    }
    demand_order = np.argsort(weeks.demand)
    table = {name: column[demand_order] for name, column in columns.items()}
    return Result({"weeks": table}, readouts, note=f"{WEEK_COUNT} weeks")
