"""Weighted least squares on covariates and high-dimensional fixed effects, in memory linear in the rows."""

from collections.abc import Sequence

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.errors import Refusal
from dmlexplainer.learners.elimination import EliminationPreconditioner
from dmlexplainer.learners.groups import encode_groups, is_constant_within_groups
from dmlexplainer.learners.linalg import combine_columns, compute_weighted_gram, dot_columns

DEFAULT_TOLERANCE = 1e-10
"""For the relative residual of the group effects' normal equations."""
ROUNDING_TOLERANCE = 1e-13
"""A residual below this fraction of the group sums of |u| is rounding error, and counts as converged."""
MAX_ITERATIONS = 10_000
JACOBI_ITERATIONS = 500
"""A factorisation costs up to about this many iterations, so groups that converge sooner never get one."""
MIN_RELATIVE_CURVATURE = 1e-14
"""Conjugate gradients break down in a direction with less curvature than this, relative to the residual."""
MIN_RELATIVE_SPREAD = 1e-12
"""A covariate whose norm falls by this factor when it is centred is constant."""
MIN_EIGENVALUE = 1e-10
"""A combination of unit-norm covariates with less variance than this within groups is collinear."""


class ConvergenceError(Refusal):
    """The group effects were not solved to the requested tolerance."""


class FixedEffects:
    """Weighted least squares on Z: an intercept, `covariates`, and an indicator per level of each grouping.

    One grouping has a closed form. Several are solved iteratively, and the constructor, `solve` and
    `compute_residuals` raise `ConvergenceError` unless they reach their tolerance within `max_iterations`.

    Args:
        covariates: Shape (columns, rows). There may be no columns.
        groups: For each grouping, integer ids from 0, with shape (rows,).
        weights: Shape (rows,). Rows of weight zero take no part in the fit, but are predicted.
        max_iterations: The limit for conjugate gradients.

    Attributes:
        groups: The groupings, finest first, without those that a finer one is nested in. If none was given,
            there is one with a single level: the intercept.
        level_weights: For each grouping, each level's total weight.
        basis: An orthonormal basis of the covariates within groups, with shape (rank, rows).
        degrees_of_freedom: The number of coefficients, which is the rank of Z if the groupings are connected.
    """

    def __init__(
        self,
        covariates: Array,
        groups: Sequence[Array] = (),
        weights: Array | None = None,
        *,
        max_iterations: int = MAX_ITERATIONS,
    ) -> None:
        row_count = covariates.shape[1]
        self.max_iterations = max_iterations
        self._preconditioner: EliminationPreconditioner | None = None
        self.weights = np.ones(row_count) if weights is None else weights
        self.groups: list[Array] = []
        for group_ids in sorted([*groups, np.zeros(row_count, np.intp)], key=lambda ids: -ids.max()):
            if not any(is_constant_within_groups(finer_ids, group_ids) for finer_ids in self.groups):
                self.groups.append(group_ids)
        self.level_weights = [np.bincount(group_ids, self.weights) for group_ids in self.groups]
        self.basis = self._orthonormalize_covariates(covariates)
        contrast_count = sum(np.count_nonzero(totals) - 1 for totals in self.level_weights)
        self.degrees_of_freedom = int(1 + contrast_count + len(self.basis))

    def solve(self, weighted_values: Array, tolerance: float = DEFAULT_TOLERANCE) -> Array:
        """Return Z(ZᵀWZ)⁻¹Zᵀu, which for u = Wy is the fit to y.

        Args:
            weighted_values: u, with shape (..., rows), which is also the shape of the result.
            tolerance: A bound on ‖r‖ / ‖b‖, where b holds each level's sum of u, r is the residual of the
                levels' normal equations, and ‖r‖² = Σ r² / (the level's total weight).
        """
        group_fit = self._fit_group_effects(weighted_values, tolerance)
        return group_fit + combine_columns(dot_columns(weighted_values, self.basis), self.basis)

    def compute_residuals(self, values: Array, tolerance: float = DEFAULT_TOLERANCE) -> Array:
        """Return `values` less their weighted least squares fit, both of shape (..., rows)."""
        return np.asarray(values - self.solve(values * self.weights, tolerance))

    def compute_leverage(self, cluster_ids: Array | None = None) -> Array:
        """Return the diagonal of the hat matrix: exact for one grouping, and approximate for several.

        With `cluster_ids`, each row gets the leverage of its cluster. A grouping that is nested in the
        clusters then adds nothing, since it does not affect a cluster's sum of scores.
        """
        leverage = self.weights * np.einsum("ki,ki->i", self.basis, self.basis)
        if cluster_ids is not None and len(self.basis):
            squared_sums = sum(np.bincount(cluster_ids, self.weights * column) ** 2 for column in self.basis)
            cluster_leverage = squared_sums * _invert_weights(np.bincount(cluster_ids, self.weights))
            leverage = np.maximum(leverage, cluster_leverage[cluster_ids])
        for group_ids, totals in zip(self.groups, self.level_weights, strict=True):
            if cluster_ids is None:
                leverage = leverage + self.weights * _invert_weights(totals)[group_ids]
            elif not is_constant_within_groups(group_ids, cluster_ids):
                cell_ids = encode_groups(group_ids, cluster_ids)
                cell_weights = np.bincount(cell_ids, self.weights)[cell_ids]
                leverage = leverage + cell_weights * _invert_weights(totals)[group_ids]
        return np.asarray(leverage * (self.weights > 0))

    def _orthonormalize_covariates(self, covariates: Array) -> Array:
        """Remove the group effects (Frisch and Waugh 1933), drop collinear directions, and orthonormalise."""
        demeaned = np.empty(covariates.shape)
        for covariate, column in zip(covariates, demeaned, strict=True):
            column[:] = covariate - np.average(covariate, weights=self.weights)
            norm = np.sqrt(column**2 @ self.weights)
            column *= 1 / norm if norm > MIN_RELATIVE_SPREAD * np.sqrt(covariate**2 @ self.weights) else 0
            column -= self._fit_group_effects(column * self.weights, DEFAULT_TOLERANCE)
        if not len(covariates):
            return demeaned
        eigenvalues, eigenvectors = np.linalg.eigh(compute_weighted_gram([demeaned], self.weights))
        is_kept = eigenvalues > MIN_EIGENVALUE
        return combine_columns((eigenvectors[:, is_kept] / np.sqrt(eigenvalues[is_kept])).T, demeaned)

    def _fit_group_effects(self, weighted_values: Array, tolerance: float) -> Array:
        """Do what `solve` does, without the covariates."""
        if weighted_values.ndim > 1:
            fits = [self._fit_group_effects(values, tolerance) for values in weighted_values]
            return np.array(fits).reshape(weighted_values.shape)
        if len(self.groups) == 1:
            means = np.bincount(self.groups[0], weighted_values) * _invert_weights(self.level_weights[0])
            return np.asarray(means[self.groups[0]])
        scale = np.abs(weighted_values).max()  # divided out, so that squares neither overflow nor underflow
        if not np.isfinite(scale):
            raise ConvergenceError("The fixed effects cannot be fitted to missing or infinite values.")
        return np.asarray(scale * self._run_conjugate_gradients(weighted_values / (scale or 1), tolerance))

    def _run_conjugate_gradients(self, right_hand_side: Array, tolerance: float) -> Array:
        """Return the group effects' fit, by preconditioned conjugate gradients on the normal equations.

        The preconditioner is the diagonal (Jacobi) at first. If that is slow or breaks down, the iteration
        restarts from its current fit with a sparse factorisation, which later calls reuse.
        """
        inverse_diagonal = _invert_weights(np.concatenate(self.level_weights))
        offsets = np.cumsum([0, *map(len, self.level_weights[:-1])], dtype=np.intp)
        fit, residual = np.zeros(len(right_hand_side)), self._sum_by_level(right_hand_side)
        initial_norm = np.sqrt(inverse_diagonal @ residual**2)
        rounding_norm = np.sqrt(inverse_diagonal @ self._sum_by_level(np.abs(right_hand_side)) ** 2)
        target_norm = np.hypot(tolerance * initial_norm, ROUNDING_TOLERANCE * rounding_norm)
        norm, iteration_count = initial_norm, 0
        direction, previous_product = np.zeros(len(residual)), np.inf
        while not norm <= target_norm and iteration_count < self.max_iterations:  # NaN has not converged
            iteration_count += 1
            preconditioned = (
                self._preconditioner.solve(residual) if self._preconditioner else inverse_diagonal * residual
            )
            product = float(residual @ preconditioned)
            direction = preconditioned + product / previous_product * direction
            step = np.zeros(len(fit))
            for offset, group_ids in zip(offsets, self.groups, strict=True):
                step += direction[offset:][group_ids]
            weighted_step = self.weights * step
            curvature = step @ weighted_step
            has_broken_down = not curvature > MIN_RELATIVE_CURVATURE * product
            if not has_broken_down:
                fit += product / curvature * step
                residual = residual - product / curvature * self._sum_by_level(weighted_step)
                norm, previous_product = np.sqrt(inverse_diagonal @ residual**2), product
            if self._preconditioner is None and (has_broken_down or iteration_count == JACOBI_ITERATIONS):
                level_indices = [offset + ids for offset, ids in zip(offsets, self.groups, strict=True)]
                self._preconditioner = EliminationPreconditioner(
                    level_indices, self.weights, np.concatenate(self.level_weights)
                )
                previous_product = np.inf
            elif has_broken_down:
                break
        if not norm <= target_norm:
            level_counts = " and ".join(f"{np.count_nonzero(totals):,}" for totals in self.level_weights)
            raise ConvergenceError(
                f"The fixed effects of groupings with {level_counts} levels did not converge: the relative "
                f"residual is {norm / initial_norm:.1e} after {iteration_count:,} iterations, and the "
                f"tolerance is {tolerance:g}. Too few rows connect the groupings. Merge rare levels, or "
                "remove one grouping from the controls."
            )
        return fit

    def _sum_by_level(self, values: Array) -> Array:
        return np.concatenate([np.bincount(group_ids, values) for group_ids in self.groups])


def _invert_weights(totals: Array) -> Array:
    """Return 1 / `totals`, with zero for a level of no weight, which then has no effect of its own."""
    return np.asarray(np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0))
