"""A generalised additive model: penalised splines and a few other terms for each feature."""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.linalg import combine_columns
from dmlexplainer.learners.preprocessing import compute_scaled_ranks, standardize_values
from dmlexplainer.learners.splines import SPLINE_LIMIT, build_roughness_matrix, evaluate_b_splines
from dmlexplainer.learners.stacking.block_ridge import BlockRidgeFit
from dmlexplainer.learners.stacking.target import NuisanceTarget

OUTLIER_Z = 4.5
"""z-scores are clipped to this, and a feature with a value beyond it also gets a logarithmic term."""
LOG_SCALE_QUANTILE = 0.05
"""The logarithmic term is asinh(x / scale), where the scale is this quantile of the non-zero |x|."""
POINT_MASS_SHARE = 0.1
"""A value that more than this share of the rows have, such as zero earnings, gets an indicator."""
MIN_SPLINE_COLUMNS = 3
"""A feature with a smaller budget of columns gets only its square."""
OBSERVATIONS_PER_COLUMN = 3


def _compute_roughness_eigenbasis() -> Array:
    """Return eight combinations of the nine B-splines: the line, and then increasingly rough curves.

    The curves are scaled so that ‖β‖² is their roughness, which makes a ridge penalty a roughness penalty.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(build_roughness_matrix())
    curves = eigenvectors[:, 2:] * np.sign(eigenvectors[0, 2:]) / np.sqrt(eigenvalues[2:])
    return np.vstack([np.linspace(-2, 2, len(eigenvalues)), curves.T])


_ROUGHNESS_EIGENBASIS = _compute_roughness_eigenbasis()


def fit_additive_splines(target: NuisanceTarget, features: Array) -> BlockRidgeFit:
    """Fit the non-linear terms of each of `features`, of shape (features, rows).

    The terms are residualised on the target's baseline, to fit only what that left. This couples the folds,
    so that as many columns as observations would fit even held-out rows exactly. The columns are therefore
    limited to a third of the observations that the baseline leaves.
    """
    fixed_effects, independent_count = target.fixed_effects, target.independent_count
    available_count = max(independent_count - fixed_effects.degrees_of_freedom, independent_count // 4)
    max_columns = available_count // OBSERVATIONS_PER_COLUMN
    nonbinary_features = [x for x in features if ((x > x.min()) & (x < x.max())).any()][:max_columns]
    blocks = [
        fixed_effects.compute_residuals(block)
        for x in nonbinary_features
        for block in _generate_blocks(x, max_columns // len(nonbinary_features))
    ]
    if target.is_binary:  # on the logit scale, a curve changes the best intercept and linear terms
        blocks += [np.ones((1, len(target.y))), *(standardize_values(x)[None] for x in features)]
    return BlockRidgeFit(target, blocks)


def build_spline_basis(x: Array) -> Array:
    """Return splines of `x`, with shape (8, rows), on knots halfway between even spacing and quantiles."""
    position = standardize_values(compute_scaled_ranks(x)) + standardize_values(x).clip(-OUTLIER_Z, OUTLIER_Z)
    scaled_position = 2 * SPLINE_LIMIT * (position - position.min()) / np.ptp(position) - SPLINE_LIMIT
    return combine_columns(_ROUGHNESS_EIGENBASIS, evaluate_b_splines(scaled_position))


def _generate_blocks(x: Array, max_columns: int) -> Iterator[Array]:
    """Yield the non-linear terms of `x` as blocks of shape (columns, rows), about `max_columns` in all."""
    z = standardize_values(x)
    yield z.clip(-OUTLIER_Z, OUTLIER_Z)[None] ** 2  # unlike splines, a square extrapolates its curvature
    if max_columns < MIN_SPLINE_COLUMNS:
        return
    yield build_spline_basis(x)[: max_columns - 1]
    values, counts = np.unique(x, return_counts=True)
    if np.abs(z).max() > OUTLIER_Z:
        deviation = x - (0 if values[0] >= 0 else np.median(x))
        scale = np.quantile(np.abs(deviation[deviation != 0]), LOG_SCALE_QUANTILE)
        yield standardize_values(np.arcsinh(deviation / scale))[None]
    if len(values) > len(_ROUGHNESS_EIGENBASIS) and counts.max() > POINT_MASS_SHARE * len(x):
        yield 1.0 * (x == values[counts.argmax()])[None]
