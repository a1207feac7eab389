"""The asymptotic bias of three ATT estimators as their nuisance models become misspecified.

Data: `worlds.campaign`, whose propensity and outcome logits both have a quadratic term in recency. A model
with error 0 is given all of that term, and one with error 1 is linear. The setting `a` is the propensity
model's error and `b` the outcome model's. See docs/worlds.md.

Estimators: inverse probability weighting (`ipw`), outcome regression (`outcome`) and AIPW (`dr`). Their
biases are computed by quadrature, and checked by Monte Carlo at (a, b).

Tables:
    contours: The points (`a_M`, `b_M`) of each bias contour, for each estimator M.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's, in percentage points:
    M_bias: Each estimator's bias at (a, b).
    dr_at_full, dr_at_half, dr_at_quarter, dr_at_tenth, ipw_at_tenth: Biases on the diagonal a = b.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from dmlexplainer.arrays import Array, Generator, sigmoid
from dmlexplainer.estimators import doubly_robust as dr
from dmlexplainer.learners import Linear
from dmlexplainer.learners.logistic_solver import fit_logistic_models
from dmlexplainer.scene import Number, Result, each, points, study
from dmlexplainer.studies.campaign import SEED_SETTING, SHARPNESS_SETTING, create_runs_setting
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds import campaign
from dmlexplainer.worlds.quadrature import build_product_rule, get_clamped_normal_rule

SETTINGS = {
    "a": Number("Error in the propensity model", 0.5, 0, 1, 0.025),
    "b": Number("Error in the outcome model", 0.5, 0, 1, 0.025),
    "sharpness": SHARPNESS_SETTING,
    "runs": create_runs_setting(100),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {"ipw": "IPW", "outcome": "Outcome model", "dr": "Doubly robust"}
ERROR_GRID = np.linspace(0, 1, 41)
DIAGONAL_INDICES = {"full": 40, "half": 20, "quarter": 10, "tenth": 4}
"""The indices in `ERROR_GRID` of the errors that have readouts."""
CONTOUR_LEVELS = np.array([0.5, 1, 2, 4, 6, 9, 12])
"""The biases, in percentage points, at which the map changes colour."""
CONTOUR_POSITIONS = np.linspace(0, 1, 25)
"""Where each contour is sampled, as fractions of its extent."""
POPULATION_SIZE = 1e6
"""The total quadrature weight, which makes the logistic fit's penalty negligible."""


def predict_misspecified(X: Array, y: Array, weights: Array, quadratic_term: Array, errors: Array) -> Array:
    """Fit one linear logistic model per error, with (1 − error) × `quadratic_term` as a fixed offset.

    Returns:
        The predicted probabilities, shape (errors, rows).
    """
    design = Linear().expand(X)
    offset = (1 - errors[:, None]) * quadratic_term
    coefficients = fit_logistic_models(design, y, np.broadcast_to(weights, offset.shape), offset=offset)
    return sigmoid(design.compute_scores(coefficients) + offset)


def compute_biases(sharpness: float, a: Array, b: Array) -> dict[str, Array]:
    """Return each estimator's asymptotic bias in percentage points, shape (len(b), len(a))."""
    (intent, recency), probabilities = build_product_rule(
        get_clamped_normal_rule(20), get_clamped_normal_rule(20)
    )
    X = np.column_stack([intent, recency])
    mass = POPULATION_SIZE * probabilities
    e = sigmoid(campaign.compute_exposure_logit(intent, recency, sharpness))
    mu0, _ = campaign.compute_purchase_probabilities(intent, recency)

    e_hat = predict_misspecified(X, e, mass, campaign.compute_exposure_quadratic(recency, sharpness), a)
    mu0_hat = predict_misspecified(X, mu0, mass * (1 - e), campaign.compute_baseline_quadratic(recency), b)
    outcome_error = mu0 - mu0_hat
    exposed_mass = mass * e / (mass @ e)
    reweighted_mass = mass * (1 - e) * e_hat / (1 - e_hat)
    imbalance = 100 * (exposed_mass - reweighted_mass / reweighted_mass.sum(axis=1, keepdims=True))

    zeros = np.zeros((len(b), len(a)))  # broadcasts the biases that depend on one error only
    return {
        "ipw": zeros + imbalance @ mu0,
        "outcome": zeros + 100 * (outcome_error @ exposed_mass)[:, None],
        "dr": outcome_error @ imbalance.T,
    }


def trace_contour(bias: Array, level: float) -> Array:
    """Trace the contour where `bias` equals `level`, from the map's top left to its bottom right.

    Every contour has the same number of points, so that the figure can interpolate between estimators.

    Args:
        bias: The bias on `ERROR_GRID`, indexed by (b, a). It must increase with each error.
        level: The contour's bias, in percentage points.

    Returns:
        Rows a and b, with a column per `CONTOUR_POSITIONS` and a last one on the edge a = 1.
    """
    crossings: list[tuple[float, float]] = []
    for a_value, column in zip(ERROR_GRID, bias.T, strict=True):
        if column[0] < level < column[-1]:
            crossings.append((a_value, np.interp(level, column, ERROR_GRID)))
    for b_value, row in zip(ERROR_GRID, bias, strict=True):
        if row[0] < level < row[-1]:
            crossings.append((np.interp(level, row, ERROR_GRID), b_value))

    # a − b increases along the contour. A level that is never reached collapses to the corner (1, 1).
    a, b = np.array(sorted(crossings or [(1, 1)], key=lambda point: point[0] - point[1])).T
    position = a - b
    samples = position[0] + CONTOUR_POSITIONS * np.ptp(position)
    return np.array([[*np.interp(samples, position, a), 1], [*np.interp(samples, position, b), b[-1]]])


@lru_cache(maxsize=4)
def compute_bias_maps(sharpness: float) -> Result:
    """Compute the `contours` table and the readouts on the diagonal, which do not depend on a or b."""
    biases = compute_biases(sharpness, ERROR_GRID, ERROR_GRID)
    readouts = {}
    for name, index in DIAGONAL_INDICES.items():
        label = f"DR’s bias with both errors at {ERROR_GRID[index]:g}"
        readouts[f"dr_at_{name}"] = points(biases["dr"][index, index], label)
    tenth_index = DIAGONAL_INDICES["tenth"]
    readouts["ipw_at_tenth"] = points(
        biases["ipw"][tenth_index, tenth_index], "IPW’s bias with its error at 0.1"
    )

    points_per_contour = len(CONTOUR_POSITIONS) + 1
    level_index, point_index = np.divmod(
        np.arange(len(CONTOUR_LEVELS) * points_per_contour), points_per_contour
    )
    labelled_point_index = 7 - 2 * level_index.clip(max=2)  # staggered, so that labels do not overlap
    table = {
        "level": level_index,
        "bias": CONTOUR_LEVELS[level_index],
        "closing": point_index == points_per_contour - 1,
        "tagged": point_index == labelled_point_index,
    }
    for name, bias in biases.items():
        contours = [trace_contour(bias, level) for level in CONTOUR_LEVELS]
        table[f"a_{name}"], table[f"b_{name}"] = np.hstack(contours)
    return Result({"contours": table}, readouts)


@each
def run_trial(rng: Generator, a: float, b: float, sharpness: float) -> dict[str, Array]:
    """Apply the three estimators to one simulated campaign, with model errors `a` and `b`."""
    data = campaign.draw_campaign(rng, sharpness=sharpness)
    X, d, y = data.X, data.exposed, data.bought
    exposure_term = campaign.compute_exposure_quadratic(data.recency, sharpness)
    baseline_term = campaign.compute_baseline_quadratic(data.recency)
    (e,) = predict_misspecified(X, d, np.ones(len(d)), exposure_term, np.array([a]))
    (mu0,) = predict_misspecified(X, y, 1.0 * ~d, baseline_term, np.array([b]))
    return {
        "ipw": pair(dr.ipw(y, d, e), 100),
        "outcome": np.array([100 * dr.outcome_model(y, d, mu0), np.nan]),
        "dr": pair(dr.att(y, d, e, mu0), 100),
    }


def simulate(a: float, b: float, sharpness: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the exact biases, with the Monte Carlo summary so far."""
    biases = compute_biases(sharpness, np.array([a]), np.array([b]))
    readouts = {
        f"{name}_bias": points(biases[name][0, 0], f"{label}: exact bias")
        for name, label in METHOD_LABELS.items()
    }
    exact_result = compute_bias_maps(sharpness) | Result(readouts=readouts)
    true_att = 100 * campaign.truth(sharpness).att
    for draws in study(run_trial, seed, runs, a, b, sharpness):
        yield exact_result | summarise(draws, true_att, METHOD_LABELS, "campaigns", points)
