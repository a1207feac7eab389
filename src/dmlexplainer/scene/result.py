"""The output of a scene's `simulate`, and its serialisation for the page."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dmlexplainer.errors import Refusal
from dmlexplainer.scene.html import Html, join_html
from dmlexplainer.scene.readouts import Readout

Table = Mapping[str, ArrayLike]
"""Columns of equal length, by name."""

_SIGNIFICANT_DIGITS = 5
"""More than a chart can show, in a third of the bytes of full precision."""
_OUTLIER_RATIO = 10
"""Magnitudes above this multiple of a column's upper quartile do not affect its rounding."""


@dataclass(frozen=True)
class Result:
    """What a scene computes from its settings. `left | right` merges two, and `right` wins a conflict.

    Attributes:
        tables: The data that charts draw, by name.
        readouts: The numbers that text and charts quote, by name.
        fragments: The HTML that `Words` panels show, by name.
        note: What was simulated, for the status line, such as "300 datasets".

    Raises:
        ValueError: The columns of a table differ in length.
    """

    tables: Mapping[str, Table] = field(default_factory=dict)
    readouts: Mapping[str, Readout] = field(default_factory=dict)
    fragments: Mapping[str, Html] = field(default_factory=dict)
    note: str = ""

    def __post_init__(self) -> None:
        for name, table in self.tables.items():
            lengths = {column: np.size(values) for column, values in table.items()}
            if len(set(lengths.values())) > 1:
                raise ValueError(f"the columns of “{name}” differ in length: {lengths}")

    def __or__(self, other: "Result") -> "Result":
        return Result(
            {**self.tables, **other.tables},
            {**self.readouts, **other.readouts},
            {**self.fragments, **other.fragments},
            other.note or self.note,
        )

    def to_dict(self, previous: "Result | None" = None, include_all_rows: bool = False) -> dict[str, Any]:
        """Convert to JSON-compatible data, with the tables' floats rounded.

        Args:
            previous: The result that the page already has. Tables that are the same objects are omitted.
            include_all_rows: Whether to include the rows that `first` excludes from the figure.

        Raises:
            Refusal: A readout or a table has a value that is not finite.
        """
        for name, readout in self.readouts.items():
            if not math.isfinite(readout):
                raise Refusal(f"These settings leave too little data to compute “{readout.label or name}”.")
        samples = {
            name: table.plotted_rows
            for name, table in self.tables.items()
            if isinstance(table, _SampledTable) and not include_all_rows
        }
        changed_tables = {
            name: _serialize_table(samples.get(name, table))
            for name, table in self.tables.items()
            if previous is None or previous.tables.get(name) is not table
        }
        return {
            "tables": changed_tables,
            "readouts": {
                name: {"value": float(readout), "text": readout.text}
                for name, readout in self.readouts.items()
            },
            "fragments": {name: str(join_html([fragment])) for name, fragment in self.fragments.items()},
            "note": self.note or "One run",
            "sampled": list(samples),
        }


class _SampledTable(dict[str, ArrayLike]):
    """A complete table, with the subset of it that is sent to the figure."""

    plotted_rows: Table


def first(table: Table, most: int, by: str | None = None) -> Table:
    """Return a copy of `table` of which the figure draws only the first rows. Its CSV keeps them all.

    Args:
        table: The complete table.
        most: The maximum number of rows to draw.
        by: A column by which to sort the drawn rows.
    """
    row_indices = np.asarray(table[by])[:most].argsort(kind="stable") if by else slice(most)
    sampled_table = _SampledTable(table)
    sampled_table.plotted_rows = {name: np.asarray(values)[row_indices] for name, values in table.items()}
    return sampled_table


def rows(*records: Mapping[str, Any]) -> Table:
    """Build a table from one mapping per row. The first row determines the columns."""
    return {column: [record[column] for record in records] for column in records[0]}


def _serialize_table(table: Table) -> dict[str, Any]:
    return {column: _serialize_column(values) for column, values in table.items()}


def _serialize_column(values: ArrayLike) -> Any:
    """Convert a column to a list, with floats rounded and booleans as 0 and 1."""
    array = np.asarray(values)
    if array.dtype.kind == "b":
        return array.astype(int).tolist()
    if array.dtype.kind != "f" or not array.size:
        return array.tolist()
    magnitudes = np.abs(array)
    largest = magnitudes.max()
    if not math.isfinite(largest):
        raise Refusal("These settings leave too little data to draw the figure.")
    # A few outliers, as from a ratio estimator, must not reduce the precision of the other values.
    upper_quartile = np.sort(magnitudes)[3 * array.size // 4]
    scale = min(largest, _OUTLIER_RATIO * upper_quartile) or largest or 1
    return array.round(_SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(scale))).tolist()
