"""Newton's method for a batch of penalised logistic regressions on one design, and warm starts for it.

Gradients are those of the penalised log-likelihood, so a step is +Hessian⁻¹·gradient. The Newton decrement,
step·gradient, is the squared length of a step in standard errors.
"""

import math
from collections.abc import Sequence

import numpy as np

from dmlexplainer.arrays import Array, logit, sigmoid
from dmlexplainer.learners.design import DesignMatrix
from dmlexplainer.learners.folds import ALL_ROWS, Rows
from dmlexplainer.learners.linalg import solve_symmetric_systems
from dmlexplainer.learners.newton import compute_logistic_losses, run_newton, search_step_size

MAX_ITERATIONS = 100
LINE_SEARCH_TRIALS = 30
OVERSHOOT_SLOPE = -0.25
"""A step gets a line search only if the log-likelihood's slope along it ends below this. The loss is convex,
so a step that ends still descending has lowered it, and so has a short step."""
HESSIAN_REUSE_DECREMENT = 0.02
"""After a step this short the Hessian has hardly changed, so it serves for one more step."""
JITTER = 1e-12
"""A ridge on the Hessian, which keeps a step defined if columns are collinear or y is constant."""


def fit_logistic_models(
    design: DesignMatrix,
    y: Array,
    weights: Array,
    start: Array | None = None,
    offset: Array | None = None,
    tolerance: float = 1e-6,
) -> Array:
    """Minimise −Σ weight·log-likelihood + ½βᵀPβ, once for each row of `weights`.

    Args:
        design: The columns, with shape (p, rows), and the penalty P.
        y: Targets from 0 to 1, with shape (rows,).
        weights: Shape (models, rows).
        start: Initial coefficients, with shape (models, p). The default is zero.
        offset: A fixed term of the logit, with shape (models, rows).
        tolerance: The squared distance from the optimum, in standard errors, at which to stop.

    Returns:
        The coefficients, with shape (models, p).
    """
    solver = _BatchSolver(design, y, weights, start, offset, tolerance)
    run_newton(solver.take_step, MAX_ITERATIONS, tolerance)
    return solver.coefficients


class _BatchSolver:
    """The state of `fit_logistic_models`.

    `coefficients` has a row for every model. The other arrays have a row for each model that has not
    converged, and `active` holds those models' indices. `scores` is broadcast while the models' are equal.
    """

    def __init__(
        self,
        design: DesignMatrix,
        y: Array,
        weights: Array,
        start: Array | None,
        offset: Array | None,
        tolerance: float,
    ) -> None:
        self.design, self.y, self.weights, self.tolerance = design, y, weights, tolerance
        self.jittered_penalty = _add_jitter(design.penalty)
        self.coefficients = np.zeros((len(weights), len(design.penalty))) if start is None else start.copy()
        scores = np.zeros((1, 1)) if start is None else design.compute_scores(start)
        self.scores = self.previous_scores = scores if offset is None else scores + offset
        self.active: Array = np.arange(len(weights))
        self.beta, self.step = self.coefficients.copy(), 0 * self.coefficients
        self.decrement: Array = np.zeros(len(weights))
        self.can_reuse_hessian = False

    def take_step(self) -> float:
        """Advance every active model, and return the largest decrement that is expected of the next step."""
        design = self.design
        probability = sigmoid(self.scores)
        gradient = design.compute_moments(self.weights * (self.y - probability)) - self.beta @ design.penalty
        (overshot_models,) = (np.vecdot(self.step, gradient) < OVERSHOOT_SLOPE).nonzero()
        if len(overshot_models):
            for model in overshot_models:
                self._shorten_last_step(model)
            self.step = 0 * self.step
            return math.inf

        if not self.can_reuse_hessian:
            variances = self.weights * (probability - probability * probability)
            self.hessian = design.compute_hessians((ALL_ROWS, v) for v in variances) + self.jittered_penalty
        self.step = solve_symmetric_systems(self.hessian, gradient)
        self.coefficients[self.active] = self.beta = self.beta + self.step
        previous_decrement, self.decrement = self.decrement, np.vecdot(self.step, gradient)
        self.can_reuse_hessian = not self.can_reuse_hessian and self.decrement.max() < HESSIAN_REUSE_DECREMENT

        # Steps shrink at least as fast as they just did.
        next_decrement = self.decrement * np.minimum(1, self.decrement / (previous_decrement + 1e-30))
        is_active = next_decrement > self.tolerance
        if not is_active.any():
            return 0.0
        if not is_active.all():
            self._keep_models(is_active)
        self.previous_scores, self.scores = self.scores, self.scores + design.compute_scores(self.step)
        return float(next_decrement[is_active].max())

    def _shorten_last_step(self, model: int) -> None:
        """Replace the last step of the active model at index `model` by the result of a line search."""
        start_scores = np.broadcast_to(self.previous_scores, self.scores.shape)[model]
        score_step, step = self.scores[model] - start_scores, self.step[model]
        start_beta = self.beta[model] - step

        def compute_loss(size: float) -> float:
            losses = compute_logistic_losses(self.y, start_scores + size * score_step)
            beta = start_beta + size * step
            return float(self.weights[model] @ losses + beta @ self.design.penalty @ beta / 2)

        size = search_step_size(compute_loss, LINE_SEARCH_TRIALS) or 0.5**LINE_SEARCH_TRIALS
        self.beta[model] -= (1 - size) * step
        self.scores[model] -= (1 - size) * score_step

    def _keep_models(self, mask: Array) -> None:
        self.scores = np.broadcast_to(self.scores, self.weights.shape)[mask]
        self.active, self.weights = self.active[mask], self.weights[mask]
        self.beta, self.step = self.beta[mask], self.step[mask]
        self.decrement, self.hessian = self.decrement[mask], self.hessian[mask]


def approximate_coefficients(design: DesignMatrix, y: Array) -> Array:
    """Return coefficients near the optimum, with shape (p,).

    They come from two rounds of iteratively reweighted least squares on aggregated rows. The first starts
    from each aggregate's own log odds, shrunk towards the overall rate.
    """
    aggregated, successes, counts = design.aggregate_rows(y)

    def solve_weighted_least_squares(scores: Array, probability: Array) -> Array:
        expected_successes = counts * probability
        variance = expected_successes - expected_successes * probability
        hessian = aggregated.compute_hessians([(ALL_ROWS, variance)])[0] + _add_jitter(design.penalty)
        moments = aggregated.compute_moments(variance * scores + successes - expected_successes)
        return solve_symmetric_systems(hessian, moments)

    overall_rate = (y.sum() + 0.5) / (len(y) + 1)
    shrunk_rate = (successes + overall_rate) / (counts + 1)
    scores = aggregated.compute_scores(solve_weighted_least_squares(logit(shrunk_rate), shrunk_rate))
    return solve_weighted_least_squares(scores, sigmoid(scores))


def approximate_fold_coefficients(
    design: DesignMatrix, y: Array, beta: Array, fold_rows: Sequence[Rows]
) -> Array:
    """Take one Newton step from `beta` with each fold left out, and return shape (folds, p).

    Each step's gradient and Hessian are the total less that fold's, so the rows are read once.
    """
    probability = sigmoid(design.compute_scores(beta))
    residual, variance = y - probability, probability - probability * probability
    fold_gradients = np.array([design.compute_moments(residual, rows) for rows in fold_rows])
    fold_hessians = design.compute_hessians((rows, variance[rows]) for rows in fold_rows)
    gradients = fold_gradients.sum(axis=0) - beta @ design.penalty - fold_gradients
    hessians = fold_hessians.sum(axis=0) + _add_jitter(design.penalty) - fold_hessians
    return np.asarray(beta + solve_symmetric_systems(hessians, gradients))


def _add_jitter(penalty: Array) -> Array:
    jittered = penalty.copy()
    jittered.flat[:: len(penalty) + 1] += JITTER
    return jittered
