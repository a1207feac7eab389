"""Conversion of a parsed column for its role: outcome, control, time or segment."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.io.parsing.parsed_column import ParsedColumn
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.messages import Message, create_error, create_notice, create_warning
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array

MAX_SEGMENT_VALUES = 8
"""A numeric column with more unique values is cut at its quartiles, so that segments stay large."""
QUARTILES = (0.25, 0.5, 0.75)

_NUMBERED_LABEL_PATTERN = re.compile(r"(?:(?P<year>\d{4})\W?)?[^\W\d]+\W?(?P<number>\d{1,9})")
_YEAR_SORT_WEIGHT = 1e9
"""Exceeds any nine-digit `number`, so that labels sort by year first."""


def convert_outcome(raw: RawColumn, parsed: ParsedColumn, warnings: list[Message]) -> ParsedColumn:
    """Return an outcome column, recoding 1 and 2 to 0 and 1. A binary coding is reported in `warnings`.

    Raises:
        Refusal: If the column holds categories or dates.
    """
    if parsed.kind in ("category", "date"):
        reason = create_error(
            "non_numeric_outcome", "but it must hold numbers, or yes and no. Write two outcomes as 1 and 0"
        )
        raise raw.create_cell_refusal(~np.isnan(parsed.values), reason)
    if parsed.kind == "yes/no":
        yes_text = _find_first_text(raw, parsed.values == 1)
        no_text = _find_first_text(raw, parsed.values == 0)
        if yes_text not in (None, "1", "1.0") and no_text is not None:
            template = "In {column:quoted}, {yes:quoted} is read as 1 and {no:quoted} as 0."
            warnings.append(
                create_notice(
                    "outcome_coding", template, column=raw.name, yes=yes_text, no=no_text or "blank"
                )
            )
    elif not parsed.unit and np.unique(parsed.observed_values).tolist() == [1, 2]:
        template = (
            "In {column:quoted}, 2 is read as yes and 1 as no. If 1 means yes, reverse the effect’s sign."
        )
        warnings.append(create_warning("outcome_coded_1_2", template, column=raw.name))
        return replace(parsed, kind="yes/no", values=parsed.values - 1)
    return parsed


def _find_first_text(raw: RawColumn, row_mask: Array) -> str | None:
    """Return the normalized text of the first selected cell, or None if none is selected."""
    return next(iter(raw.select_rows(np.flatnonzero(row_mask)[:1]).unique_texts), None)


def convert_control(name: str, parsed: ParsedColumn) -> Column:
    """Return a control column. If all its categories are numbered labels, it also has `ordinal_values`."""
    if parsed.kind != "category":
        return Column(name, "date" if parsed.kind == "date" else "amount", parsed.values)
    sort_keys = _compute_level_sort_keys(parsed.levels)
    ordinal_values = None
    if not np.isnan(sort_keys).any():
        level_indices = np.nan_to_num(parsed.values, nan=len(sort_keys)).astype(np.intp)
        ordinal_values = np.append(sort_keys, np.nan)[level_indices]
    return Column(name, "category", parsed.values, parsed.levels, ordinal_values)


def _compute_level_sort_keys(levels: Sequence[str]) -> Array:
    """Return a sort key for each numbered label, such as "Week 7" or "2024 wave 2", and NaN for any other."""
    sort_keys = np.full(len(levels), np.nan)
    for index, level in enumerate(levels):
        if match := _NUMBERED_LABEL_PATTERN.fullmatch(level):
            sort_keys[index] = _YEAR_SORT_WEIGHT * int(match["year"] or 0) + int(match["number"])
    return sort_keys


def convert_time(raw: RawColumn, parsed: ParsedColumn) -> Column:
    """Return a column that orders the rows: numbers, dates, or the ranks of numbered labels.

    Raises:
        Refusal: If a category is not a numbered label.
    """
    column = convert_control(raw.name, parsed)
    if column.kind != "category":
        return column
    if column.ordinal_values is None:
        unordered_levels = np.flatnonzero(np.isnan(_compute_level_sort_keys(parsed.levels)))
        reason = create_error("unordered_time", "which is not a date or a number")
        raise raw.create_cell_refusal(np.isin(column.values, unordered_levels), reason)
    ranks = np.unique(column.ordinal_values).searchsorted(column.ordinal_values)
    return Column(raw.name, "amount", np.where(column.missing_mask, np.nan, ranks))


def convert_segments(name: str, parsed: ParsedColumn) -> Column:
    """Return a category column with a segment per category, per numeric value, or per quartile."""
    if parsed.kind == "category":
        return convert_control(name, parsed)
    upper_bounds = np.unique(parsed.observed_values)
    if len(upper_bounds) > MAX_SEGMENT_VALUES:
        upper_bounds = np.unique(np.quantile(parsed.observed_values, QUARTILES))
    codes = np.where(np.isnan(parsed.values), np.nan, upper_bounds.searchsorted(parsed.values))
    labels = tuple(parsed.format_range(parsed.values[codes == code]) for code in range(len(upper_bounds) + 1))
    return Column(name, "category", codes, labels)
