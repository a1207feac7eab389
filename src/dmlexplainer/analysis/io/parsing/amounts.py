"""Parsing of formatted numbers: 1,234.5 and 1.234,5, $1.05M, (30), 12% and 12 kg."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.text import is_missing_marker
from dmlexplainer.analysis.units import CURRENCY_PATTERN
from dmlexplainer.arrays import Array

FAST_PATH_SAMPLE_SIZE = 1000
"""Cells with a point that are checked for the form 1.234. One of any other form proves a decimal point."""
THREE_DIGIT_NUMBERS = range(100, 1000)
"""If the largest plain integer is one of these, larger values may be there with a thousands separator."""
MAX_CONTINUATION_RATIO = 2
"""1.357 is taken for 1357 only if that is less than this multiple of the largest plain integer."""
MIN_POINT_GROUPED_COUNT = 3
"""A point is usually decimal, so this many values such as 1.357 are needed to conclude otherwise."""

_AMOUNT_PATTERN = re.compile(
    rf"'?(?P<leading_sign>[-+(]?) ?(?P<leading_currency>{CURRENCY_PATTERN})? ?(?P<inner_sign>[-(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]{0,40}\d)?\.?(?:[eE][-+]?\d{1,3})?)"
    r" ?(?P<suffix>%|(?!/\d)(?:[^\W\d]|[/°]){1,12}\d?\.?)??"
    rf" ?(?P<trailing_currency>{CURRENCY_PATTERN})?(?P<trailing_sign>[-)]?)"
)
_DIGITS_PATTERNS = {
    mark: re.compile(
        rf"([1-9]\d{{0,2}}(({separator}\d\d)*[{separator}'’ ]\d{{3}})+|\d*)(\{mark}\d*)?([eE][-+]?\d+)?"
    )
    for mark, separator in ((".", ","), (",", r"\."))
}
"""Valid digit strings by decimal mark, with thousands in the Western or the Indian grouping."""
_ACCOUNTING_ZERO_PATTERN = re.compile(rf"({CURRENCY_PATTERN}) ?-|- ?({CURRENCY_PATTERN})")
_DASHES_TO_HYPHEN = str.maketrans("−–—", "---")
_CURRENCY_SYMBOLS = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£"}
_DECIMAL_POINT_CURRENCIES = ("$", "£")
_MAGNITUDE_EXPONENTS = {
    **dict.fromkeys(("k", "thousand", "tsd"), 3),
    **dict.fromkeys(("m", "mm", "mn", "mio", "million"), 6),
    **dict.fromkeys(("b", "bn", "billion"), 9),
}
_UNAMBIGUOUS_MAGNITUDES = _MAGNITUDE_EXPONENTS.keys() - {"m", "mm", "b"}
"""The other three can be metres, millimetres and bytes."""
_MAX_UNIT_SYMBOL_LENGTH = 2
"""In a unit this short, such as ms, a final s is not a plural."""


@dataclass(frozen=True)
class ParsedAmounts:
    """The result of parsing each cell of a column as a number. Each array has one entry per row.

    Attributes:
        values: The numbers, with NaN where a cell holds none.
        invalid_mask: Cells that are not missing, and hold no number or one in another unit than `unit`.
        ambiguous_mask: Cells whose point or comma could be a decimal mark or a thousands separator.
        unit: The most frequent unit or currency, or "" for none.
        decimal_mark: "." or "," if the cells themselves determine it, and otherwise "".
    """

    values: Array
    invalid_mask: Array
    ambiguous_mask: Array
    unit: str = ""
    decimal_mark: str = ""

    @property
    def number_mask(self) -> Array:
        return np.asarray(~np.isnan(self.values))


class _AmountTokens(NamedTuple):
    """The parts of one formatted number. `digits` still has its separators and exponent."""

    is_negative: bool
    digits: str
    currency: str
    suffix: str


def is_amount(text: str) -> bool:
    return _tokenize_amount(text) is not None


def parse_amounts(column: RawColumn) -> ParsedAmounts:
    """Parse every cell that holds a number. The caller decides whether the column as a whole is numeric."""
    if (plain_values := _parse_plain_numbers(column)) is not None:
        no_rows = np.zeros(len(plain_values), bool)
        has_fraction = (np.isfinite(plain_values) & (plain_values != plain_values.round())).any()
        return ParsedAmounts(plain_values, no_rows, no_rows, decimal_mark="." if has_fraction else "")

    texts, text_indices = column.unique_texts, column.text_indices
    candidates = {index: tokens for index, text in enumerate(texts) if (tokens := _tokenize_amount(text))}
    inferred_mark = _infer_decimal_mark([tokens.digits for tokens in candidates.values()], column.is_typed)
    implies_point = any(tokens.currency in _DECIMAL_POINT_CURRENCIES for tokens in candidates.values())
    known_mark = inferred_mark or ("." if implies_point else column.decimal_mark)
    mark = known_mark or "."
    amounts = {
        i: tokens for i, tokens in candidates.items() if _DIGITS_PATTERNS[mark].fullmatch(tokens.digits)
    }

    has_magnitudes = _has_magnitude_suffixes(list(amounts.values()))
    values, units = np.full(len(texts), np.nan), {}
    for index, tokens in amounts.items():
        values[index], units[index] = _evaluate_tokens(tokens, mark, has_magnitudes)
    unit, valid_indices = _find_common_unit(units, values, np.bincount(text_indices))

    is_invalid = [i not in valid_indices and not is_missing_marker(text) for i, text in enumerate(texts)]
    is_ambiguous = [not known_mark and i in amounts and _has_mark(text) for i, text in enumerate(texts)]
    return ParsedAmounts(
        values=values[text_indices],
        invalid_mask=np.array(is_invalid)[text_indices],
        ambiguous_mask=np.array(is_ambiguous)[text_indices],
        unit=unit,
        decimal_mark=inferred_mark,
    )


def _has_mark(text: str) -> bool:
    return "." in text or "," in text


def _parse_plain_numbers(column: RawColumn) -> Array | None:
    """Convert with NumPy, as a fast path. Return None unless all cells are unformatted and unambiguous."""
    cells = column.cells
    if not column.is_text:
        return cells.astype(float)
    sample = cells[np.strings.find(cells, ".") >= 0][:FAST_PATH_SAMPLE_SIZE].tolist()
    is_point_ambiguous = (
        not column.is_typed
        and bool(sample)
        and all(re.fullmatch(r"\W*[1-9]\d{0,2}\.\d{3}\s*", text) for text in sample)
    )
    # Python's float syntax accepts 1_000, which in a file is more likely an identifier.
    if not is_point_ambiguous and (np.strings.find(cells, "_") < 0).all():
        with suppress(ValueError):
            return np.where(cells == "", "nan", cells).astype(float)
    return None


def _tokenize_amount(text: str) -> _AmountTokens | None:
    """Split a formatted number into its parts, or return None if `text` is not one."""
    text = text.translate(_DASHES_TO_HYPHEN).replace(")%", "%)")
    if text.startswith('="'):  # exports write ="007" to stop a spreadsheet from reformatting it
        text = text[2:].removesuffix('"')
    if _ACCOUNTING_ZERO_PATTERN.fullmatch(text):
        return _AmountTokens(False, "0", "", "")
    if not (match := _AMOUNT_PATTERN.fullmatch(text)):
        return None
    currency = match["leading_currency"] or match["trailing_currency"] or ""
    signs = match["leading_sign"] + match["inner_sign"] + match["trailing_sign"]
    return _AmountTokens(
        is_negative=bool(signs.strip("+")),
        digits=match["digits"],
        currency=_CURRENCY_SYMBOLS.get(currency, currency),
        suffix=(match["suffix"] or "").rstrip("."),
    )


def _infer_decimal_mark(digit_strings: Sequence[str], is_typed: bool) -> str:
    """Return the mark under which more of the numbers are valid, or "" if it cannot be determined.

    A tie is broken by magnitude: 1,357 beside 968 continues the range of the plain integers.
    """
    marked = [digits for digits in digit_strings if _has_mark(digits)]
    point_count, comma_count = (
        sum(bool(_DIGITS_PATTERNS[mark].fullmatch(digits)) for digits in marked) for mark in ".,"
    )
    if point_count != comma_count:
        return "." if point_count > comma_count else ","

    largest_integer = max((int(digits) for digits in digit_strings if digits.isdecimal()), default=0)
    grouped = [digits for digits in marked if re.fullmatch(r"\d{1,3}[.,]\d{3}", digits)]
    if not grouped or largest_integer not in THREE_DIGIT_NUMBERS:
        return ""
    if all("," in digits for digits in grouped):
        return "."
    smallest_grouped = min(float(digits.replace(",", ".")) for digits in grouped) * 1000
    continues_range = smallest_grouped < MAX_CONTINUATION_RATIO * largest_integer
    return "," if continues_range and len(grouped) >= MIN_POINT_GROUPED_COUNT and not is_typed else ""


def _has_magnitude_suffixes(amounts: Sequence[_AmountTokens]) -> bool:
    """Return whether the suffixes K, M and B mean thousand, million and billion, and are not units."""
    with_b = [tokens for tokens in amounts if tokens.suffix == "B"]
    if with_b and all(tokens.digits.isdecimal() and not tokens.currency for tokens in with_b):
        return False  # these may be bytes
    suffixes = {tokens.suffix for tokens in amounts}
    return (
        any(tokens.currency for tokens in amounts)
        or any(suffix.lower() in _UNAMBIGUOUS_MAGNITUDES for suffix in suffixes)
        or {"", "M"} <= suffixes
    )


def _evaluate_tokens(tokens: _AmountTokens, decimal_mark: str, has_magnitudes: bool) -> tuple[float, str]:
    """Return the value and its unit. Scaling is applied to the exponent, so 1.05M is exactly 1050000."""
    mantissa, _, exponent = re.sub(rf"[^\d{decimal_mark}e+-]", "", tokens.digits.lower()).partition("e")
    suffix = tokens.suffix
    exponent_shift = -2 if suffix == "%" else 0
    if has_magnitudes and suffix.lower() in _MAGNITUDE_EXPONENTS:
        suffix, exponent_shift = "", _MAGNITUDE_EXPONENTS[suffix.lower()]
    value = float(f"{mantissa.replace(',', '.')}e{int(exponent or 0) + exponent_shift}")
    return -value if tokens.is_negative else value, tokens.currency + suffix


def _find_common_unit(units: dict[int, str], values: Array, row_counts: Array) -> tuple[str, set[int]]:
    """Return the unit of most rows, and the indices of the texts that agree with it.

    All three arguments are indexed by unique text. A zero agrees with any unit.
    """
    rows_per_unit: Counter[str] = Counter()
    for index, unit in units.items():
        if values[index]:
            rows_per_unit[unit] += int(row_counts[index])
    if "" in rows_per_unit and any(re.fullmatch(CURRENCY_PATTERN, unit) for unit in rows_per_unit):
        del rows_per_unit[""]  # a currency sign on only some amounts applies to all of them
    common_unit = max(rows_per_unit, key=lambda unit: rows_per_unit[unit], default="")
    accepted_units = {_normalize_unit(common_unit)}
    if re.fullmatch(CURRENCY_PATTERN, common_unit):
        accepted_units.add("")
    valid_indices = {
        i for i, unit in units.items() if _normalize_unit(unit) in accepted_units or not values[i]
    }
    return common_unit, valid_indices


def _normalize_unit(unit: str) -> str:
    """Return the unit in lower case and in the singular."""
    return unit.lower().removesuffix("s") if len(unit) > _MAX_UNIT_SYMBOL_LENGTH else unit.lower()
