"""Parsing of durations: 1:23:45, 3 days 04:00:00, 1h 30m and PT90M.

A time of day, such as 2:30 PM, is parsed as the duration since midnight.
"""

import math
import re

import numpy as np

from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.arrays import Array

MAX_DURATION_LENGTH = 59
"""Longer text is not a duration, and is skipped to bound the cost of matching."""

_SECONDS_PER_UNIT = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_SECONDS_PER_WEEK = 7 * 86_400
_NUMBER = r"\d{1,15}(?:\.\d+)?(?:e-\d+)?"
_DURATION_PATTERN = re.compile(
    # In pandas' "-1 days +12:00:00", the minus sign belongs to the days alone.
    r"(?P<minus>-(?!\d+ days?,? \+?\d+:))?p?"
    rf"(?:(?P<weeks>{_NUMBER}) ?w(?:ks?|eeks?)?,? ?)?"
    rf"(?:(?P<days>-?{_NUMBER}) ?d(?:ays?)?,? ?)?t?"
    rf"(?:(?:(?P<hours>{_NUMBER}) ?h(?:rs?|ours?)?,? ?)?"
    rf"(?:(?P<minutes>{_NUMBER}) ?m(?:ins?|inutes?)?,? ?)?"
    rf"(?:(?P<seconds>{_NUMBER}) ?s(?:ecs?|econds?)?)?"
    r"|\+?(?P<clock_hours>\d{1,6}):(?P<clock_minutes>[0-5]\d)(?::(?P<clock_seconds>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<meridiem>[ap]m)?)"
)
_NUMERIC_GROUPS = ("weeks", *_SECONDS_PER_UNIT, "clock_hours", "clock_minutes", "clock_seconds")


def parse_durations(column: RawColumn) -> tuple[Array, str]:
    """Return each row's duration, with NaN where a cell holds none, and the unit of those values.

    The unit is the largest of days, hours, minutes and seconds that the median non-zero duration reaches.
    """
    seconds = column.map_texts(_parse_seconds)
    magnitudes = np.abs(seconds[np.nan_to_num(seconds) != 0])
    median_seconds = np.median(magnitudes) if len(magnitudes) else 0
    unit = next((unit for unit, length in _SECONDS_PER_UNIT.items() if median_seconds >= length), "seconds")
    return seconds / _SECONDS_PER_UNIT[unit], unit


def _parse_seconds(text: str) -> float:
    """Return the duration in seconds, or NaN if `text` is not one."""
    match = _DURATION_PATTERN.fullmatch(text.lower()) if len(text) <= MAX_DURATION_LENGTH else None
    if not match or not re.search(r"\d", text):
        return 0.0 if text == "0" else np.nan
    fields = {name: float(match[name] or 0) for name in _NUMERIC_GROUPS}
    clock_hours = fields["clock_hours"]
    if match["meridiem"]:
        clock_hours = clock_hours % 12 + 12 * (match["meridiem"] == "pm")
    seconds = sum(fields[unit] * length for unit, length in _SECONDS_PER_UNIT.items())
    seconds += (
        _SECONDS_PER_WEEK * fields["weeks"]
        + 3600 * clock_hours
        + 60 * fields["clock_minutes"]
        + fields["clock_seconds"]
    )
    return -seconds if match["minus"] else seconds


def format_iso_duration(seconds: float) -> str:
    """Return an ISO 8601 duration that `parse_durations` accepts, such as "PT90.0S", or "" for NaN."""
    if math.isnan(seconds):
        return ""
    return f"{'-' if seconds < 0 else ''}PT{abs(seconds)}S"
