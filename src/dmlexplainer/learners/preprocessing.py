"""Rescaling of one feature, of shape (rows,)."""

import numpy as np

from dmlexplainer.arrays import Array


def compute_scaled_ranks(x: Array) -> Array:
    """Return the ranks of `x`, scaled to lie between −1 and 1. Tied values share their average rank."""
    _, value_indices, counts = np.unique(x, return_inverse=True, return_counts=True)
    return np.asarray((2 * counts.cumsum() - counts)[value_indices] / len(x) - 1)


def standardize_values(x: Array) -> Array:
    """Return the z-scores of `x`, which are zero if it is constant."""
    return np.asarray((x - x.mean()) / (x.std() or 1))
