"""Ridge regression with one penalty per block of columns, tuned by evidence maximisation (MacKay 1992)."""

from collections.abc import Sequence

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.linalg import TINY, combine_columns, compute_weighted_gram, dot_columns
from dmlexplainer.learners.newton import run_newton
from dmlexplainer.learners.stacking.target import NuisanceTarget

MIN_BLOCK_DEGREES_OF_FREEDOM = 0.1
"""A block that is left with fewer effective degrees of freedom than this is dropped."""
PENALTY_ITERATIONS = 10
MIN_PENALTY, MAX_PENALTY = 1e-6, 1e12
MAX_LOGISTIC_ITERATIONS = 8
DEVIANCE_TOLERANCE = 4
"""The first steps of a logistic fit find the penalties, so within a standard error or two is enough."""
FALLBACK_STEP_SIZE = 1 / 256
"""Used if the line search fails."""
MIN_RELATIVE_LOSS = 1e-9
MAX_DEGREES_OF_FREEDOM_RATIO = 10
"""With `MIN_RELATIVE_LOSS`, keeps the noise estimate positive and finite if the fit is almost exact."""


class BlockRidgeFit:
    """A fit to all of the target's training rows, from which each fold's fit is one Newton step away.

    Args:
        target: Gives the loss, and the offset to which the fit is added.
        blocks: Each has shape (columns, rows).
        warm_start: An earlier fit, whose blocks, coefficients and penalties are extended.

    Attributes:
        blocks: The blocks that were not dropped.
        beta: Their coefficients, concatenated.
        penalty: Each coefficient's ridge penalty.
        scores: The target's offset plus Xβ, with shape (rows,).
    """

    blocks: list[Array]
    beta: Array
    penalty: Array
    scores: Array

    def __init__(
        self, target: NuisanceTarget, blocks: Sequence[Array], warm_start: "BlockRidgeFit | None" = None
    ) -> None:
        new_column_count = sum(map(len, blocks))
        self.target = target
        self.blocks = [*(warm_start.blocks if warm_start else []), *blocks]
        self.beta = np.append(warm_start.beta if warm_start else [], np.zeros(new_column_count))
        self.penalty = np.append(warm_start.penalty if warm_start else [], np.ones(new_column_count))
        self.scores = warm_start.scores if warm_start else target.offset
        run_newton(self._take_step, MAX_LOGISTIC_ITERATIONS if target.is_binary else 1, DEVIANCE_TOLERANCE)

    def compute_fold_scores(self, folds: Array) -> Array:
        """Return the scores of the fit that leaves out each fold, with shape (folds, rows).

        They are exact for least squares, and one Newton step from this fit for a binary target.
        """
        fold_masks = folds == np.arange(folds.max() + 1)[:, None]
        if not self.blocks:
            return np.tile(self.scores, (len(fold_masks), 1))
        gradient, hessian = self.target.compute_gradient_hessian(self.scores)
        fold_grams = [compute_weighted_gram(self.blocks, hessian * mask) for mask in fold_masks]
        penalized_gram = sum(fold_grams) + np.diag(self.penalty)
        train_gradients = self._compute_moments(gradient * ~fold_masks)
        steps = [
            np.linalg.solve(penalized_gram - fold_gram, train_gradient - self.penalty * self.beta)
            for fold_gram, train_gradient in zip(fold_grams, train_gradients, strict=True)
        ]
        return np.asarray(self.scores + self._combine_blocks(np.array(steps)))

    def _take_step(self) -> float:
        """Retune the penalties, take one Newton step, and return the absolute change in the loss."""
        if not self.blocks:
            return 0.0
        target, block_ids = self.target, self._get_block_ids()
        row_gradient, hessian = target.compute_gradient_hessian(self.scores)
        gram, gradient = compute_weighted_gram(self.blocks, hessian), self._compute_moments(row_gradient)
        initial_loss = target.compute_loss(self.scores)
        moments = gradient + gram @ self.beta
        kept = self._tune_penalties(gram, gradient, moments, initial_loss)

        beta = np.zeros(len(block_ids))
        beta[kept] = np.linalg.solve(gram[np.ix_(kept, kept)] + np.diag(self.penalty[kept]), moments[kept])
        step = beta - self.beta
        size = target.find_step_size(self.scores, self._combine_blocks(step)) or FALLBACK_STEP_SIZE
        self.beta, self.penalty = (self.beta + size * step)[kept], self.penalty[kept]
        self.blocks = [self.blocks[block_id] for block_id in np.unique(block_ids[kept])]
        self.scores = target.offset + self._combine_blocks(self.beta)
        return abs(initial_loss - target.compute_loss(self.scores))

    def _tune_penalties(self, gram: Array, gradient: Array, moments: Array, loss: float) -> Array:
        """Iterate penalty = noise variance × the block's degrees of freedom / ‖the block's β‖².

        Args:
            gram: XᵀWX.
            gradient: Xᵀ(y − mean), at the current coefficients.
            moments: The right-hand side of the normal equations.
            loss: The loss at the current coefficients.

        Returns:
            The indices of the columns whose blocks are kept.
        """
        block_ids = self._get_block_ids()
        kept: Array = np.arange(len(block_ids))
        for _ in range(PENALTY_ITERATIONS):
            inverse = np.linalg.inv(gram[np.ix_(kept, kept)] + np.diag(self.penalty[kept]))
            beta = np.zeros(len(block_ids))
            beta[kept] = inverse @ moments[kept]
            column_dof = 1 - self.penalty[kept] * np.diag(inverse)
            block_dof = np.bincount(block_ids[kept], column_dof, len(self.blocks))
            step = beta - self.beta
            new_loss = max(loss - step @ (2 * gradient - gram @ step), MIN_RELATIVE_LOSS * loss)
            noise_variance = self._estimate_noise_variance(new_loss, block_dof.sum())
            squared_norms = np.bincount(block_ids, beta * beta) + TINY
            block_penalties = noise_variance * block_dof.clip(min=0) / squared_norms
            self.penalty = np.clip(block_penalties, MIN_PENALTY, MAX_PENALTY)[block_ids]
            kept = np.flatnonzero(block_dof[block_ids] > MIN_BLOCK_DEGREES_OF_FREEDOM)
        return kept

    def _estimate_noise_variance(self, loss: float, model_dof: float) -> float:
        """Return the dispersion times the design effect, for a fit with `model_dof` degrees of freedom."""
        target = self.target
        if target.is_binary:
            return target.design_effect
        available_dof = target.residual_degrees_of_freedom
        residual_dof = max(
            available_dof - target.design_effect * model_dof, available_dof / MAX_DEGREES_OF_FREEDOM_RATIO
        )
        return target.design_effect * (loss / residual_dof)

    def _get_block_ids(self) -> Array:
        """Return the index of each column's block."""
        return np.repeat(np.arange(len(self.blocks)), [len(block) for block in self.blocks])

    def _compute_moments(self, values: Array) -> Array:
        """Return Xᵀv, for `values` of shape (..., rows)."""
        return np.concatenate([dot_columns(values, block) for block in self.blocks], axis=-1)

    def _combine_blocks(self, beta: Array) -> Array:
        """Return Xβ, for `beta` of shape (..., columns)."""
        total, block_ids = np.zeros((*beta.shape[:-1], len(self.scores))), self._get_block_ids()
        for block_id, block in enumerate(self.blocks):
            total += combine_columns(beta[..., block_ids == block_id], block)
        return total
