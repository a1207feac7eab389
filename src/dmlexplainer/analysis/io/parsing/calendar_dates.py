"""Parsing of calendar dates without a time of day, inferring one order of day, month and year per column."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime

import numpy as np
from dateutil import parser

EPOCH = datetime(1970, 1, 1)
YEAR_PATTERN = r"(?:19|20)\d\d"
DATE_VOCABULARY = parser.parserinfo()
"""The English names of months and weekdays, and filler words such as "of"."""

MAX_DATE_LENGTH = 40
"""Longer text is not a date. "Wednesday, the 30th of September, 2020" has 38 characters."""
MAX_YEAR_VARIETY_RATIO = 0.5
"""In 23-01-05 the first field is the year if it has under this many unique values per value of the last."""
MIN_REGULAR_STEP_COUNT = 12
"""Twelve dates can be the first of each month or the first days of January; thirteen show which."""
MAX_REGULAR_STEP_RATIO = 4
"""A regular series has no gap of this many median steps. A weekend among working days is three."""
CENTURY_PIVOT = 50
"""The latest two-digit year is in the 1900s if it is at least this, as in RFC 5280."""

DateFields = tuple[str, ...]
"""A date's three numbers in written order, or () for no date. A named month is "M" and its number."""

_NAMED_MONTH_PREFIX = "M"
_MONTHS_PER_PERIOD = {"m": 1, "q": 3, "h": 6}
_PERIOD_PATTERNS = [
    re.compile(rf"(?i)(?P<year>{YEAR_PATTERN})\W?(?P<period_type>[qhwm])(?P<number>\d\d?)"),
    re.compile(rf"(?i)(?P<period_type>[qhw])(?:eek|k)? ?(?P<number>\d\d?)\W+(?P<year>{YEAR_PATTERN})"),
]
"""A numbered quarter, half, week or month of a year: 2024-Q1, or Week 7, 2024."""


def parse_calendar_dates(texts: Sequence[str]) -> list[dict[str, float]]:
    """Parse unique texts under the field order that fits the most of them.

    Returns:
        A mapping from each text to its days since 1970, or to NaN. There are two mappings if day-first and
        month-first fit equally well, and otherwise one.
    """
    if all(_is_year_range(text) for text in texts if text):
        fields_by_text: dict[str, DateFields] = dict.fromkeys(texts, ())
    else:
        fields_by_text = {text: _split_date_fields(text) for text in texts}
    orders = ("ymd",) if _is_short_year_first(fields_by_text.values()) else ("dmy", "mdy")
    candidates = [_convert_to_days(fields_by_text, order) for order in orders]
    failure_counts = [int(np.isnan(list(days.values())).sum()) for days in candidates]
    best = [
        days for days, count in zip(candidates, failure_counts, strict=True) if count == min(failure_counts)
    ]
    return [days for days in best if _is_regularly_spaced(days.values())] or best


def _is_year_range(text: str) -> bool:
    """Return whether `text` names two consecutive years, such as the season 2009/10."""
    return bool(re.fullmatch(rf"{YEAR_PATTERN}\W\d\d", text)) and int(text[5:]) == (int(text[:4]) + 1) % 100


def _is_named_month(field: str) -> bool:
    return field.startswith(_NAMED_MONTH_PREFIX)


def _is_full_year(field: str) -> bool:
    return len(field) == len("yyyy")


def _is_short_year_first(dates: Iterable[DateFields]) -> bool:
    """Return whether the dates with a two-digit year start with it. The year is the end that varies less."""
    ends = [(fields[0], fields[2]) for fields in dates if fields]
    short_ends = [(first, last) for first, last in ends if max(len(first), len(last)) < len("yyyy")]
    firsts, lasts = {first for first, _ in short_ends}, {last for _, last in short_ends}
    return (
        len(firsts) < MAX_YEAR_VARIETY_RATIO * len(lasts)
        and all(len(first) == len("yy") and not _is_named_month(first) for first in firsts)
        and all(last <= "31" or len(last) == 1 for last in lasts)  # each can be a day of the month
    )


def _is_regularly_spaced(days: Iterable[float]) -> bool:
    """Return whether the dates have no large gap, as the wrong field order would create in a long series."""
    values = np.array(list(days))
    steps = np.diff(np.unique(values[~np.isnan(values)]))
    return len(steps) >= MIN_REGULAR_STEP_COUNT and bool(
        steps.max() < MAX_REGULAR_STEP_RATIO * np.median(steps)
    )


def _split_date_fields(text: str) -> DateFields:
    """Return the three fields of a date. A month, quarter or week stands for its first day."""
    for pattern in _PERIOD_PATTERNS:
        if match := pattern.fullmatch(text):
            return _get_period_start(int(match["year"]), match["period_type"].lower(), int(match["number"]))
    if len(text) > MAX_DATE_LENGTH:
        return ()
    text = re.sub(rf"^(\d\d?)(\d\d)({YEAR_PATTERN})(\.0)?$", r"\1 \2 \3", text)  # 01042016
    text = re.sub(rf"^({YEAR_PATTERN})(\d\d)(\d\d)?(\.0)?$", r"\1 \2 \3", text)  # 20160401 and 201604
    text = re.sub(rf"^({YEAR_PATTERN}-\d\d-\d\d)/{YEAR_PATTERN}-\d\d-\d\d$", r"\1", text)  # a pandas week
    fields = []
    for token in re.findall(r"\d+|[^\W\d年月日]+", text):
        if month := DATE_VOCABULARY.month(token):
            fields.append(f"{_NAMED_MONTH_PREFIX}{month}")
        elif token.isdecimal():
            fields.append(token)
        elif not DATE_VOCABULARY.jump(token) and DATE_VOCABULARY.weekday(token) is None:
            return ()
    if len(fields) == 2:
        first, second = fields
        if _is_full_year(first):  # 2016-04
            return (first, second, "1")
        if _is_full_year(second) or re.fullmatch(r"[^\W\d]+(-| ?['’])\d\d", text):  # 04/2016 and Apr-16
            return ("1", _NAMED_MONTH_PREFIX + first.lstrip(_NAMED_MONTH_PREFIX), second)
    return tuple(fields) if len(fields) == 3 else ()


def _get_period_start(year: int, period_type: str, number: int) -> DateFields:
    """Return the first day of a month ("m"), quarter ("q"), half ("h") or ISO week ("w"), or () if none."""
    with suppress(ValueError):
        if month_count := _MONTHS_PER_PERIOD.get(period_type):
            first_day = date(year, 1 + month_count * (number - 1), 1)
        else:
            first_day = date.fromisocalendar(year, number, 1)
        return tuple(first_day.isoformat().split("-"))
    return ()


def _convert_to_days(fields_by_text: dict[str, DateFields], column_order: str) -> dict[str, float]:
    """Return each text's days since 1970, or NaN, under a `column_order` such as "dmy"."""
    dates = {
        text: dict(zip(_resolve_field_order(fields, column_order), fields, strict=True))
        for text, fields in fields_by_text.items()
        if fields
    }
    full_years = _expand_short_years(
        {int(ymd["y"]) for ymd in dates.values() if re.fullmatch(r"\d\d", ymd["y"])}
    )
    days = dict.fromkeys(fields_by_text, np.nan)
    for text, ymd in dates.items():
        if len(ymd["y"]) not in (len("yy"), len("yyyy")):
            continue
        with suppress(ValueError, OverflowError):
            year = int(ymd["y"]) if _is_full_year(ymd["y"]) else full_years[int(ymd["y"])]
            month = int(ymd["m"].lstrip(_NAMED_MONTH_PREFIX))
            days[text] = (datetime(year, month, int(ymd["d"])) - EPOCH).days
    return days


def _resolve_field_order(fields: DateFields, column_order: str) -> str:
    """Return one date's field order: a four-digit year or a named month overrides `column_order`."""
    first, middle, last = fields
    if _is_full_year(first):
        return "ymd"
    if _is_named_month(first):
        return "mdy"
    if (_is_full_year(last) and column_order == "ymd") or (_is_named_month(middle) and column_order == "mdy"):
        return "dmy"
    return column_order


def _expand_short_years(short_years: set[int]) -> dict[int, int]:
    """Map two-digit years to the full years with the smallest range: 45 to 05 is 1945 to 2005."""
    years = sorted(short_years)
    if not years:
        return {}
    cyclic_gaps = np.diff([*years, years[0] + 100])
    latest = years[int(np.argmax(cyclic_gaps))]
    century = 1900 if latest >= CENTURY_PIVOT else 2000
    return {year: century + year - 100 * (year > latest) for year in years}
