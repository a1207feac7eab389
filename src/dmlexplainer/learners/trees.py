"""Histogram gradient boosting (Friedman 2001), with the gains and leaf values of Chen and Guestrin (2016).

Trees are complete, and several models grow as one batch, which is several times as fast as one at a time.
Nodes are numbered across the batch: the roots are 0, …, models − 1, and node i has children 2i and 2i + 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.base import Regressor, to_numeric_array
from dmlexplainer.learners.linalg import TINY

MIN_SEARCH_ROWS, MAX_SEARCH_ROWS = 2**14, 2**15 - 1
"""On a large table, each tree searches a different quarter of the rows for splits, within these limits."""
_HESSIAN_BITS = 7
_MANTISSA_BITS = 52
Split = tuple[Array, Array]
"""For each node of one level: the feature, and the last bin that goes left."""


@dataclass
class BoostedTrees(Regressor):
    """Gradient-boosted regression trees. A leaf's value is `rate`·Σresidual / (rows + `shrinkage`).

    Attributes:
        trees: The number of trees.
        depth: The depth of each tree.
        rate: The learning rate.
        bins: The largest number of bins per feature.
        min_leaf: The smallest number of rows in a leaf, or for weighted rows the smallest total weight.
        shrinkage: The L2 penalty on leaf values.
    """

    trees: int = 100
    depth: int = 3
    rate: float = 0.3
    bins: int = 128
    min_leaf: float = 8
    shrinkage: float = 3

    def fit(self, X: Array, y: Array) -> Self:
        features, y = to_numeric_array(X).T, to_numeric_array(y)
        self.bin_edges_, self.intercept_ = compute_bin_edges(features, self.bins), y.mean()
        binned, residual = bin_features(features, self.bin_edges_), (y - self.intercept_)[None]
        self.trees_: list[tuple[list[Split], Array]] = []
        for iteration in range(self.trees):
            splits, leaf_values, leaves = grow_trees(
                self, binned, residual, np.ones(residual.shape), iteration
            )
            residual = residual - leaf_values[leaves]
            self.trees_.append((splits, leaf_values))
        return self

    def staged_predict(self, X: Array) -> Iterator[Array]:
        """Yield the predictions after 1, 2, … trees, so that one fit serves every smaller number of trees."""
        binned = bin_features(to_numeric_array(X).T, self.bin_edges_)
        prediction = np.full(len(X), self.intercept_)
        for splits, leaf_values in self.trees_:
            nodes = np.zeros((1, len(X)), np.intp)
            for split in splits:
                nodes = _apply_split(binned, nodes, split)
            prediction = prediction + leaf_values[nodes[0]]
            yield prediction

    def predict(self, X: Array) -> Array:
        for prediction in self.staged_predict(X):  # noqa: B007
            pass
        return prediction

    def staged_out_of_fold(self, X: Array, targets: Array, folds: Array | None) -> Iterator[Array]:
        """Yield out-of-fold predictions after 0, 1, 2, … trees, each in the shape of `targets`.

        Args:
            X: Shape (rows, features).
            targets: Shape (targets, rows).
            folds: Each row's fold, numbered from 0 without gaps. With None, predictions are in sample.
        """
        row_count = len(X)
        fold_weights = (
            np.ones((1, row_count)) if folds is None else 1.0 * (folds != np.unique(folds)[:, None])
        )
        held_out_indices = (0 if folds is None else folds * row_count) + np.arange(row_count)
        y = np.repeat(targets, len(fold_weights), axis=0)  # one model for each target and fold
        weights = np.tile(fold_weights, (len(targets), 1))
        binned = bin_features(X.T, compute_bin_edges(X.T, self.bins))
        scores = np.zeros(y.shape) + np.average(y, 1, weights)[:, None]
        yield scores.reshape(len(targets), -1)[:, held_out_indices]
        for iteration in range(self.trees):
            _, leaf_values, leaves = grow_trees(self, binned, (y - scores) * weights, weights, iteration)
            scores += leaf_values[leaves]
            yield scores.reshape(len(targets), -1)[:, held_out_indices]


def compute_bin_edges(features: Array, max_bins: int) -> list[Array]:
    """Return the edges of each of `features`, of shape (features, rows).

    Edges lie halfway between adjacent distinct values: all of them if they fit, and otherwise at quantiles.
    """
    edges = []
    for x in features:
        values, counts = np.unique(x, return_counts=True)
        lower_indices = np.arange(len(values) - 1)
        if len(values) > max_bins:
            quantile_ranks = np.arange(1, max_bins) * len(x) / max_bins
            lower_indices = np.unique(counts.cumsum().searchsorted(quantile_ranks).clip(max=len(values) - 2))
        edges.append((values[lower_indices] + values[lower_indices + 1]) / 2)
    return edges


def bin_features(features: Array, edges: list[Array]) -> Array:
    """Return the bin of each value of `features`, of shape (features, rows), in the smallest integer type."""
    bins = [feature_edges.searchsorted(x) for x, feature_edges in zip(features, edges, strict=True)]
    return np.array(bins, np.min_scalar_type(max(map(len, edges))))


def grow_trees(
    parameters: BoostedTrees, binned: Array, gradient: Array, hessian: Array, iteration: int
) -> tuple[list[Split], Array, Array]:
    """Grow one tree for each model of a batch, level by level.

    Args:
        parameters: Gives `depth`, `rate`, `min_leaf` and `shrinkage`.
        binned: The bins, with shape (features, rows).
        gradient: The gradient of the log-likelihood, which for least squares is the weighted residual, with
            shape (models, rows).
        hessian: The rows' weights, in the same shape.
        iteration: The boosting round, which selects the rows to search on a large table.

    Returns:
        Each level's splits, each leaf's value, and each row's leaf with shape (models, rows).
    """
    (feature_count, row_count), model_count = binned.shape, len(gradient)
    stride = -(-row_count // int(np.clip(row_count // 4, MIN_SEARCH_ROWS, MAX_SEARCH_ROWS)))  # rounded up
    searched = slice(iteration % stride, None, stride)
    packed, radix, hessian_unit = _pack_derivatives(
        gradient[:, searched], hessian[:, searched], feature_count
    )
    packed = np.repeat(packed, feature_count, axis=0).ravel()
    min_hessian = parameters.min_leaf / hessian_unit / stride - 0.5
    shrinkage = parameters.shrinkage / hessian_unit / stride + 1e-9

    # A node's histogram has one cell for each bin of each feature, with the features concatenated.
    bin_counts = binned.max(axis=1).astype(np.intp) + 1
    first_cells = bin_counts.cumsum() - bin_counts
    cell_features = np.repeat(np.arange(feature_count), bin_counts)
    row_cells = binned[:, searched] + first_cells[:, None]
    cell_count, total_cell = len(cell_features), bin_counts[0] - 1

    nodes, splits = np.repeat(np.arange(model_count)[:, None], row_count, axis=1), []
    for level in range(parameters.depth):
        indices = (nodes[:, None, searched] * cell_count + row_cells).ravel()
        histograms = np.bincount(indices, packed, (model_count << level) * cell_count)
        left_sums = histograms.reshape(-1, cell_count).cumsum(1)
        left_sums -= left_sums[:, total_cell, None] * cell_features  # each earlier feature added the total
        best_cells = _find_best_cells(left_sums, total_cell, radix, min_hessian, shrinkage)
        best_features = cell_features[best_cells]
        splits.append((best_features, best_cells - first_cells[best_features]))
        nodes = _apply_split(binned, nodes, splits[-1])

    leaf_count = model_count << parameters.depth
    gradient_sums = np.bincount(nodes.ravel(), gradient.ravel(), leaf_count)
    hessian_sums = np.bincount(nodes.ravel(), hessian.ravel(), leaf_count)
    return splits, parameters.rate * gradient_sums / (hessian_sums + parameters.shrinkage + TINY), nodes


def _find_best_cells(
    left_sums: Array, total_cell: int, radix: float, min_hessian: float, shrinkage: float
) -> Array:
    """Return the cell after which each node's split has the largest gain, Σ G² / (H + `shrinkage`).

    Args:
        left_sums: The packed sums over the rows that go left, with shape (nodes, cells).
        total_cell: A cell at which every row goes left. Choosing it means no split.
        radix: The multiplier of the gradient in the packed sums.
        min_hessian: The smallest H on either side, in packed units.
        shrinkage: The L2 penalty, in packed units.
    """
    left_gradient = np.floor(left_sums * (1 / radix))
    left_hessian = left_sums - left_gradient * radix
    right_gradient = left_gradient[:, total_cell, None] - left_gradient
    right_hessian = left_hessian[:, total_cell, None] - left_hessian
    gain = left_gradient * left_gradient / (left_hessian + shrinkage)
    gain += right_gradient * right_gradient / (right_hessian + shrinkage)
    is_allowed = np.minimum(left_hessian, right_hessian) >= min_hessian
    is_allowed[:, total_cell] = True
    return np.asarray((gain * is_allowed - ~is_allowed).argmax(axis=1))


def _apply_split(binned: Array, nodes: Array, split: Split) -> Array:
    """Move each row from its node to that node's child. `nodes` has shape (models, rows)."""
    features, last_left_bins = split
    row_count = binned.shape[1]
    row_bins = binned.take((features * row_count).take(nodes) + np.arange(row_count))
    is_right = row_bins > last_left_bins.astype(np.uint16).take(nodes)
    return np.asarray(nodes + nodes + is_right)


def _pack_derivatives(gradient: Array, hessian: Array, feature_count: int) -> tuple[Array, float, float]:
    """Quantise both arrays to integers in one float, so that one `bincount` sums the two.

    Integers add up exactly in any order, so ties between splits break the same way on every platform.

    Returns:
        The packed values, gradient·radix + hessian / unit; the radix; and the unit.
    """
    row_bits = gradient.shape[1].bit_length()
    hessian_unit = (hessian.max() or 1) / 2**_HESSIAN_BITS
    radix = 2.0 ** (row_bits + _HESSIAN_BITS)
    gradient_bits = _MANTISSA_BITS - _HESSIAN_BITS - 2 * row_bits - feature_count.bit_length()
    scale = 2.0**gradient_bits / (np.abs(gradient).max() or 1)
    return np.rint(gradient * scale) * radix + np.rint(hessian / hessian_unit), radix, hessian_unit
