"""One parser per column kind, with its validation. A `try_parse_` function returns None for another kind."""

import re
from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.io.parsing.amounts import ParsedAmounts
from dmlexplainer.analysis.io.parsing.dates import can_be_serial_dates, parse_dates
from dmlexplainer.analysis.io.parsing.durations import parse_durations
from dmlexplainer.analysis.io.parsing.parsed_column import ParsedColumn
from dmlexplainer.analysis.io.parsing.sentinels import detect_sentinel_rows
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.text import (
    NO_WORDS,
    YES_WORDS,
    is_missing_marker,
    make_comparison_key,
    make_label_key,
)
from dmlexplainer.analysis.messages import (
    AnalysisRefusal,
    Message,
    OptionReference,
    create_error,
    create_notice,
)
from dmlexplainer.analysis.units import CURRENCY_PATTERN
from dmlexplainer.arrays import Array

MAX_MAGNITUDE = 1e100
"""Larger values are not measurements, and products of a few of them would overflow float64."""
MAX_MISSING_DASH_FRACTION = 0.1
"""Dashes in more than this fraction of the rows may well be zeros, and not missing values."""
NEAR_ZERO_RATIO = 0.1
"""So may rarer dashes, if the smallest magnitude is below this fraction of the median."""
MAX_YES_NO_SPELLINGS = 100
"""A column with more unique texts is not yes/no, so its texts need not be examined."""

INVALID_CELL_ADVICE = create_error(
    "invalid_cell_advice",
    "Correct it, or name it as missing {missing}, or read the column as categories {categories}",
    missing=OptionReference("missing"),
    categories=OptionReference("categories"),
)
"""Ends the refusal of a cell that differs in kind from the rest of its column."""

_ZERO_OR_MISSING_MARKERS = frozenset({"-", "–", "—", "none"})


def find_first_error(column: RawColumn, *checks: tuple[Array, Message]) -> AnalysisRefusal | None:
    """Return the refusal for the first (row mask, reason) in `checks` that selects any row."""
    return next((column.create_cell_refusal(mask, reason) for mask, reason in checks if mask.any()), None)


def parse_category_column(column: RawColumn) -> ParsedColumn:
    """Encode each distinct cell as a level. NA is kept as one, with a notice."""
    levels, codes = column.encode_levels()
    notice = None
    if na_label := next((level for level in levels if make_comparison_key(level) == "na"), None):
        notice = create_notice(
            "na_category",
            "In {column:quoted}, {label:quoted} is kept as a category. If it means missing, say so {option}.",
            column=column.name,
            label=na_label,
            option=OptionReference("missing"),
        )
    return ParsedColumn("category", codes, levels=tuple(levels), notice=notice)


def parse_amount_column(
    column: RawColumn, amounts: ParsedAmounts, is_measured: bool, is_declared: bool
) -> ParsedColumn:
    """Validate a column of numbers. One with only 0 and 1 is yes/no, unless `is_declared`.

    Args:
        column: The raw cells.
        amounts: Their parsed values, of which at least one is a number.
        is_measured: Whether the column is an outcome or a treatment, where a dash must not be guessed at.
        is_declared: Whether the user declared the kind, which rules out sentinel values.
    """
    values = amounts.values
    notice = _describe_unit(column.name, amounts, can_be_dates=not (is_measured or is_declared))
    dash_mask = _find_dash_rows(column, values)
    if dash_mask.any() and all(map(_is_accounting_dash, set(column.cells[dash_mask].tolist()))):
        values, dash_mask = np.where(dash_mask, 0, values), np.zeros_like(dash_mask)
        notice = _describe_accounting_dash(column.name, notice)

    observed = values[~np.isnan(values)]
    magnitudes = np.abs(observed)
    is_zero_plausible = (
        dash_mask.mean() > MAX_MISSING_DASH_FRACTION
        or magnitudes.min() < NEAR_ZERO_RATIO * np.median(magnitudes)
    )
    sentinel_mask = detect_sentinel_rows(values)
    too_large = create_error("value_too_large", "which is too large to be a measurement")
    ambiguous_mark = create_error(
        "ambiguous_decimal_mark",
        "where the mark could be for decimals or for thousands. Remove any thousands separators",
    )
    sentinel = create_error(
        "suspected_missing_code",
        "which looks like a code for missing. Say that it is one {missing}, or that the column holds only "
        "real amounts {amounts}",
        missing=OptionReference("missing", f"{values[sentinel_mask.argmax()]:.15g}"),
        amounts=OptionReference("amounts"),
    )
    ambiguous_dash = create_error(
        "ambiguous_dash",
        "which could mean zero or missing. Write 0 there, or name it as missing {option}",
        option=OptionReference("missing"),
    )
    error = find_first_error(
        column,
        (np.abs(values) > MAX_MAGNITUDE, too_large),
        (amounts.ambiguous_mask, ambiguous_mark),
        (sentinel_mask & (not is_declared), sentinel),
        (dash_mask & (is_measured and is_zero_plausible), ambiguous_dash),
    )
    if not amounts.unit and not is_declared and np.isin(observed, (0, 1)).all():
        return replace(_build_yes_no_column(column.name, values), error=error)
    return ParsedColumn("amount", values, amounts.unit, notice=notice, error=error)


def _describe_unit(column_name: str, amounts: ParsedAmounts, can_be_dates: bool) -> Message | None:
    """Return a notice about a unit other than a currency, or about numbers that may be serial dates."""
    if amounts.unit == "%":
        template = "{column:quoted} is in percent, so 12% is read as 0.12."
        return create_notice("percent_unit", template, column=column_name)
    if amounts.unit and not re.fullmatch(CURRENCY_PATTERN, amounts.unit):
        template = "{column:quoted} is read as numbers, in units of {unit:quoted}."
        return create_notice("amount_unit", template, column=column_name, unit=amounts.unit)
    if can_be_dates and not amounts.unit and can_be_serial_dates(amounts.values):
        template = "{column:quoted} is read as amounts. If those are a spreadsheet’s dates, say so {option}."
        return create_notice(
            "possible_serial_dates", template, column=column_name, option=OptionReference("dates")
        )
    return None


def _find_dash_rows(column: RawColumn, values: Array) -> Array:
    """Return a mask of the dashes and Nones, which may mean zero, in a column that has no explicit zero."""
    missing_mask = np.isnan(values)
    dash_mask = np.zeros(len(values), bool)
    if column.is_text and missing_mask.any() and not (values == 0).any():
        dash_mask[missing_mask] = column.select_rows(missing_mask).match_keys(_ZERO_OR_MISSING_MARKERS)
    return dash_mask


def _is_accounting_dash(cell: str) -> bool:
    """Return whether the cell is a spreadsheet's accounting format for zero: a dash padded with spaces."""
    return bool(re.fullmatch(r" *- +", cell))


def _describe_accounting_dash(column_name: str, unit_notice: Message | None) -> Message:
    """Return the notice that dashes are zeros, preceded by `unit_notice` if there is one."""
    template = "In {column:quoted}, a dash is read as zero, as in accounts."
    if unit_notice:
        template = "{unit_notice} " + template
    return create_notice("accounting_dash", template, column=column_name, unit_notice=unit_notice)


def try_parse_yes_no_column(column: RawColumn) -> ParsedColumn | None:
    """Parse a column in which every cell is a word for yes or no, or missing."""
    if len(column.unique_texts) > MAX_YES_NO_SPELLINGS:
        return None
    keys = {make_label_key(text) for text in column.unique_texts if not is_missing_marker(text)}
    yes_keys = YES_WORDS | {"x"} if keys == {"x"} else YES_WORDS  # a lone x is a tick
    if not keys or not keys <= yes_keys | NO_WORDS:
        return None
    # Beside an explicit no, None is Python's missing value. Without one, None or a dash means no.
    no_keys = NO_WORDS if keys & NO_WORDS else _ZERO_OR_MISSING_MARKERS
    yes_mask, no_mask = (
        column.match_keys(yes_keys, make_label_key),
        column.match_keys(no_keys, make_label_key),
    )
    return _build_yes_no_column(column.name, np.select([yes_mask, no_mask], [1.0, 0.0], np.nan))


def _build_yes_no_column(column_name: str, values: Array) -> ParsedColumn:
    """Wrap values of 1, 0 and NaN. If there is no 0, only the yeses were entered, so NaN becomes 0."""
    if (values == 0).any() or not np.isnan(values).any():
        return ParsedColumn("yes/no", values)
    template = "{column:quoted} holds only yes or blank, so blank is read as no."
    notice = create_notice("blank_means_no", template, column=column_name)
    return ParsedColumn("yes/no", np.nan_to_num(values), notice=notice)


def try_parse_duration_column(column: RawColumn) -> ParsedColumn | None:
    """Parse a column in which most non-missing cells are durations."""
    values, unit = parse_durations(column)
    invalid_mask = _find_invalid_minority(column, values)
    if invalid_mask is None:
        return None
    template = "{column:quoted} is read as a length of time, in {unit}."
    first_duration = str(column.cells[np.isfinite(values).argmax()]).strip()
    if re.fullmatch(r"\d+:\d\d", first_duration):
        template += " 1:30 is taken to be an hour and a half."
    notice = create_notice("duration_unit", template, column=column.name, unit=unit)
    invalid_duration = create_error(
        "invalid_duration",
        "which is not a length of time like the others. {advice}",
        advice=INVALID_CELL_ADVICE,
    )
    error = find_first_error(column, (invalid_mask, invalid_duration))
    return ParsedColumn("duration", values, unit, notice=notice, error=error)


def try_parse_date_column(column: RawColumn) -> ParsedColumn | None:
    """Parse a column in which most non-missing cells are dates."""
    days, ambiguous_mask = parse_dates(column)
    invalid_mask = _find_invalid_minority(column, days)
    if invalid_mask is None:
        return None
    invalid_date = create_error(
        "invalid_date", "which is not a date like the others. {advice}", advice=INVALID_CELL_ADVICE
    )
    ambiguous_order = create_error(
        "ambiguous_date_order", "which could be day first or month first. Write dates as 2024-01-31"
    )
    sentinel = create_error(
        "suspected_missing_date",
        "which looks like a code for no date. Name it as missing {option}",
        option=OptionReference("missing"),
    )
    error = find_first_error(
        column,
        (invalid_mask, invalid_date),
        (ambiguous_mask, ambiguous_order),
        (detect_sentinel_rows(days, is_date=True), sentinel),
    )
    return ParsedColumn("date", days, error=error)


def _find_invalid_minority(column: RawColumn, values: Array) -> Array | None:
    """Return a mask of the non-missing cells that failed to parse, or None unless most cells parsed."""
    unparsed_mask = np.isnan(values)
    if unparsed_mask.all():
        return None
    invalid_mask = unparsed_mask & ~column.map_texts(is_missing_marker)
    return np.asarray(invalid_mask) if invalid_mask.sum() < (~unparsed_mask).sum() else None
