"""Non-negative least squares for a few coefficients, by trying every active set."""

from itertools import combinations

import numpy as np

from dmlexplainer.arrays import Array

MIN_RELATIVE_VARIANCE = 1e-12
"""A column whose squared norm is below this fraction of the largest is zero."""
RELATIVE_RIDGE = 1e-6
"""Shares the weight between two columns that are equal."""


def solve_nnls(gram: Array, moments: Array) -> Array:
    """Return the β ≥ 0 that minimises ‖y − Xβ‖², given `gram` = XᵀX and `moments` = Xᵀy, in O(2ᵖ) solves."""
    best = np.zeros(len(moments))
    squared_norms = np.diag(gram)
    usable = np.flatnonzero(squared_norms > MIN_RELATIVE_VARIANCE * squared_norms.max(initial=0))
    for size in range(1, len(usable) + 1):
        for subset in map(list, combinations(usable, size)):
            block = gram[np.ix_(subset, subset)]
            beta = np.zeros(len(moments))
            beta[subset] = np.linalg.solve(block + RELATIVE_RIDGE * np.diag(np.diag(block)), moments[subset])
            if beta.min() >= 0 and beta @ moments > best @ moments:  # β·Xᵀy is the explained sum of squares
                best = beta
    return best
