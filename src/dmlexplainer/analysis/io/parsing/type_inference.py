"""Inference of a column's kind from its cells, its dtype or the user's declaration, but never its name."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.io.parsing.amounts import ParsedAmounts, parse_amounts
from dmlexplainer.analysis.io.parsing.column_parsers import (
    INVALID_CELL_ADVICE,
    find_first_error,
    parse_amount_column,
    parse_category_column,
    try_parse_date_column,
    try_parse_duration_column,
    try_parse_yes_no_column,
)
from dmlexplainer.analysis.io.parsing.dates import convert_numeric_dates, has_compact_dates, is_date_like
from dmlexplainer.analysis.io.parsing.parsed_column import ParsedColumn
from dmlexplainer.analysis.io.raw_column import SAMPLE_SIZE, TEXT_DTYPE, RawColumn
from dmlexplainer.analysis.io.text import is_missing_marker, make_comparison_key, make_label_key
from dmlexplainer.analysis.messages import AnalysisRefusal, OptionReference, create_error, create_notice
from dmlexplainer.analysis.units import CURRENCY_PATTERN

MAX_MIXED_LEVELS = 12
"""With up to this many unique texts, a mixture such as 1, 2 and 3+ is a scale, and not numbers with typos."""

_TOP_CODE_PATTERN = re.compile(
    r"(?i)(?:>=?|≥|over) ?(?P<after_prefix>.+)|(?P<before_suffix>.+?)(?: ?\+| (?:or|and) (?:more|over|older))"
)
_DECORATED_DECIMAL_PATTERN = re.compile(r"\D{0,6}\d[\d, ]*\.\d+\D{0,6}")

_UNREADABLE_DATE = create_error(
    "unreadable_date",
    "a date in a spelling that cannot be read for certain. Write dates as 2024-01-31, or read the column as "
    "categories {option}",
    option=OptionReference("categories"),
)
_UNREADABLE_NUMBER = create_error(
    "unreadable_number",
    "which looks like a number in a spelling that cannot be read. {advice}",
    advice=INVALID_CELL_ADVICE,
)
_INVALID_MEASUREMENT_ADVICE = create_error(
    "invalid_measurement_advice",
    "Correct it, or name it as missing {option}",
    option=OptionReference("missing"),
)
MAJORITY_SHARE = 0.5
"""If more than this share of the cells are numbers, the others are errors and not categories."""


def parse_column(
    column: RawColumn, declared_kind: str | None = None, is_measured: bool = False
) -> ParsedColumn:
    """Infer the column's kind and convert it to numbers. An unusable column is returned with its `error`.

    Args:
        column: The raw cells.
        declared_kind: "amount", "category" or "date" if the user declared one.
        is_measured: Whether the column is an outcome or a treatment. A guess about one of their cells would
            change the estimate, so they are parsed more strictly.
    """
    if declared_kind == "category" or (column.is_categorical and not declared_kind):
        return parse_category_column(column)
    if not declared_kind and not is_measured and has_compact_dates(column):
        dates = try_parse_date_column(column)
        if dates and not dates.error:
            return dates

    amounts = parse_amounts(column)
    if amounts.number_mask.any() and not amounts.invalid_mask.any():
        if declared_kind != "date":
            return parse_amount_column(column, amounts, is_measured, is_declared=declared_kind is not None)
        if not has_compact_dates(column):
            return ParsedColumn("date", convert_numeric_dates(amounts.values))

    parsed = (
        try_parse_yes_no_column(column) or try_parse_duration_column(column) or try_parse_date_column(column)
    )
    if parsed:
        return replace(parsed, kind="amount") if declared_kind == "amount" else parsed
    return _parse_mixed_column(column, amounts, declared_kind, is_measured)


def _parse_mixed_column(
    column: RawColumn, amounts: ParsedAmounts, declared_kind: str | None, is_measured: bool
) -> ParsedColumn:
    """Parse a column that no parser accepts: as categories, unless it is mostly numbers or date-like."""
    has_many_texts = len(column.unique_texts) > MAX_MIXED_LEVELS
    can_be_unreadable = has_many_texts and not declared_kind
    non_missing_mask = amounts.number_mask | amounts.invalid_mask
    if declared_kind == "date" or (can_be_unreadable and is_date_like(column.unique_texts[:SAMPLE_SIZE])):
        error = find_first_error(column, (non_missing_mask, _UNREADABLE_DATE))
        return ParsedColumn("date", amounts.values, error=error)
    if can_be_unreadable and _has_unreadable_decimals(column, amounts):
        error = find_first_error(column, (amounts.invalid_mask, _UNREADABLE_NUMBER))
        return ParsedColumn("amount", amounts.values, error=error)

    is_mostly_numeric = amounts.number_mask.sum() > MAJORITY_SHARE * non_missing_mask.sum()
    # If every invalid cell is still a number, it is invalid only by its unit.
    is_money = (
        re.fullmatch(CURRENCY_PATTERN, amounts.unit) and amounts.number_mask[amounts.invalid_mask].all()
    )
    is_numeric = is_mostly_numeric and (has_many_texts or is_measured or is_money)
    if not declared_kind and (not is_numeric or _has_coded_labels(column.unique_texts)):
        return parse_category_column(column)

    if not is_measured and (top_coded := _try_parse_top_coded_column(column, amounts, bool(declared_kind))):
        return top_coded
    error = _find_invalid_amount_error(
        column, amounts, can_be_categories=not (is_measured and has_many_texts)
    )
    return ParsedColumn("amount", amounts.values, amounts.unit, error=error)


def _has_unreadable_decimals(column: RawColumn, amounts: ParsedAmounts) -> bool:
    """Return whether most of a sample are decimals with unknown decoration, such as ▲3.5."""
    texts = column.unique_texts[:SAMPLE_SIZE]
    decimal_count = sum(bool(_DECORATED_DECIMAL_PATTERN.fullmatch(text)) for text in texts)
    parsed_count = int(amounts.number_mask[:SAMPLE_SIZE].sum())
    return decimal_count > MAJORITY_SHARE * len(texts) > parsed_count


def _has_coded_labels(texts: Sequence[str]) -> bool:
    """Return whether the texts are distinct coded labels such as "2. Email", or seats such as 12A."""
    labels = [text for text in texts if not is_missing_marker(text)]
    words = {make_label_key(label) for label in labels if make_label_key(label) != make_comparison_key(label)}
    return len(words) == len(labels) or all(re.fullmatch(r"\d+[A-J]", label) for label in labels)


def _try_parse_top_coded_column(
    column: RawColumn, amounts: ParsedAmounts, is_declared: bool
) -> ParsedColumn | None:
    """Parse a column whose only invalid text is a top code such as 85+, if no other value exceeds it."""
    invalid_texts = column.select_rows(amounts.invalid_mask).unique_texts
    if len(invalid_texts) != 1 or not (match := _TOP_CODE_PATTERN.fullmatch(invalid_texts[0])):
        return None
    bound_cell = np.array([match["after_prefix"] or match["before_suffix"]], TEXT_DTYPE)
    bound = parse_amounts(replace(column, cells=bound_cell)).values[0]
    if np.isnan(bound) or bound < np.nanmax(amounts.values, initial=-np.inf):
        return None
    top_coded = replace(amounts, values=np.where(amounts.invalid_mask, bound, amounts.values))
    notice = create_notice(
        "top_coded_value",
        "In {column:quoted}, {cell:quoted} is read as {value:g}.",
        column=column.name,
        cell=column.cells[amounts.invalid_mask.argmax()],
        value=float(bound),
    )
    parsed = parse_amount_column(column, top_coded, is_measured=False, is_declared=is_declared)
    return replace(parsed, notice=notice)


def _find_invalid_amount_error(
    column: RawColumn, amounts: ParsedAmounts, can_be_categories: bool
) -> AnalysisRefusal | None:
    """Return the refusal for the first cell that is not a number, or else the first in another unit."""
    comparison = " like the others" if amounts.number_mask.any() else ""
    not_a_number = create_error(
        "invalid_number",
        "which is not a number" + comparison + ". {advice}",
        advice=INVALID_CELL_ADVICE if can_be_categories else _INVALID_MEASUREMENT_ADVICE,
    )
    other_cells = "the others are in {unit:quoted}" if amounts.unit else "the others have no unit"
    mixed_units = create_error(
        "mixed_units", "while " + other_cells + ". Put the whole column in one unit", unit=amounts.unit
    )
    return find_first_error(
        column,
        (amounts.invalid_mask & ~amounts.number_mask, not_a_number),
        (amounts.invalid_mask, mixed_units),
    )
