"""The partially linear model with high-dimensional controls. It needs scikit-learn, so it is precomputed.

Data: `n` weeks from `worlds.spend`, with 140 controls. The first is demand, the only confounder, and the rest
are noise. See docs/worlds.md.

Estimators: the lasso plug-in; OLS of the revenue residual on raw spend; and residual-on-residual regression,
in sample and cross-fitted (DML). Revenue is predicted by the lasso, by nearest neighbours along the lasso's
prediction (`memoriser`), or by nearest neighbours on all controls (`poor_learner`).

Tables:
    columns: Each control's coefficient norm in the lassos for `spend` and `revenue`, on the first dataset.
    chosen: The intervals of the selected `method`, sorted by estimate.
    highlight: That method's `row` and `label`.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    mean, coverage: The selected method's mean estimate and coverage.
    kept: The number of controls that the lasso for revenue selects.
"""

from collections import deque
from functools import cache

import numpy as np
from sklearn import config_context
from sklearn.linear_model import Lasso
from sklearn.neighbors import KNeighborsRegressor

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.crossfit import blocks, cross_fit, in_sample
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.partially_linear import (
    compute_homoskedastic_se,
    estimate_ols_slope,
    residual_slope,
    subtract_mean,
)
from dmlexplainer.learners import Neighbours
from dmlexplainer.scene import Choice, Result, Table, count, each, number, percent, stream, study
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds import spend

PRECOMPUTED = True
METHOD_LABELS = {
    "plug_in": "Plug-in",
    "revenue_only": "Subtract once",
    "partial_out": "Subtract twice",
    "cross_fit": "Twice, cross-fitted",
    "memoriser": "Memoriser",
    "memoriser_cross_fit": "Memoriser, cross-fitted",
    "poor_learner": "Poor model, cross-fitted",
}
SETTINGS = {
    "method": Choice("Method", "plug_in", METHOD_LABELS),
    "n": Choice("Weeks of data", 500, {125: "125", 500: "500", 2000: "2,000"}),
}
SEED = 82
RUN_COUNT = 100
FOLD_COUNT = 5
NEIGHBOUR_COUNT = 2
# The median lasso penalties that cross-validation selects at the reference size. The plug-in uses spend's.
REFERENCE_SAMPLE_SIZE = 500
SPEND_ALPHA = 0.095
REVENUE_ALPHA = 0.11
CONTROL_SD = 1.8138
"""π/√3, the standard deviation of a control that is uniform on (−π, π)."""
PLOTTED_DEMAND_POSITION = 52
"""The controls' order is arbitrary, so the figure rotates it to move demand away from the edge."""


def expand_features(controls: Array) -> Array:
    """Expand each control x into x, sin x, cos x and cos 2x, each scaled to variance 1."""
    sine, cosine = np.sin(controls), np.cos(controls)
    harmonics = np.sqrt(2) * np.hstack([sine, cosine, 1 - 2 * sine * sine])
    return np.asfortranarray(np.hstack([controls / CONTROL_SD, harmonics]), dtype=np.float32)


def create_lasso(reference_alpha: float, n: int) -> Lasso:
    """Create a lasso whose penalty is `reference_alpha` at the reference size, and scales as 1/√n."""
    return Lasso(reference_alpha * np.sqrt(REFERENCE_SAMPLE_SIZE / n), tol=1e-3)


def estimate_plug_in(X: Array, d: Array, y: Array, d_residual: Array) -> Estimate:
    """Estimate θ by one lasso of `y` on `X` and `d`. `d_residual` is used only for the standard error."""
    # Projecting d out of X and y is equivalent to leaving its coefficient unpenalised.
    d_centred = subtract_mean(d)
    d_direction = (d_centred / np.linalg.norm(d_centred)).astype(X.dtype)
    X_projected = X - np.outer(d_direction, d_direction @ X)
    y_projected = y - d_direction * (d_direction @ y)
    model = create_lasso(SPEND_ALPHA, len(y)).fit(X_projected, y_projected)
    y_adjusted = y - model.predict(X)
    theta = estimate_ols_slope(d, y_adjusted).value
    return Estimate(theta, compute_homoskedastic_se(y_adjusted - theta * d, d_residual))


def compute_revenue_residuals(X: Array, y: Array, is_training: Array, is_test: Array) -> Array:
    """Return the residuals of the lasso and of nearest neighbours on its prediction, shape (2, test rows)."""
    lasso = create_lasso(REVENUE_ALPHA, len(y)).fit(X[is_training], y[is_training])
    lasso_prediction = lasso.predict(X).astype(float)
    neighbour_model = Neighbours(NEIGHBOUR_COUNT).fit(lasso_prediction[is_training, None], y[is_training])
    neighbour_prediction = neighbour_model.predict(lasso_prediction[is_test, None])
    return np.asarray(y[is_test] - np.array([lasso_prediction[is_test], neighbour_prediction]))


@each
def run_trial(rng: Generator, n: int) -> dict[str, Array]:
    """Apply every estimator to one simulated dataset."""
    weeks, controls = spend.draw_wide(rng, n)
    X, d, y = expand_features(controls), weeks.spend, weeks.revenue
    fold_ids, all_rows = blocks(n, FOLD_COUNT), np.ones(n, dtype=bool)
    # Each variable below is a residual. Skipping scikit-learn's input checks makes the many fits faster.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        d_in_sample = d - in_sample(create_lasso(SPEND_ALPHA, n), X, d)
        d_out_of_fold = d - cross_fit(create_lasso(SPEND_ALPHA, n), X, d, fold_ids)
        y_in_sample, y_neighbours_in_sample = compute_revenue_residuals(X, y, all_rows, all_rows)
        y_out_of_fold, y_neighbours_out_of_fold = np.hstack(
            [
                compute_revenue_residuals(X, y, fold_ids != fold, fold_ids == fold)
                for fold in range(FOLD_COUNT)
            ]
        )
        y_poor_learner = y - cross_fit(KNeighborsRegressor(NEIGHBOUR_COUNT), controls, y, fold_ids)
        estimates = {
            "plug_in": estimate_plug_in(X, d, y, d_in_sample),
            "revenue_only": estimate_ols_slope(d, y_in_sample),
            "partial_out": residual_slope(d_in_sample, y_in_sample),
            "cross_fit": residual_slope(d_out_of_fold, y_out_of_fold),
            "memoriser": residual_slope(d_in_sample, y_neighbours_in_sample),
            "memoriser_cross_fit": residual_slope(d_out_of_fold, y_neighbours_out_of_fold),
            "poor_learner": residual_slope(d_out_of_fold, y_poor_learner),
        }
    return {name: pair(estimate) for name, estimate in estimates.items()}


@cache
def build_coefficient_table(n: int) -> Table:
    """Build the `columns` table. Each norm is over the four features of one control."""
    weeks, controls = spend.draw_wide(stream(SEED), n)
    X, control_count = expand_features(controls), controls.shape[1]
    control_index = np.arange(control_count)
    table = {
        "place": (control_index + PLOTTED_DEMAND_POSITION) % control_count,
        "is_demand": control_index == 0,
    }
    for name, alpha, target in (
        ("spend", SPEND_ALPHA, weeks.spend),
        ("revenue", REVENUE_ALPHA, weeks.revenue),
    ):
        coefficients = create_lasso(alpha, n).fit(X, target).coef_.reshape(-1, control_count)
        table[name] = np.linalg.norm(coefficients, axis=0).astype(float)
    return table


def simulate(method: str, n: int) -> Result:
    """Run the whole study, and list the intervals of `method`."""
    (draws,) = deque(study(run_trial, SEED, RUN_COUNT, n), maxlen=1)
    estimate_order = draws[method][:, 0].argsort()
    estimates = Estimate(*draws[method][estimate_order].T)
    low, high = estimates.interval
    covers = estimates.covers(spend.THETA)
    coefficient_table = build_coefficient_table(n)
    readouts = {
        "mean": number(estimates.value.mean(), "Chosen method: mean"),
        "kept": count(np.count_nonzero(coefficient_table["revenue"]), "Columns in revenue’s lasso"),
        "coverage": percent(covers.mean(), "Chosen method: coverage"),
    }
    tables: dict[str, Table] = {
        "columns": coefficient_table,
        "chosen": {
            "run": np.arange(RUN_COUNT),
            "estimate": estimates.value,
            "low": low,
            "high": high,
            "covers": covers,
        },
        "highlight": {"row": [list(METHOD_LABELS).index(method)], "label": [METHOD_LABELS[method]]},
    }
    return Result(tables, readouts) | summarise(draws, spend.THETA, METHOD_LABELS)
