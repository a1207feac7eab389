"""The result of parsing one column, and its summary for the user."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from dmlexplainer.analysis.messages import AnalysisRefusal, Message
from dmlexplainer.analysis.units import attach_unit
from dmlexplainer.arrays import Array
from dmlexplainer.errors import format_quoted_list, format_significant

MAX_SUMMARY_LEVELS = 4
"""Categories that a summary lists, so that it fits in a table cell."""
MIN_YEAR, MAX_YEAR = 1800, 2200
"""Unitless integers strictly between these are probably years, and get no thousands separator."""
MAX_FORMATTED_DAYS = 1e9
"""Dates are clipped to this many days from 1970, so that an absurd one cannot overflow."""

ColumnKind = Literal["amount", "category", "date", "duration", "yes/no"]


@dataclass(frozen=True)
class ParsedColumn:
    """A column converted to numbers.

    Attributes:
        kind: The inferred or declared kind.
        values: Floats, with NaN where missing. A date is in days since 1970, and a category is its index
            in `levels`.
        unit: The currency or unit of an amount or a duration. Values in "%" are stored as fractions.
        levels: The labels of a category column.
        notice: An interpretation that the user should check.
        error: Why the column cannot be used. It is not raised, since a preview still shows the kind.
    """

    kind: ColumnKind
    values: Array
    unit: str = ""
    levels: tuple[str, ...] = ()
    notice: Message | None = None
    error: AnalysisRefusal | None = None

    @property
    def observed_values(self) -> Array:
        """The values that are not missing."""
        return np.asarray(self.values[~np.isnan(self.values)])

    def summarize_values(self) -> str:
        """Return the levels, the share of yes, or the range, from which the user can check the parsing."""
        if self.kind == "category":
            return f"{len(self.levels):,}: {format_quoted_list(self.levels, MAX_SUMMARY_LEVELS)}"
        observed = self.observed_values
        if self.kind == "yes/no" and len(observed):
            return f"{observed.mean():.0%} yes"
        return self.format_range(observed)

    def format_range(self, values: Array) -> str:
        """Return "minimum to maximum" of some of this column's observed values, or "" if there are none."""
        if not len(values):
            return ""
        minimum, maximum = self._format_value(values.min()), self._format_value(values.max())
        return minimum if minimum == maximum else f"{minimum} to {maximum}"

    def _format_value(self, value: float) -> str:
        if self.kind == "date":
            return str(np.datetime64(int(np.clip(value // 1, -MAX_FORMATTED_DAYS, MAX_FORMATTED_DAYS)), "D"))
        if self.kind == "yes/no":
            return "yes" if value else "no"
        if self._has_only_years():
            return f"{value:.0f}"
        return attach_unit(format_significant(100 * value if self.unit == "%" else value), self.unit)

    def _has_only_years(self) -> bool:
        values = self.observed_values
        return not self.unit and bool(((values > MIN_YEAR) & (values < MAX_YEAR) & (values % 1 == 0)).all())
