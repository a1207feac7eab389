"""The output of the `io` stage: the columns that a config names, converted to numbers."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from dmlexplainer.analysis.messages import Message
from dmlexplainer.arrays import Array

MIN_ROWS_PER_VALUE = 1.5
"""A column can group the rows if its mean group has this many. With fewer, most groups are single rows."""


@dataclass(frozen=True)
class Column:
    """A numeric column with one value per row.

    Attributes:
        name: The name as the source spells it.
        kind: How `values` are to be interpreted. Durations and yes/no columns are amounts.
        values: Floats, with NaN where missing. A date is in days since 1970, and a category is its index
            in `levels`.
        levels: The labels of a category column.
        ordinal_values: For numbered labels such as "Week 7", a sort key per row. Otherwise None.
    """

    name: str
    kind: Literal["amount", "date", "category"]
    values: Array
    levels: tuple[str, ...] = ()
    ordinal_values: Array | None = None

    def select_rows(self, rows: Array) -> Self:
        """Return the column restricted to `rows`, a boolean mask or an array of indices."""
        ordinal_values = None if self.ordinal_values is None else self.ordinal_values[rows]
        return replace(self, values=self.values[rows], ordinal_values=ordinal_values)

    def to_ordinal(self) -> "Column":
        """Return the `ordinal_values` as an amount column, or this column if it has none."""
        return self if self.ordinal_values is None else Column(self.name, "amount", self.ordinal_values)

    def get_label(self, value: float) -> str:
        """Return the label of one of a category column's `values`."""
        return "missing" if np.isnan(value) else self.levels[int(value)]

    @property
    def missing_mask(self) -> Array:
        return np.asarray(np.isnan(self.values))

    @property
    def imputed_values(self) -> Array:
        """The values, with the median in place of NaN."""
        missing_mask = self.missing_mask
        if not missing_mask.any():
            return self.values
        return np.where(missing_mask, np.nanmedian(self.values), self.values)

    @cached_property
    def codes(self) -> Array:
        """Each row's index among the sorted distinct values. Missing is the last of them."""
        return np.asarray(np.unique(self.values, return_inverse=True)[1].astype(np.intp))

    @property
    def distinct_count(self) -> int:
        """The number of distinct values, counting missing as one."""
        return int(self.codes.max()) + 1

    @property
    def has_repeated_values(self) -> bool:
        """Whether values repeat often enough for the column to group the rows."""
        return len(self.values) >= MIN_ROWS_PER_VALUE * self.distinct_count

    @property
    def is_discrete(self) -> bool:
        """Whether it holds categories, dates or integers, any of which can identify units or periods."""
        return self.kind != "amount" or bool((np.nan_to_num(self.values) % 1 == 0).all())


@dataclass(frozen=True)
class Contrast:
    """One effect to estimate: a slope, treated against untreated, or one arm against the baseline arm.

    Attributes:
        name: The effect's name in the results.
        column: The name of the treatment column.
        d: The treatment of each row: an amount, or 1 for treated and 0 otherwise. NaN where missing.
        rows: A mask that excludes the rows of other arms.
        arm: The treated arm's label, if the column has more than two arms.
        baseline: The baseline arm's label, likewise.
    """

    name: str
    column: str
    d: Array
    rows: Array
    arm: str | None = None
    baseline: str | None = None


@dataclass(frozen=True)
class Table:
    """The parsed data, by role. Every array has one entry per data row of the source.

    Attributes:
        outcome: The outcome's values, with NaN where missing.
        contrasts: The effects to estimate.
        treatments: The treatment columns. Each is a control when another's effect is estimated.
        controls: The control columns.
        cluster: The cluster identifier, if the config names one.
        time: An amount or date column that orders the rows, if the config names one.
        numeric_roles: The values of each column in `EstimationConfig.numeric_roles`, by option name, such
            as "placebo".
        segments: The category column for segment effects, if the config names one.
        column_summaries: How each column was parsed, as in the result's `columns` field.
        warnings: What was skipped, recoded or assumed while reading.
        independence_warnings: Warnings that apply only if the design then treats the rows as independent.
    """

    outcome: Array
    contrasts: list[Contrast]
    treatments: list[Column]
    controls: list[Column]
    cluster: Column | None
    time: Column | None
    numeric_roles: dict[str, Array]
    segments: Column | None
    column_summaries: list[dict[str, Any]]
    warnings: list[Message]
    independence_warnings: list[Message]
