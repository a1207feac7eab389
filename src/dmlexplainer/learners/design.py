"""Design matrices of penalised linear models, and the bases that expand features into them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.base import ParameterMixin
from dmlexplainer.learners.folds import ALL_ROWS, Rows
from dmlexplainer.learners.linalg import combine_columns, compute_symmetric_product, take_rows

_MIN_ROWS_TO_CENTER = 3
_MAX_MEDIAN_SAMPLE_SIZE = 9


@dataclass(frozen=True)
class DesignMatrix:
    """The columns X of a linear model, and the matrix P of its penalty βᵀPβ.

    A basis may return a subclass that computes the same products faster.

    Attributes:
        columns: Shape (..., p, rows), with the intercept first. Rows come last, and most products go
            through `einsum`, which is the fastest combination in the browser.
        penalty: Shape (p, p).
        shrinkage: A lower bound on the penalty in every direction but the intercept's.
        origin: What `center_columns` subtracted from each column after the intercept, if anything.
    """

    columns: Array
    penalty: Array
    shrinkage: float = 0.0
    origin: Array | None = None

    def center_columns(self, rows: Rows = ALL_ROWS) -> Self:
        """Return an equivalent design in which a large offset in `rows` causes no loss of precision."""
        return self

    def uncenter_coefficients(self, coefficients: Array) -> Array:
        """Convert coefficients of the centred columns to coefficients of the original columns."""
        if self.origin is None:
            return coefficients
        uncentered = coefficients.copy()
        uncentered[..., 0] -= np.vecdot(coefficients[..., 1:], self.origin)
        return uncentered

    def select_rows(self, rows: Rows) -> Self:
        return replace(self, columns=take_rows(self.columns, rows))

    def compute_scores(self, coefficients: Array, rows: Rows = ALL_ROWS) -> Array:
        """Return the linear predictor Xβ for `rows`."""
        columns = take_rows(self.columns, rows)
        if columns.ndim == 2:
            return combine_columns(coefficients, columns)
        return np.asarray(np.einsum("...k,...ki->...i", coefficients, columns))

    def compute_moments(self, values: Array, rows: Rows = ALL_ROWS) -> Array:
        """Return Xᵀv over `rows`. `values` has an entry for every row of the design."""
        return np.asarray(
            np.einsum("...i,...ki->...k", take_rows(values, rows), take_rows(self.columns, rows))
        )

    def compute_gram(self) -> Array:
        """Return XᵀX."""
        return compute_symmetric_product(self.columns, self.columns)

    def compute_hessians(self, weighted_rows: Iterable[tuple[Rows, Array]]) -> Array:
        """Return XᵀWX for each (rows, their weights). Only Newton steps use it, so it may be approximate."""
        hessians = []
        for rows, weights in weighted_rows:
            columns = take_rows(self.columns, rows)
            hessians.append(compute_symmetric_product(columns * weights, columns))
        return np.array(hessians)

    def aggregate_rows(self, y: Array) -> tuple["DesignMatrix", Array, Array]:
        """Merge similar rows, for an approximate fit. Return their design, sums of `y` and row counts."""
        return self, y, np.ones(len(y))


class Basis(Protocol):
    """A feature expansion with a penalty."""

    def expand(self, X: Array) -> DesignMatrix:
        """Return the design for features `X` of shape (..., rows, features)."""


@dataclass(frozen=True)
class Linear(ParameterMixin):
    """The identity basis: an intercept and the features, with a ridge `penalty` on the features only."""

    penalty: float = 0.0

    def expand(self, X: Array) -> DesignMatrix:
        *batch_shape, row_count, feature_count = X.shape
        columns = np.ones((*batch_shape, feature_count + 1, row_count))
        columns[..., 1:, :] = np.swapaxes(X, -1, -2)
        return _LinearDesignMatrix(columns, build_ridge_penalty(feature_count, self.penalty), self.penalty)


class _LinearDesignMatrix(DesignMatrix):
    def center_columns(self, rows: Rows = ALL_ROWS) -> Self:
        """Subtract the median of a few evenly spaced `rows`, which is cheap and robust to an outlier."""
        indices = np.arange(self.columns.shape[-1])[rows]
        if len(indices) < _MIN_ROWS_TO_CENTER:
            return self
        stride = 1 + len(indices) // _MAX_MEDIAN_SAMPLE_SIZE
        sample = np.sort(self.columns[..., 1:, indices[::stride]])
        origin = sample[..., sample.shape[-1] // 2]
        columns = self.columns.copy()
        columns[..., 1:, :] -= origin[..., None]
        return replace(self, columns=columns, origin=origin)


@dataclass
class CachedBasis(ParameterMixin):
    """A `basis` that expands the array `X`, recognised by identity, only once for any number of models."""

    basis: Basis
    X: Array = field(repr=False)
    _design: DesignMatrix | None = field(default=None, init=False, repr=False)

    def __deepcopy__(self, _memo: object) -> Self:
        """Return this instance, so that all copies of a learner share the cache."""
        return self

    def set_params(self, **parameters: Any) -> Self:
        self._design = None
        return super().set_params(**parameters)

    def expand(self, X: Array) -> DesignMatrix:
        if X is not self.X:
            return self.basis.expand(X)
        self._design = self._design or self.basis.expand(X)
        return self._design


def build_ridge_penalty(column_count: int, strength: float) -> Array:
    """Return the matrix of `strength`·‖β‖² for `column_count` columns after an unpenalised intercept."""
    return np.diag(np.concatenate([[0.0], np.full(column_count, strength)]))
