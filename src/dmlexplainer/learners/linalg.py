"""Linear algebra on matrices stored as (columns, rows), by the fastest route on each platform.

NumPy under Pyodide has no tuned BLAS, and there `einsum` over a contiguous last axis is faster than `@`.
"""

import sys
from collections.abc import Sequence

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.folds import Rows

IN_BROWSER = sys.platform == "emscripten"
TINY = 1e-300
"""Added to a denominator that can be zero, so that 0/0 is 0."""
_CHUNK_ROW_COUNT = 1024
"""Gram matrices are accumulated over this many rows at a time, which fit in the CPU cache."""


def take_rows(values: Array, rows: Rows) -> Array:
    """Return `values[..., rows]`, with each column's rows contiguous in memory."""
    if isinstance(rows, slice):
        return values[..., rows]
    return values.T[rows].T.copy() if IN_BROWSER else values.take(rows, axis=-1, mode="wrap")


def dot_columns(values: Array, columns: Array) -> Array:
    """Return Xᵀv, with shape (..., columns), for `values` (..., rows) and `columns` (columns, rows)."""
    return np.asarray(np.einsum("...i,ki->...k", values, columns) if IN_BROWSER else values @ columns.T)


def combine_columns(coefficients: Array, columns: Array) -> Array:
    """Return Xβ, with shape (..., rows), for `coefficients` (..., columns) and `columns` (columns, rows)."""
    return np.asarray(
        np.einsum("...k,ki->...i", coefficients, columns) if IN_BROWSER else coefficients @ columns
    )


def compute_symmetric_product(left: Array, right: Array) -> Array:
    """Return left·rightᵀ, which must be symmetric, for two arrays of shape (..., columns, rows)."""
    if not IN_BROWSER:
        return np.asarray(left @ np.swapaxes(right, -1, -2))
    column_count = left.shape[-2]
    product = np.empty((*left.shape[:-1], column_count))
    for k in range(column_count):  # only the lower triangle is computed
        row = np.einsum("...i,...ki->...k", left[..., k, :], right[..., : k + 1, :])
        product[..., k, : k + 1] = product[..., : k + 1, k] = row
    return product


def compute_weighted_gram(blocks: Sequence[Array], weights: Array) -> Array:
    """Return XᵀWX, where X concatenates `blocks`, each (columns, rows), and `weights` are non-negative."""
    column_count, rows = sum(map(len, blocks)), np.flatnonzero(weights)
    gram = np.zeros((column_count, column_count))
    for start in range(0, len(rows), _CHUNK_ROW_COUNT):
        chunk = rows[start : start + _CHUNK_ROW_COUNT]
        columns = np.concatenate([take_rows(block, chunk) for block in blocks]) * np.sqrt(weights[chunk])
        gram += compute_symmetric_product(columns, columns)
    return gram


def solve_symmetric_systems(matrices: Array, vectors: Array) -> Array:
    """Solve Ax = b for a batch of systems. If any A is singular, return the minimum-norm solutions.

    Args:
        matrices: Symmetric matrices A, with shape (..., p, p).
        vectors: Right-hand sides b, with shape (..., p), or (targets, ..., p) to share each factorisation.

    Returns:
        The solutions, in the shape of `vectors`.
    """
    try:
        if vectors.ndim == matrices.ndim:
            return np.moveaxis(np.linalg.solve(matrices, np.moveaxis(vectors, 0, -1)), -1, 0).copy()
        return np.asarray(np.linalg.solve(matrices, vectors[..., None])[..., 0])
    except np.linalg.LinAlgError:  # collinear columns
        return np.asarray((np.linalg.pinv(matrices, hermitian=True) @ vectors[..., None])[..., 0])
