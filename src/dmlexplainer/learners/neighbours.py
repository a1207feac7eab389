"""k-nearest-neighbour regression on one feature."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array, argsort_rows_flat
from dmlexplainer.errors import Refusal
from dmlexplainer.learners.base import Regressor, to_numeric_array
from dmlexplainer.learners.folds import iterate_splits, list_fold_ids


@dataclass
class Neighbours(Regressor):
    """Predicts the mean y of the `k` training rows that are closest in the first feature.

    X has shape (rows, features) or (datasets, rows, features), and y has shape `X.shape[:-1]`. Once the rows
    are sorted, the k closest form a contiguous window, which a binary search finds.
    """

    k: int = 2
    _sort_cache: tuple[Array, ...] = field(default=(), init=False, repr=False, compare=False)
    """The last feature that was sorted, its order and its sorted values. `predict` often repeats `fit`'s."""

    def fit(self, X: Array, y: Array) -> Self:
        X, y = to_numeric_array(X), to_numeric_array(y)
        order, self.x_ = self._sort_feature(X)
        self.y_ = _flatten_targets(X, y)[order]
        return self

    def predict(self, X: Array) -> Array:
        X = to_numeric_array(X)
        order, queries = self._sort_feature(X)
        predictions = np.empty(X.shape[:-1])
        predictions.reshape(-1)[order] = self._compute_window_means(self.x_, self.y_, queries)
        return predictions

    def out_of_fold(self, X: Array, y: Array, folds: Array, train: Array | None = None) -> Array:
        """Predict each fold from the other folds' rows where `train` is true (default: all), in one sort."""
        order, x = self._sort_feature(X)
        dataset_count, order, x = len(x), order.ravel(), x.ravel()
        sorted_y = _flatten_targets(X, y)[order]
        sorted_folds = np.tile(folds, dataset_count)[order]
        sorted_train = None if train is None else np.tile(train, dataset_count)[order]
        predictions = np.empty(y.shape)
        for masks in iterate_splits(sorted_folds, list_fold_ids(folds), sorted_train):
            train_rows, test_rows = (mask.nonzero()[0].reshape(dataset_count, -1) for mask in masks)
            means = self._compute_window_means(x[train_rows], sorted_y[train_rows], x[test_rows])
            predictions.reshape(-1)[order[test_rows]] = means
        return predictions

    def _sort_feature(self, X: Array) -> tuple[Array, Array]:
        """Sort each dataset by the first feature. Return flat indices and values, both (datasets, rows)."""
        x = np.asarray(X[..., 0], dtype=float).reshape(-1, X.shape[-2])
        if not (self._sort_cache and np.array_equal(x, self._sort_cache[0])):
            order = argsort_rows_flat(x)
            self._sort_cache = x.copy(), order, x.ravel()[order]
        return self._sort_cache[1], self._sort_cache[2]

    def _compute_window_means(self, x: Array, y: Array, queries: Array) -> Array:
        """Return the predictions for `queries`, from sorted `x` and its `y`. All are (datasets, rows)."""
        k = min(self.k, x.shape[-1])
        window_count = y.shape[1] - k + 1
        window_sums = y[:, :window_count].copy()
        for j in range(1, k):  # in a cumulative sum, one huge value would cancel every window after it
            window_sums += y[:, j : j + window_count]
        # The window slides one row right each time the query passes the midpoint of its two ends.
        boundaries = 0.5 * (x[:, :-k] + x[:, k:])
        window_indices = np.array([*map(np.ndarray.searchsorted, boundaries, queries)])
        means = window_sums.ravel()[window_indices + window_count * np.arange(len(y))[:, None]] / k
        return np.where(np.isnan(queries), np.nan, means)


def _flatten_targets(X: Array, y: Array) -> Array:
    if y.size != X[..., 0].size:
        raise Refusal(
            f"Neighbours takes one y for each row of X, but their shapes are {y.shape} and {X.shape}."
        )
    return np.asarray(y, dtype=float).reshape(-1)
