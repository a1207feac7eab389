"""The fold loop of cross-fitting, and the row selections that it uses.

`folds` holds each row's fold id. `train` is a mask of the rows that may be trained on, or None for all.
"""

from collections.abc import Callable, Iterator

import numpy as np

from dmlexplainer.arrays import Array

Rows = Array | slice
"""An index of rows. A slice is preferred, since indexing by one copies nothing."""
ALL_ROWS = slice(None)


def predict_out_of_fold(
    fit_predict: Callable[[Array, Array], Array], folds: Array, train: Array | None = None
) -> Array:
    """Return one prediction per row, calling `fit_predict(train_mask, test_mask)` once for each fold.

    `fit_predict` must fit a new model to the rows in `train_mask`, and predict those in `test_mask`.
    """
    predictions = np.empty(len(folds))
    for train_mask, test_mask in iterate_splits(folds, np.unique(folds), train):
        predictions[test_mask] = fit_predict(train_mask, test_mask)
    return predictions


def iterate_splits(folds: Array, fold_ids: Array, train: Array | None) -> Iterator[tuple[Array, Array]]:
    """Yield (train mask, test mask) with each of `fold_ids` held out in turn."""
    for fold_id in fold_ids:
        test_mask = folds == fold_id
        yield (~test_mask if train is None else ~test_mask & train), test_mask


def list_fold_ids(folds: Array) -> Array:
    """Return the distinct non-negative integers in `folds`, without the sort that `np.unique` costs."""
    return np.flatnonzero(np.bincount(folds))


def list_fold_rows(folds: Array, fold_ids: Array) -> list[Rows]:
    """Return the rows of each of `fold_ids`: as slices if `folds` is sorted, and otherwise as indices."""
    if (folds[1:] < folds[:-1]).any():
        return [np.flatnonzero(folds == fold_id) for fold_id in fold_ids]
    return [*map(slice, folds.searchsorted(fold_ids), folds.searchsorted(fold_ids, "right"))]


def convert_mask_to_rows(mask: Array) -> Rows:
    """Return the rows where `mask` is true: as a slice if they are contiguous, and otherwise as indices."""
    (indices,) = mask.nonzero()
    is_contiguous = len(indices) > 0 and indices[-1] - indices[0] + 1 == len(indices)
    return slice(indices[0], indices[-1] + 1) if is_contiguous else indices
