"""Neyman orthogonality: nuisance error biases the plug-in to first order, and DML only to second order.

Data: `worlds.spend`, with spend D = m(X) + v and revenue Y = θD + g(X) + ε. No model is fitted: each is the
true curve, less `error` times a multiple of that curve. Four settings give the multiples at low and high
demand.

Estimators: the plug-in, and residual-on-residual regression (DML). When every multiple is 1 and the error is
t, their asymptotic biases are t·E[mg] / E[D²] and t²·E[mg] / (Var v + t²·E[m²]).

Tables:
    biases: Both biases, `plug_in` and `dml`, at each error `size`.
    models: The true curves along demand, and each model's error at size 1 (suffix `_missed`).
    weeks: A sample, with v (`luck`) and the nuisance errors at size 1 (suffix `_missed`).
    others: Both biases for each of `EXAMPLE_SHAPES`, numbered from 0.

Readouts:
    plug_in_bias, dml_bias, plug_in_half, dml_half: Both biases at `error`, and at half of it.
    crossing: The error up to which DML has the smaller absolute bias.
    tilt: The slope of the plug-in's nuisance error on spend, in the sample.
"""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.partially_linear import estimate_ols_slope
from dmlexplainer.scene import Number, Result, Table, number, percent
from dmlexplainer.studies.misspecification import compute_exact_biases, compute_nuisance_errors
from dmlexplainer.studies.spend import SEED_SETTING, draw_first_dataset
from dmlexplainer.worlds import spend

ERROR_SETTING = Number("Size of the error", 0.1, -0.3, 0.5, 0.005, "{}%", 100)
MULTIPLE_SETTINGS = {
    f"{model}_{side}": Number(f"{model.title()} gap, {side}", 1.0, -3, 3, 0.1, "{}×")
    for model in ("revenue", "spend")
    for side in ("low", "high")
}
SETTINGS = {"error": ERROR_SETTING, **MULTIPLE_SETTINGS, "seed": SEED_SETTING}

ErrorShape = tuple[float, ...]
"""The multiples for revenue at low and high demand, and then for spend."""
EXAMPLE_SHAPES = [
    (2, 2, -0.5, -0.5),
    (-1, -1, 1, 1),
    (1.5, 1.5, 1.5, 1.5),
    (1, 0, 1, 1),
    (-2, -2, -0.3, -0.3),
    (-1, 0, 1, 0),
]
DEMAND_KNOTS = [-0.8, 0.8]
"""The multiples are interpolated linearly between these levels of demand, and are constant outside."""
ERROR_GRID = np.linspace(ERROR_SETTING.min, ERROR_SETTING.max, 161)
DEMAND_GRID = np.linspace(-np.pi, np.pi, 49)
WEEK_COUNT = 200
TIE_TOLERANCE = 1e-9
"""Two biases that differ by less than this count as equal."""


def interpolate_multiples(demand: Array, shape: ErrorShape) -> tuple[Array, Array]:
    """Return the relative errors of the revenue model and the spend model at `demand`, for size 1."""
    return np.interp(demand, DEMAND_KNOTS, shape[:2]), np.interp(demand, DEMAND_KNOTS, shape[2:])


def compute_biases(errors: Array, shape: ErrorShape) -> tuple[Array, Array]:
    """Return the asymptotic biases of the plug-in and of DML, at each of `errors`."""
    revenue_multiple, spend_multiple = interpolate_multiples(spend.DEMAND_GRID, shape)
    return compute_exact_biases(errors[:, None] * revenue_multiple, errors[:, None] * spend_multiple)


def find_crossing(plug_in_biases: Array, dml_biases: Array) -> float:
    """Return the last error in `ERROR_GRID` before the first positive one at which DML is more biased."""
    is_dml_worse = abs(dml_biases) > abs(plug_in_biases) + TIE_TOLERANCE
    worse_errors = ERROR_GRID[(ERROR_GRID > 0) & is_dml_worse]
    return float(worse_errors[0] - ERROR_SETTING.step if len(worse_errors) else ERROR_SETTING.max)


def build_model_table(shape: ErrorShape) -> Table:
    """Build the `models` table."""
    m, g = spend.compute_true_curves(DEMAND_GRID)
    expected_revenue = spend.THETA * m + g
    revenue_multiple, spend_multiple = interpolate_multiples(DEMAND_GRID, shape)
    return {
        "demand": DEMAND_GRID,
        "revenue": expected_revenue,
        "spend": m,
        "revenue_missed": revenue_multiple * expected_revenue,
        "spend_missed": spend_multiple * m,
    }


def build_example_table() -> Table:
    """Build the `others` table, on every fourth point of `ERROR_GRID`."""
    errors = ERROR_GRID[::4]
    table = {"size": errors}
    for index, shape in enumerate(EXAMPLE_SHAPES):
        table[f"plug_in_{index}"], table[f"dml_{index}"] = compute_biases(errors, shape)
    return table


def simulate(error: float, seed: int, **multiples: float) -> Result:
    """Compute both estimators' exact biases, and the nuisance errors in one sample."""
    shape = tuple(multiples[name] for name in MULTIPLE_SETTINGS)
    plug_in_biases, dml_biases = compute_biases(ERROR_GRID, shape)
    (plug_in_bias, plug_in_half), (dml_bias, dml_half) = compute_biases(np.array([error, error / 2]), shape)

    weeks = draw_first_dataset(seed, WEEK_COUNT)
    m, _ = spend.compute_true_curves(weeks.demand)
    plug_in_error, revenue_error, spend_error = compute_nuisance_errors(
        weeks.demand, *interpolate_multiples(weeks.demand, shape)
    )
    sample_slope = estimate_ols_slope(weeks.spend, error * plug_in_error).value

    crossing = find_crossing(plug_in_biases, dml_biases)
    readouts = {
        "plug_in_bias": number(plug_in_bias, "The plug-in’s bias", 3),
        "dml_bias": number(dml_bias, "Bias after subtracting twice", 3),
        "plug_in_half": number(plug_in_half, "The plug-in’s, at half the error", 3),
        "dml_half": number(dml_half, "Subtracting twice, at half the error", 3),
        "crossing": percent(crossing, "Error up to which subtracting twice is better"),
        "tilt": number(sample_slope, "Slope of the error on spend, in the weeks drawn", 3),
    }
    tables: dict[str, Table] = {
        "biases": {"size": ERROR_GRID, "plug_in": plug_in_biases, "dml": dml_biases},
        "models": build_model_table(shape),
        "weeks": {
            "demand": weeks.demand,
            "spend": weeks.spend,
            "luck": weeks.spend - m,
            "plug_in_missed": plug_in_error,
            "revenue_missed": revenue_error,
            "spend_missed": spend_error,
        },
        "others": build_example_table(),
    }
    return Result(tables, readouts, note=f"Exact curves, and {WEEK_COUNT} weeks")
