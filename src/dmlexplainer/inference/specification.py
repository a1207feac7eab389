"""Specification tests, which decide what enters a model as a fixed effect or a linear covariate."""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.partially_linear import residual_slope, subtract_mean
from dmlexplainer.inference.variance import compute_cluster_robust_se
from dmlexplainer.learners.fixed_effects import FixedEffects

MIN_ORDINAL_AUTOCORRELATION = 0.5
MIN_RESIDUAL_VARIANCE_SHARE = 1e-4
HAUSMAN_Z_THRESHOLD = 2.5
COLLINEARITY_TOLERANCE = 1e-9
"""A covariate with less than this share of its variance left is collinear with those already selected."""
_MIN_VARIANCE = 1e-100


def run_group_effects_test(residual: Array, group_ids: Array, used_degrees_of_freedom: int) -> float:
    """Return the z statistic of a heteroskedasticity-robust F-test that the groups have no effects.

    Q = Σ(Σr)²/n over the groups of n > 1 rows. Its null mean is ΣΣr²/n, less the share of the degrees of
    freedom already used. Its variance under random signs fixes a scaled χ² (Satterthwaite 1946), which the
    cube root makes normal (Wilson and Hilferty 1931). The result is 0 if nothing can be tested.

    Args:
        residual: r, from the model without the groups, with shape (rows,).
        group_ids: Shape (rows,).
        used_degrees_of_freedom: The number of that model's coefficients that the groups would absorb.
    """
    has_several_rows = np.bincount(group_ids) > 1
    sizes, sums, squares, fourth_powers = (
        np.bincount(group_ids, v)[has_several_rows] for v in (None, residual, residual**2, (residual**2) ** 2)
    )
    null_mean = (squares / sizes).sum()
    null_variance = 2 * ((squares**2 - fourth_powers) / sizes**2).sum()
    if len(sizes) <= used_degrees_of_freedom or null_variance <= 0:
        return 0.0
    free_share = 1 - used_degrees_of_freedom / len(sizes)
    ratio = (sums**2 / sizes).sum() / (free_share * null_mean)
    cube_root_variance = null_variance / (9 * free_share * null_mean**2)
    return float((np.cbrt(ratio) - 1 + cube_root_variance) / np.sqrt(cube_root_variance))


def has_ordinal_effect(group_ids: Array, targets: Array) -> bool:
    """Return whether consecutive groups have similar means, as ages do and arbitrary region codes do not.

    The statistic is the lag-1 autocorrelation of the group means, net of their sampling noise.

    Args:
        group_ids: Shape (rows,), numbered in the order of the values that they encode.
        targets: Shape (targets, rows). They are standardised and pooled.
    """
    sizes = np.bincount(group_ids)
    pair_weights = np.minimum(sizes[1:], sizes[:-1])
    autocovariance, variance = 0.0, 0.0
    for target in subtract_mean(targets) / targets.std(axis=1, keepdims=True):
        means = np.bincount(group_ids, target) / sizes
        within_variance = ((target - means[group_ids]) ** 2).sum() / (len(group_ids) - len(sizes))
        squared_effects = means**2 - within_variance / sizes
        autocovariance += float(pair_weights @ (means[1:] * means[:-1]))
        variance += float(pair_weights @ (squared_effects[1:] + squared_effects[:-1])) / 2
    return bool(autocovariance > MIN_ORDINAL_AUTOCORRELATION * variance)


def select_covariates(covariates: Array, targets: Array, max_count: int) -> Array:
    """Return a mask of all `covariates` if at most `max_count`, and otherwise of those that predict a target.

    Forward selection, in the spirit of the double selection of Belloni, Chernozhukov and Hansen (2014). It
    stops at `max_count`, or when no χ² reaches 2 + log(columns).

    Args:
        covariates: Shape (columns, rows).
        targets: Shape (targets, rows).
        max_count: The largest number of covariates to keep.
    """
    column_count = len(covariates)
    is_selected = np.full(column_count, column_count <= max_count)
    covariates, targets = subtract_mean(covariates), subtract_mean(targets)
    min_squared_norms = COLLINEARITY_TOLERANCE * (covariates**2).sum(axis=1)
    while is_selected.sum() < min(max_count, column_count):
        squared_norms = (covariates**2).sum(axis=1)
        variances = np.outer(targets.var(axis=1) + _MIN_VARIANCE, squared_norms + _MIN_VARIANCE)
        chi2 = (targets @ covariates.T) ** 2 / variances * (squared_norms > min_squared_norms)
        if chi2.max() < 2 + np.log(column_count):
            break
        best = chi2.max(axis=0).argmax()
        is_selected[best] = True
        direction = covariates[best] / np.sqrt(squared_norms[best])
        covariates, targets = (v - np.outer(v @ direction, direction) for v in (covariates, targets))
    return is_selected


def has_residual_variation(fixed_effects: FixedEffects, d: Array) -> bool:
    """Return whether `fixed_effects` leaves enough of the variance of `d` to estimate an effect."""
    return bool(fixed_effects.compute_residuals(d).var() > MIN_RESIDUAL_VARIANCE_SHARE * d.var())


def run_hausman_test(
    restricted: FixedEffects, full: FixedEffects, d: Array, y: Array, cluster_ids: Array
) -> bool:
    """Return whether the slope of `y` on `d` differs significantly between two sets of controls.

    This is the test of Hausman (1978), with a cluster-robust se of the difference. The result is false if
    `full` leaves no variation in `d`.
    """
    if not has_residual_variation(full, d):
        return False
    first, second = (
        residual_slope(*model.compute_residuals(np.array([d, y]))) for model in (restricted, full)
    )
    assert first.influence is not None and second.influence is not None
    se = compute_cluster_robust_se(first.influence - second.influence, cluster_ids).se
    return bool(abs(first.value - second.value) > HAUSMAN_Z_THRESHOLD * se)
