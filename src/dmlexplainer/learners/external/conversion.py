"""Converts a caller's features to the forms that a third-party estimator may accept."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array


def list_input_converters(X: Any) -> list[Callable[[Any], Any]]:
    """Return functions to apply to `X` until the estimator accepts the result, the least invasive first."""
    if hasattr(X, "tocsr"):
        return [lambda matrix: matrix.tocsr()]
    if hasattr(X, "iloc"):
        return [_rename_numeric_levels, _encode_frame]
    if isinstance(X, np.ndarray):
        return [lambda array: array]
    return [lambda table: table, lambda table: np.asarray(table, dtype=float)]


def _encode_frame(frame: Any) -> Array:
    """Convert a pandas frame to floats: indicators for text and categories, and days for times."""
    import pandas  # deferred, since the browser has no pandas

    converted = frame.infer_objects()
    for index, dtype in enumerate(frame.dtypes):
        if dtype.kind in "mM":
            column = converted.iloc[:, index]
            converted.isetitem(index, (column - column.min()) / pandas.Timedelta(days=1))
    return np.asarray(pandas.get_dummies(converted, drop_first=True).to_numpy(float, na_value=np.nan))


def _rename_numeric_levels(frame: Any) -> Any:
    """Copy a pandas frame with levels such as 3 renamed to "level 3", which cannot be cast to a float."""
    renamed = frame.copy(deep=False)
    for index in range(frame.shape[1]):
        if _has_numeric_levels(column := frame.iloc[:, index]):
            renamed.isetitem(index, column.astype("category").cat.rename_categories("level {}".format))
    return renamed


def _has_numeric_levels(column: Any) -> bool:
    """Return whether `column` holds repeated strings of digits, or categories that are not text."""
    levels = column.dropna().unique() if column.dtype.kind == "O" else ()
    if 0 < len(levels) < len(column) / 2 and all(
        isinstance(level, str) and level.isdigit() for level in levels
    ):
        return True
    return column.dtype.name == "category" and any(not isinstance(level, str) for level in levels)
