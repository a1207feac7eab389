"""The target of a nuisance model: its values, its loss, and its parametric baseline."""

from collections.abc import Sequence

import numpy as np

from dmlexplainer.arrays import Array, logit, sigmoid
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.linalg import TINY, combine_columns, compute_weighted_gram, dot_columns
from dmlexplainer.learners.newton import compute_logistic_losses, run_newton, search_step_size
from dmlexplainer.learners.stacking.nnls import solve_nnls

MAX_LOGISTIC_ITERATIONS = 25
DEVIANCE_TOLERANCE = 0.05
"""A logistic fit stops when a step gains less than this much deviance, where 1 is a standard error."""
LINE_SEARCH_TRIALS = 8
MIN_LOGISTIC_HESSIAN = 1e-10
MIN_NOISE_VARIANCE = 1e-100


class NuisanceTarget:
    """A variable to predict, with linear covariates and fixed effects already fitted to it.

    Predictions are scores: logits if `is_binary`, and otherwise in the units of `y`. Learners predict what is
    to be added to `offset`.

    Args:
        y: Shape (rows,).
        covariates: The baseline's linear terms, with shape (columns, rows).
        groups: The baseline's fixed effects: for each grouping, ids with shape (rows,).
        train: A mask of the rows to fit. The default is all. Every row is predicted.
        is_binary: Whether `y` is 0 or 1, and the loss is the logistic deviance in place of squared error.
        cluster_ids: Each row's cluster, if clusters and not rows are the independent observations.

    Attributes:
        observed_y: `y` as it was given.
        y: The values that are fitted. A binary target's are shrunk slightly towards their mean.
        train_weights: `train`, as 0.0 and 1.0.
        offset: The baseline's scores.
        fixed_effects: The least squares problem of the baseline, weighted by the Hessian at `offset`.
        independent_count: The number of independent observations among the training rows.
        design_effect: How many rows are as informative as one independent row (Kish 1965). At least 1.
        noise_variance: The expected decrease in the loss from one irrelevant coefficient.
    """

    def __init__(
        self,
        y: Array,
        covariates: Array,
        groups: Sequence[Array] = (),
        train: Array | None = None,
        is_binary: bool = False,
        cluster_ids: Array | None = None,
    ) -> None:
        self.covariates, self.groups, self.is_binary = covariates, groups, is_binary
        self.train_weights = np.ones(len(y)) if train is None else 1.0 * train
        self.observed_y = self.y = y
        self.fixed_effects = FixedEffects(covariates, groups, self.train_weights)
        sizes = self.train_weights if cluster_ids is None else np.bincount(cluster_ids, self.train_weights)
        self.independent_count = int(np.count_nonzero(sizes))

        mean = np.average(y, weights=self.train_weights)
        if is_binary:
            # Half an average pseudo-observation per coefficient keeps logits finite (Clogg and others 1991).
            prior_weight = self.fixed_effects.degrees_of_freedom / (2 * self.independent_count)
            self.y = (y + prior_weight * mean) / (1 + prior_weight)
        self.offset = np.full(len(y), logit(mean) if is_binary else mean)
        self.offset, _ = self.fit_stacking_weights(np.empty((0, len(y))))  # with no learners: the baseline
        self.fixed_effects = self._reweight_fixed_effects(self.offset)

        self.design_effect = 1.0 if cluster_ids is None else self._estimate_design_effect(cluster_ids)
        self.noise_variance = self.design_effect * self._estimate_dispersion()

    @property
    def residual_degrees_of_freedom(self) -> float:
        """The number of training rows less the baseline's coefficients, and at least 1."""
        return float(max(self.train_weights.sum() - self.fixed_effects.degrees_of_freedom, 1))

    def compute_mean(self, scores: Array) -> Array:
        """Apply the inverse link: convert `scores` to E[y | X]."""
        return sigmoid(scores) if self.is_binary else scores

    def compute_gradient_hessian(self, scores: Array) -> tuple[Array, Array]:
        """Return each training row's y − mean = −½·∂loss/∂score, and ½·∂²loss/∂score². Other rows get 0."""
        mean = self.compute_mean(scores)
        gradient = self.train_weights * (self.y - mean)
        if not self.is_binary:
            return gradient, self.train_weights
        return gradient, self.train_weights * (mean * (1 - mean) + MIN_LOGISTIC_HESSIAN)

    def compute_loss(self, scores: Array) -> float:
        """Return the deviance, or the sum of squared errors, on the training rows."""
        losses = 2 * compute_logistic_losses(self.y, scores) if self.is_binary else (self.y - scores) ** 2
        return float(losses @ self.train_weights)

    def compute_r_squared(self, scores: Array) -> float:
        """Return R² on the training rows, or 0 if the target is constant."""
        y, weights = self.observed_y, self.train_weights
        residual_sum = (y - self.compute_mean(scores)) ** 2 @ weights
        total_sum = (y - np.average(y, weights=weights)) ** 2 @ weights
        return float(1 - residual_sum / total_sum) if total_sum else 0.0

    def find_step_size(self, scores: Array, step: Array) -> float:
        """Return the first of 1, ½, ¼, … at which adding `step` to `scores` does not raise the loss, or 0."""
        return search_step_size(lambda size: self.compute_loss(scores + size * step), LINE_SEARCH_TRIALS)

    def fit_stacking_weights(self, predictions: Array) -> tuple[Array, Array]:
        """Minimise the loss over the baseline's coefficients and non-negative weights on `predictions`.

        This is short-stacking: Ahrens, Hansen, Schaffer and Wiemann (2024), arXiv 2401.01645.

        Args:
            predictions: What each learner adds to `offset`, with shape (learners, rows).

        Returns:
            The scores, with shape (rows,), and the weights, with shape (learners,).
        """
        scores, weights = self.offset, np.zeros(len(predictions))

        def take_step() -> float:
            nonlocal scores, weights
            fixed_effects = self._reweight_fixed_effects(scores)
            gradient, hessian = self.compute_gradient_hessian(scores)
            residualized = fixed_effects.compute_residuals(predictions)
            gram = compute_weighted_gram([residualized], hessian)
            weight_step = solve_nnls(gram, dot_columns(gradient, residualized) + gram @ weights) - weights
            score_step = fixed_effects.solve(gradient) + combine_columns(weight_step, residualized)
            size = self.find_step_size(scores, score_step)
            scores, weights = scores + size * score_step, weights + size * weight_step
            return float(size * (score_step @ gradient))

        run_newton(take_step, MAX_LOGISTIC_ITERATIONS if self.is_binary else 1, DEVIANCE_TOLERANCE)
        return scores, weights

    def _reweight_fixed_effects(self, scores: Array) -> FixedEffects:
        """Return the baseline's least squares problem, weighted by the Hessian at `scores`."""
        if not self.is_binary:
            return self.fixed_effects
        _, hessian = self.compute_gradient_hessian(scores)
        return FixedEffects(self.covariates, self.groups, hessian)

    def _estimate_design_effect(self, cluster_ids: Array) -> float:
        gradient, _ = self.compute_gradient_hessian(self.offset)
        cluster_variance = (np.bincount(cluster_ids, gradient) ** 2).sum()
        return max(1.0, float(cluster_variance / (gradient @ gradient + TINY)))

    def _estimate_dispersion(self) -> float:
        if self.is_binary:
            return 1.0
        return max(self.compute_loss(self.offset) / self.residual_degrees_of_freedom, MIN_NOISE_VARIANCE)
