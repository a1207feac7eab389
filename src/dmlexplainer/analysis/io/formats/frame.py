"""The source for in-memory data: a data frame of any library that Narwhals supports, or a dict of columns.

Narwhals is imported inside functions, because the browser's bundle excludes it and has only arrays and lists.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dmlexplainer.analysis.io.formats.source import TableSource
from dmlexplainer.analysis.io.parsing.durations import format_iso_duration
from dmlexplainer.analysis.io.raw_column import TEXT_DTYPE, RawColumn
from dmlexplainer.analysis.messages import create_refusal
from dmlexplainer.arrays import Array


class FrameSource(TableSource):
    """A data frame or a mapping of columns. The named levels of a pandas index count as columns."""

    def __init__(self, frame: Any) -> None:
        named_columns = _list_named_columns(frame)
        super().__init__([str(name) for name, _ in named_columns])
        self._columns = {str(name): column for name, column in named_columns}

    def read_columns(self, names: Sequence[str]) -> dict[str, RawColumn]:
        aligned = _align_pandas_series({name: self._columns[name] for name in names})
        columns = {name: _convert_column(name, values) for name, values in aligned.items()}
        if len({column.row_count for column in columns.values()}) > 1:
            raise create_refusal("unequal_column_lengths", "The columns must all have the same length.")
        return columns


def _is_pandas(value: Any) -> bool:
    return hasattr(value, "iloc")


def _list_named_columns(frame: Any) -> list[tuple[Any, Any]]:
    """Return the (name, native column) pairs of `frame`, collecting it first if it is lazy."""
    if _is_pandas(frame) and frame.ndim == 2:
        index_names = [name for name in frame.index.names if name is not None and name not in frame]
        return list((frame.reset_index(index_names) if index_names else frame).items())
    if isinstance(frame, Mapping):
        return list(frame.items())

    import narwhals

    wrapped = narwhals.from_native(frame, pass_through=True)
    if not isinstance(wrapped, narwhals.DataFrame | narwhals.LazyFrame):
        raise create_refusal(
            "unsupported_data_type",
            "The data must be a path, a file’s bytes, a data frame or a dict of columns, and not a {type}.",
            type=type(frame).__name__,
        )
    return [(series.name, series.to_native()) for series in wrapped.lazy().collect().iter_columns()]


def _align_pandas_series(columns: dict[str, Any]) -> dict[str, Any]:
    """Reorder each pandas Series to the index of the first, as pandas would align them.

    Raises:
        Refusal: If the indexes are not permutations of one another, or differ while a column has no index.
    """
    series_by_name = {name: column for name, column in columns.items() if _is_pandas(column)}
    if not series_by_name:
        return columns
    reference_name = next(iter(series_by_name))
    reference_index = series_by_name[reference_name].index
    aligned = dict(columns)
    for name, series in series_by_name.items():
        if series.index.equals(reference_index):
            continue
        if len(series_by_name) < len(columns) or not _is_permutation(series.index, reference_index):
            raise create_refusal(
                "mismatched_indexes",
                "{first:quoted} and {second:quoted} have different indexes, so their rows cannot be matched. "
                "Put them in one DataFrame, or pass arrays to match them by position.",
                first=reference_name,
                second=name,
            )
        aligned[name] = series.reindex(reference_index)
    return aligned


def _is_permutation(index: Any, reference_index: Any) -> bool:
    return bool(index.is_unique and len(index) == len(reference_index) and index.isin(reference_index).all())


def _convert_column(name: str, column: Any) -> RawColumn:
    """Convert a sequence, an array or any library's series. A zoned timestamp keeps its local time."""
    if isinstance(column, list | tuple | range | np.ndarray):
        return _convert_array(name, column)

    import narwhals

    series = narwhals.from_native(column, series_only=True, pass_through=True)
    if not isinstance(series, narwhals.Series):
        return _convert_array(name, column)
    if series.dtype == narwhals.Datetime:
        series = series.dt.replace_time_zone(None)
    masked_values = np.ma.array(series.to_numpy(), mask=series.is_null().to_numpy())
    is_categorical = series.dtype in (narwhals.Categorical, narwhals.Enum)
    return replace(_convert_array(name, masked_values), is_categorical=is_categorical)


def _convert_array(name: str, array_like: Any) -> RawColumn:
    """Convert a one-dimensional array-like. The masked entries of a masked array become missing."""
    try:
        values = np.asarray(array_like)
    except ValueError:  # a ragged sequence
        values = None
    if values is None or values.ndim != 1:
        template = "{column:quoted} must hold one value for each row."
        raise create_refusal("column_not_one_dimensional", template, column=name)
    cells, missing_mask = _convert_to_cells(values), np.ma.getmask(array_like)
    if missing_mask.any():
        cells = np.where(missing_mask, "" if cells.dtype == TEXT_DTYPE else np.nan, cells)
    return RawColumn(name, cells, np.arange(1, len(cells) + 1), row_term="row", is_typed=True)


def _convert_to_cells(values: Array) -> Array:
    """Keep numbers as numbers, and format anything else as text, so that a file's parsers apply to it."""
    dtype_kind = values.dtype.kind
    if dtype_kind == "b":
        return values.astype(int)
    if dtype_kind in "iuf":
        return values
    if dtype_kind == "M":
        texts = np.datetime_as_string(values, "auto").tolist()
    elif dtype_kind == "m":
        texts = [format_iso_duration(seconds) for seconds in (values / np.timedelta64(1, "s")).tolist()]
    else:
        texts = [_format_object(value) for value in values.tolist()]
    return np.array(texts, TEXT_DTYPE)


def _format_object(value: object) -> str:
    if value is None:
        return ""
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
