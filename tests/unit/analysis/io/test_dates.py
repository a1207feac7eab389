"""Parsing of dates in many formats, and the ordering of a time column."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.analysis.io.parsing.type_inference import parse_column
from dmlexplainer.analysis.io.roles import convert_time

from support.tables import make_raw_column

DATE_FORMATS = [
    "%Y-%m-%d",
    "%Y%m%d",
    "%m%d%Y",
    "%d/%m/%Y",
    "%m/%d/%y",
    "%d.%m.%y",
    "%d%b%Y",
    "%d-%b-%y",
    "%A, %B %d, %Y",
    "%Y年%m月%d日",
    "%m/%d/%Y %I:%M %p",
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y-%m-%dT%H:%M:%S.%fZ",
    "%d%b%Y:%H:%M:%S",
    "%Y-%m-%d %H:%M:%S-05:00",
    "%a %b %d %H:%M:%S EST %Y",
    "%m/%Y",
    "%m.%Y",
    "%Y%m",
    "%b-%y",
    "%B %Y",
    "%YM%m",
]
REGULAR_OFFSET_MINUTES = range(0, 300_000, 14_401)
"""Every ten days for seven months, so that some days exceed 12 and determine the field order."""


@pytest.mark.parametrize("date_format", DATE_FORMATS)
@given(st.integers(0, 12_000), st.lists(st.integers(0, 10**6), max_size=10))
def test_parse_column_inverts_strftime(date_format, start_days, offset_minutes):
    start = datetime(1990, 1, 1) + timedelta(days=start_days)
    timestamps = [start + timedelta(minutes=offset) for offset in [*offset_minutes, *REGULAR_OFFSET_MINUTES]]
    if "%M" not in date_format:
        has_day = "%d" in date_format
        timestamps = [datetime(time.year, time.month, time.day if has_day else 1) for time in timestamps]

    parsed = parse_column(make_raw_column([time.strftime(date_format) for time in timestamps]))

    expected_days = [(time - datetime(1970, 1, 1)) / timedelta(days=1) for time in timestamps]
    assert (parsed.kind, parsed.error) == ("date", None)
    assert parsed.values == pytest.approx(expected_days, abs=1e-7)


def test_parse_column_reads_named_months_over_three_short_years():
    parsed = parse_column(make_raw_column(["Nov-22", "Jan-23", "Jan-24"]))
    assert (parsed.kind, parsed.error) == ("date", None)


@pytest.mark.parametrize(
    "increasing_texts",
    [
        ["2023-Q4", "2024Q1", "Q2 2024"],
        ["2023-W52", "2024-W01", "2024-W10"],
        ["Week 2", "Week 10", "Week 11"],
        ["13/12/45", "5/5/70", "1/1/99", "2/1/03"],
        ["2024-01-01T12:00+09:00", "2024-01-01T05:00Z", "2024-01-01T01:00-05:00"],
        [f"01/{1 + month % 12:02}/{2020 + month // 12}" for month in range(30)],
        [f"23-01-{day:02}" for day in range(1, 29)],
    ],
)
def test_convert_time_preserves_chronological_order(increasing_texts):
    raw = make_raw_column(increasing_texts)
    parsed = parse_column(raw)
    assert parsed.error is None
    assert 0 < np.diff(convert_time(raw, parsed).values).min() < 20_000
