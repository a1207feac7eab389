"""Parsing of timestamps and numeric dates into days since 1970, and detection of date-like columns."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import numpy as np
from dateutil import parser

from dmlexplainer.analysis.io.parsing.calendar_dates import (
    DATE_VOCABULARY,
    EPOCH,
    YEAR_PATTERN,
    parse_calendar_dates,
)
from dmlexplainer.analysis.io.raw_column import SAMPLE_SIZE, RawColumn
from dmlexplainer.arrays import Array

SECONDS_PER_DAY = 86_400
DAYS_PER_YEAR = 365.25
MAX_TIMESTAMP_LENGTH = 79
"""Longer text is not searched for a time of day, to bound the cost of matching."""
DAYLIGHT_SAVING_SECONDS = 3600
"""UTC offsets that differ by no more than this are one time zone, with and without daylight saving."""
MIN_COMPACT_DATE_COUNT = 4
"""Fewer unique numbers than this can all have the form 201604 by chance."""
SERIAL_EPOCH = 25_569
"""The spreadsheet serial number of 1970-01-01."""
MIN_PLAUSIBLE_SERIAL, MAX_PLAUSIBLE_SERIAL = 36_525, 51_137
"""Exclusive bounds on the spreadsheet serial numbers of the days from 2000 to 2040."""
MAX_YEAR, MAX_SERIAL, MAX_UNIX_SECONDS = 3000, 1e6, 1e11
"""Magnitudes that separate years, serial numbers, Unix seconds and milliseconds, for any realistic date."""
MONTHS_PER_YEAR = 12
MAX_DATE_WORD_COUNT = MONTHS_PER_YEAR + 7 + 2
"""A column of dates has no more unique words than the months, the weekdays and two time zones."""

_TIME_PATTERN = re.compile(
    r"(?i)(?:T|\b|(?<=\d{4}):)(?P<time>\d{1,2}(?::\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?| ?[ap]m))"
    r"(?P<fraction>\.\d+)? ?(?-i:Z|[A-Z]{1,3}T|UTC)?"
    r" ?(?:(?P<offset_hours>[-+]\d\d?):?(?P<offset_minutes>\d\d)?)?(?: \(.*\)| \w+/\w+)?(?= |$)"
)
_COMPACT_DATE_PATTERN = re.compile(
    rf"{YEAR_PATTERN}(\.?(0[1-9]|1[0-2])|(0[1-9]|1[0-2])[0-3]\d)"  # 2016.04, 201604 and 20160401
    rf"|((0?[1-9]|1[0-2])\.|[0-3]?\d[0-3]\d){YEAR_PATTERN}"  # 04.2016 and 01042016
)
_DATE_LIKE_PATTERN = re.compile(
    rf"(\D+ )?\d\d?\W{{0,2}}(de )?[^\W\d]{{3,}}\W{{0,2}}(de )?({YEAR_PATTERN}|\d\d)?"  # 1 de abril de 2016
    rf"|[^\W\d]{{3,}}\W{{1,2}}\d\d?\W{{1,2}}{YEAR_PATTERN}"  # avril 1, 2016
    rf"|\d\d?\W\d\d?\W({YEAR_PATTERN}|\d\d)|{YEAR_PATTERN}\W\d\d?\W\d\d?(\D.*)?|\d\d?/\d\d?"
)
_MONTH_YEAR_PATTERN = re.compile(r"(?P<month>[^\W\d]{3,})\W{1,2}(?:19|20)?\d\d?")


def parse_dates(column: RawColumn) -> tuple[Array, Array]:
    """Parse each cell as a date with an optional time of day.

    Returns:
        Fractional days since 1970, with NaN where a cell holds no date; and a mask of the rows whose date
        depends on whether the day or the month is first, if the column does not determine that.
    """
    date_texts, seconds = _split_time_of_day(column.unique_texts)
    candidates = parse_calendar_dates(list(dict.fromkeys(date_texts)))
    days = np.array([candidates[0][text] for text in date_texts])
    alternative_days = np.array([candidates[-1][text] for text in date_texts])
    is_ambiguous = np.abs(days - alternative_days) > 0  # False for NaN, unlike !=
    return (days + seconds / SECONDS_PER_DAY)[column.text_indices], is_ambiguous[column.text_indices]


def _split_time_of_day(texts: Sequence[str]) -> tuple[list[str], Array]:
    """Return each text without its time of day, and that time in seconds since midnight.

    Local time is kept, since it determines the hour and the weekday. If there are several time zones, the
    times are converted to UTC, so that they order the rows.
    """
    date_texts = []
    seconds, utc_offsets = np.zeros((2, len(texts)))
    parse_time = cache(_parse_time_of_day)
    for index, text in enumerate(texts):
        if len(text) <= MAX_TIMESTAMP_LENGTH and (match := _TIME_PATTERN.search(text)):
            seconds[index] = parse_time(match["time"]) + float(match["fraction"] or 0)
            if hours := match["offset_hours"]:
                minutes = hours[0] + (match["offset_minutes"] or "0")  # with the sign of the hours
                utc_offsets[index] = 3600 * int(hours) + 60 * int(minutes)
            text = f"{text[: match.start()]} {text[match.end() :]}".strip()
        date_texts.append(text)
    has_several_zones = np.ptp(utc_offsets) > DAYLIGHT_SAVING_SECONDS
    return date_texts, seconds - utc_offsets if has_several_zones else seconds


def _parse_time_of_day(text: str) -> float:
    """Return the seconds since midnight, or NaN for an invalid time."""
    with suppress(ValueError, OverflowError):
        return float((parser.parse(text, default=EPOCH) - EPOCH).total_seconds())
    return np.nan


def has_compact_dates(column: RawColumn) -> bool:
    """Return whether the column's numbers all have the form of a date, such as 20160401 or 04.2016."""
    texts = map(str, column.cells[:SAMPLE_SIZE].tolist())
    numbers = [text.removesuffix(".0") for text in texts if text[:1].isdecimal()]
    return (
        bool(numbers)
        and all(map(_COMPACT_DATE_PATTERN.fullmatch, numbers))
        and len(column.unique_texts) >= MIN_COMPACT_DATE_COUNT
    )


def can_be_serial_dates(numbers: Array) -> bool:
    """Return whether the numbers could be a spreadsheet's dates, exported without their format."""
    return bool(np.nanmin(numbers) > MIN_PLAUSIBLE_SERIAL and np.nanmax(numbers) < MAX_PLAUSIBLE_SERIAL)


def convert_numeric_dates(numbers: Array) -> Array:
    """Convert years, spreadsheet serial numbers, or Unix seconds or milliseconds to days since 1970."""
    magnitude = np.nanmedian(np.abs(numbers))
    if magnitude < MAX_YEAR:
        return np.asarray((numbers - EPOCH.year) * DAYS_PER_YEAR)
    if magnitude < MAX_SERIAL:
        return numbers - SERIAL_EPOCH
    return numbers / (SECONDS_PER_DAY if magnitude < MAX_UNIX_SECONDS else 1000 * SECONDS_PER_DAY)


def is_date_like(texts: Sequence[str]) -> bool:
    """Return whether most texts have the shape of a date, even in a language that cannot be parsed."""
    month_names = [match["month"] for match in map(_MONTH_YEAR_PATTERN.fullmatch, texts) if match]
    # "Store 2001" has the same shape as "avril 2001", so the words must be twelve or include a known month.
    are_months = len(set(month_names)) == MONTHS_PER_YEAR or any(map(DATE_VOCABULARY.month, month_names))
    month_count = len(month_names) if are_months else 0
    date_count = sum(bool(_TIME_PATTERN.search(text) or _DATE_LIKE_PATTERN.fullmatch(text)) for text in texts)
    words = set(re.findall(r"[^\W\d]{3,}", " ".join(texts)))
    return max(month_count, date_count) > len(texts) / 2 and len(words) <= MAX_DATE_WORD_COUNT
