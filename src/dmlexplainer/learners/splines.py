"""P-splines: cubic B-splines with a difference penalty, one curve per feature (Eilers and Marx 1996)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.base import ParameterMixin
from dmlexplainer.learners.design import DesignMatrix
from dmlexplainer.learners.folds import Rows
from dmlexplainer.learners.linalg import take_rows

SPLINE_LIMIT = 3
"""The knots are the integers, and features are clamped to ± this."""
SPLINE_COUNT = 2 * SPLINE_LIMIT + 3
_GRID_SIZE = 37
"""The number of points on each axis of the grid on which two features' rows are aggregated."""
_CELL_COUNT = _GRID_SIZE**2


def evaluate_b_splines(x: Array, out: Array | None = None) -> Array:
    """Return the nine cubic B-splines centred on −4, …, 4, with shape (9, rows). Four per row are non-zero.

    Args:
        x: Shape (rows,). It is clamped to ±3.
        out: A C-contiguous array of zeros in which to store the result.
    """
    position = np.clip(x, -SPLINE_LIMIT, SPLINE_LIMIT) + SPLINE_LIMIT
    interval = np.floor(position * (1 - 1e-15))  # the upper limit belongs to the last interval
    t = position - interval
    s = 1 - t
    t2, s2 = t * t, s * s
    t3, s3 = t2 * t, s2 * s
    segments = s3 * (1 / 6), 2 / 3 - t2 + 0.5 * t3, 2 / 3 - s2 + 0.5 * s3, t3 * (1 / 6)
    values = np.zeros((SPLINE_COUNT, len(x))) if out is None else out
    flat_values = values.reshape(-1)
    flat_indices = interval.astype(np.intp) * len(x) + np.arange(len(x))
    for j, segment in enumerate(segments):
        flat_values[j * len(x) :][flat_indices] = segment
    return values


def build_roughness_matrix(size: int = SPLINE_COUNT) -> Array:
    """Return the matrix of ‖second differences of β‖², which is zero for a straight line."""
    differences = np.diff(np.eye(size), 2, axis=0)
    return np.asarray(differences.T @ differences)


@dataclass(frozen=True)
class Splines(ParameterMixin):
    """An additive spline basis, for standardised features.

    Attributes:
        smoothness: The penalty on ‖second differences of β‖².
        shrinkage: The penalty on ‖β‖².
    """

    smoothness: float = 0.1
    shrinkage: float = 0.001

    def expand(self, X: Array) -> DesignMatrix:
        row_count, feature_count = X.shape
        columns = np.zeros((1 + SPLINE_COUNT * feature_count, row_count))
        columns[0] = 1
        for feature in range(feature_count):
            start = 1 + SPLINE_COUNT * feature
            evaluate_b_splines(X[:, feature], out=columns[start : start + SPLINE_COUNT])
        penalty = _build_penalty(feature_count, self.smoothness, self.shrinkage)
        if feature_count != 2:
            return DesignMatrix(columns, penalty, self.shrinkage)
        return _GriddedDesignMatrix(columns, penalty, self.shrinkage, cells=_find_grid_cells(X))


@cache
def _build_penalty(feature_count: int, smoothness: float, shrinkage: float) -> Array:
    block = smoothness * build_roughness_matrix() + shrinkage * np.eye(SPLINE_COUNT)
    return np.pad(np.kron(np.eye(feature_count), block), (1, 0))


def _find_grid_cells(X: Array) -> Array:
    """Return the flat index of the grid point that is nearest to each row of `X`, of shape (rows, 2)."""
    position = np.clip(X.T, -SPLINE_LIMIT, SPLINE_LIMIT) + SPLINE_LIMIT
    nearest = (position * ((_GRID_SIZE - 1) / (2 * SPLINE_LIMIT)) + 0.5).astype(np.intp)
    return np.asarray(nearest[0] * _GRID_SIZE + nearest[1])


_GRID_SPLINES = evaluate_b_splines(np.linspace(-SPLINE_LIMIT, SPLINE_LIMIT, _GRID_SIZE))
_GRID_SPLINE_PRODUCTS = (_GRID_SPLINES[:, None] * _GRID_SPLINES).reshape(SPLINE_COUNT**2, _GRID_SIZE)
_ONES = np.ones(_GRID_SIZE)


@cache
def _build_grid_columns() -> Array:
    first, second = _GRID_SPLINES.repeat(_GRID_SIZE, axis=1), np.tile(_GRID_SPLINES, _GRID_SIZE)
    return np.concatenate([np.ones((1, _CELL_COUNT)), first, second])


@dataclass(frozen=True, kw_only=True)
class _GriddedDesignMatrix(DesignMatrix):
    """The design of two features, where `cells` holds each row's nearest point on a fine grid."""

    cells: Array

    def select_rows(self, rows: Rows) -> Self:
        return replace(self, columns=take_rows(self.columns, rows), cells=self.cells[rows])

    def aggregate_rows(self, y: Array) -> tuple[DesignMatrix, Array, Array]:
        grid = replace(self, columns=_build_grid_columns(), cells=np.arange(_CELL_COUNT))
        counts = np.bincount(self.cells, minlength=_CELL_COUNT).astype(float)
        return grid, np.bincount(self.cells, y, _CELL_COUNT), counts

    def compute_hessians(self, weighted_rows: Iterable[tuple[Rows, Array]]) -> Array:
        """Approximate XᵀWX on the grid, at a tenth of the cost. The gradient, and so the fit, stay exact."""
        cell_weights = np.array(
            [np.bincount(self.cells[rows], weights, _CELL_COUNT) for rows, weights in weighted_rows]
        ).reshape(-1, _GRID_SIZE, _GRID_SIZE)
        second_moments = cell_weights @ _GRID_SPLINES.T
        # A feature's splines add up to one, so summing over them gives a margin, or the intercept's row.
        margins = second_moments @ _ONES[:SPLINE_COUNT], _ONES @ cell_weights
        diagonal_blocks = np.array(margins) @ _GRID_SPLINE_PRODUCTS.T
        first, second = slice(1, 1 + SPLINE_COUNT), slice(1 + SPLINE_COUNT, None)
        hessians = np.empty((len(cell_weights), 1 + 2 * SPLINE_COUNT, 1 + 2 * SPLINE_COUNT))
        hessians[:, first, first], hessians[:, second, second] = diagonal_blocks.reshape(
            2, -1, SPLINE_COUNT, SPLINE_COUNT
        )
        hessians[:, first, second] = _GRID_SPLINES @ second_moments
        hessians[:, second, first] = hessians[:, first, second].transpose(0, 2, 1)
        hessians[:, 0, 1:] = hessians[:, 1:, 0] = _ONES[:SPLINE_COUNT] @ hessians[:, first, 1:]
        hessians[:, 0, 0] = margins[1] @ _ONES
        return hessians
