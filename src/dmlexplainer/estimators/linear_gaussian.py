"""Linear Gaussian models on a complete directed acyclic graph: each variable depends on all earlier ones."""

from collections.abc import Sequence

import numpy as np

from dmlexplainer.arrays import Array

CAUSAL_ORDERINGS = ("XDY", "DXY", "DYX", "XYD", "YXD", "YDX")
"""The six complete graphs on X, D and Y. In the last three Y causes D, so D has no effect."""


def compute_ols_residuals(y: Array, on: Sequence[Array]) -> Array:
    """Return the residuals of least squares of `y` on an intercept and the columns `on`, each (rows,)."""
    X = np.column_stack([np.ones(len(y)), *on])
    return np.asarray(y - X @ np.linalg.lstsq(X, y)[0])


def compute_log_likelihood(variables: Sequence[Array]) -> float:
    """Return the maximised log-likelihood, Σ −n/2·(log 2πσ̂² + 1), of `variables` in causal order."""
    variances = [compute_ols_residuals(y, variables[:index]).var() for index, y in enumerate(variables)]
    return float(-len(variables[0]) / 2 * np.sum(np.log(2 * np.pi * np.array(variances)) + 1))
