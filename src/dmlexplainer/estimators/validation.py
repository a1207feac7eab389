"""Validates and converts the arguments of `partially_linear` and `doubly_robust`."""

from itertools import combinations
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.errors import Refusal, is_integer


def validate_inputs(y: Any, d: Any, X: Any, folds: int, seed: int) -> tuple[Array, Array, Any]:
    """Return `y` and `d` as float vectors, and `X` with two dimensions. A frame or sparse matrix stays one.

    Raises:
        Refusal: If a type, shape, index or value is invalid.
    """
    check_indexes_match({"y": y, "d": d, "X": X})
    y, d, X = _convert_to_vector(y, "y"), _convert_to_vector(d, "d"), _convert_to_matrix(X)
    if y.ndim != 1 or d.shape != y.shape or len(X.shape) != 2 or X.shape[0] != len(y) or not X.shape[1]:
        raise Refusal(f"y, d and X need one row each per case; their shapes are {y.shape, d.shape, X.shape}.")
    if not is_integer(folds) or not 1 <= folds <= len(y):
        raise Refusal(f"folds must be a whole number from 1, for no cross-fitting, to the {len(y)} rows.")
    if not is_integer(seed) or seed < 0:
        raise Refusal("seed must be a whole number, 0 or more.")
    if not (np.isfinite(y).all() and np.isfinite(d).all()):
        raise Refusal("y and d must have no missing or infinite values.")
    if d.min() == d.max():
        raise Refusal("d never varies, so there is nothing to compare.")
    return y, d, X


def check_indexes_match(arguments: dict[str, Any]) -> None:
    """Raise `Refusal` if two pandas objects in `arguments` could be aligned by label or by position."""
    indexes = {name: values.index for name, values in arguments.items() if hasattr(values, "iloc")}
    for (first_name, first), (second_name, second) in combinations(indexes.items(), 2):
        if len(first) != len(second) or first.equals(second):
            continue
        # The default index 0, 1, … implies alignment by position, unless the other is a permutation of it.
        has_default_index = any(index.tolist() == list(range(len(index))) for index in (first, second))
        if not has_default_index or set(first) == set(second):
            raise Refusal(
                f"{first_name} and {second_name} have different indexes, so their rows may not match. "
                "Take them from one frame, or pass .to_numpy() to match them by position."
            )


def _convert_to_vector(values: Any, name: str) -> Array:
    """Return `values` as floats, with NaN for missing values. A single column loses its second axis."""
    try:
        has_pandas_na = hasattr(values, "iloc") and np.any(values.isna().to_numpy())
        array = _convert_to_array(values.to_numpy(na_value=np.nan) if has_pandas_na else values)
        if array.dtype.kind in "cmM":  # NumPy would cast complex numbers, durations and dates
            raise TypeError
        array = array.astype(float)
    except (TypeError, ValueError):
        raise Refusal(f"{name} must hold numbers, or True and False.") from None
    return np.asarray(array[:, 0] if array.shape[1:] == (1,) else array)


def _convert_to_matrix(X: Any) -> Any:
    """Return a series as a frame, a frame or sparse matrix unchanged, and anything else as an array."""
    if hasattr(X, "to_frame") and len(X.shape) == 1:
        return X.to_frame()
    if hasattr(X, "columns") or hasattr(X, "tocsr"):
        return X
    try:
        array = _convert_to_array(X)
    except ValueError:
        raise Refusal("The rows of X must all have the same length.") from None
    array = array.astype(float) if array.dtype.kind in "biuf" else array
    return array[:, None] if array.ndim == 1 else array


def _convert_to_array(values: Any) -> Array:
    """Apply `np.asarray`, with NaN for the masked entries of a masked array."""
    return np.asarray(np.ma.filled(values.astype(float), np.nan) if np.ma.isMaskedArray(values) else values)
