"""Change-point detection: step functions for thresholds, such as a pension age, that splines cannot fit.

A spline through a step leaves saw-tooth residuals, which jump by the step's whole height at its exact
threshold. Trees locate a threshold only to the nearest bin, and reach its height slowly.
"""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.linalg import TINY
from dmlexplainer.learners.stacking.block_ridge import BlockRidgeFit

MAX_STEPS = 12
SEARCH_ROUNDS = 3
"""Each round adds at most one step per feature, and refits."""
WINDOW_DIVISORS = 40, 20, 10
"""Residuals are compared between two adjacent windows that each hold 1/40 of the rows, and so on."""
MIN_WINDOW_ROWS = 8
MIN_EDGE_ROWS = 4
"""A threshold needs this many rows on each side."""
MIN_WINDOW_WEIGHT = 1e-9
CHI2_THRESHOLD = 17
"""Noise alone reaches this in about one feature in fifty."""


def add_steps(fit: BlockRidgeFit, features: Array) -> tuple[BlockRidgeFit, Array]:
    """Add an indicator for each jump in the residuals of `fit` along `features`, of shape (features, rows).

    Returns:
        The extended fit, which is `fit` itself if there is no jump, and the indicators as (steps, rows).
    """
    target = fit.target
    train_rows = np.flatnonzero(target.train_weights > 0)
    orders = [train_rows[np.argsort(x[train_rows], kind="stable")] for x in features]
    candidates = [
        (x, order)
        for x, order in zip(features, orders, strict=True)
        if np.count_nonzero(np.diff(x[order])) > 1
    ]
    steps: list[Array] = []
    for _ in range(SEARCH_ROUNDS):
        gradient, hessian = target.compute_gradient_hessian(fit.scores)
        jumps = [
            (*_find_largest_jump(x[order], gradient[order], hessian[order]), x) for x, order in candidates
        ]
        jumps.sort(key=lambda jump: -jump[0])
        min_chi2 = CHI2_THRESHOLD * target.design_effect
        detected = [1.0 * (x > threshold) for chi2, threshold, x in jumps if chi2 > min_chi2]
        new_steps = [step for step in detected if not any((step == known).all() for known in steps)]
        new_steps = new_steps[: MAX_STEPS - len(steps)]
        if not new_steps:
            break
        steps += new_steps
        blocks = [target.fixed_effects.compute_residuals(step[None]) for step in new_steps]
        fit = BlockRidgeFit(target, blocks, warm_start=fit)
    return fit, np.array(steps).reshape(-1, len(target.y))


def _find_largest_jump(x: Array, gradient: Array, hessian: Array) -> tuple[float, float]:
    """Return the largest χ² for a difference in mean residual across a threshold, and that threshold.

    All three arrays have shape (rows,), and are sorted by `x`.
    """
    sums, squares, weights = (np.concatenate([[0], v.cumsum()]) for v in (gradient, gradient**2, hessian))
    pooled_variance = squares[-1] / weights[-1]
    cuts = 1 + np.flatnonzero(np.diff(x))
    cuts = cuts[(cuts >= MIN_EDGE_ROWS) & (cuts <= len(x) - MIN_EDGE_ROWS)]
    best_chi2, best_threshold = 0.0, 0.0
    for divisor in WINDOW_DIVISORS:
        width = max(len(x) // divisor, MIN_WINDOW_ROWS)
        starts, ends = (cuts - width).clip(min=0), (cuts + width).clip(max=len(x))
        left_weight = weights[cuts] - weights[starts] + MIN_WINDOW_WEIGHT
        right_weight = weights[ends] - weights[cuts] + MIN_WINDOW_WEIGHT
        jump = (sums[ends] - sums[cuts]) / right_weight - (sums[cuts] - sums[starts]) / left_weight
        # Each side's own variance, so that an outlier is no step, but never less than the pooled variance.
        local_variance = (squares[ends] - squares[cuts]) / right_weight**2
        local_variance += (squares[cuts] - squares[starts]) / left_weight**2
        variance = np.maximum(local_variance, pooled_variance * (1 / right_weight + 1 / left_weight))
        chi2 = jump**2 / (variance + TINY)
        if len(cuts) and chi2.max() > best_chi2:
            cut = cuts[chi2.argmax()]
            best_chi2, best_threshold = float(chi2.max()), float(x[cut - 1] + x[cut]) / 2
    return best_chi2, best_threshold
