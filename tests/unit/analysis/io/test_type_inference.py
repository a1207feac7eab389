"""The kind, values and unit that are inferred from a single column's cells."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.analysis.io.parsing.type_inference import parse_column

from support.tables import make_raw_column

NAN = np.nan
AGES = list(map(str, range(20, 60)))


@pytest.mark.parametrize(
    ("texts", "expected_values", "expected_unit"),
    [
        (["$770K", "$1.05M", "$2bn", "$15", "-$1.5k"], [770_000, 1_050_000, 2e9, 15, -1500], "$"),
        (["950", "1.2k", "3M"], [950, 1200, 3e6], ""),
        (["1,5 Mio. €", "20 €"], [1.5e6, 20], "€"),
        (["12 m", "3.5 m"], [12, 3.5], "m"),
        (["1 day", "3 days", "4 days"], [1, 3, 4], "days"),
        (["1,357", "968"], [1357, 968], ""),
        (["1.357", "1.020", "2.400", "968"], [1357, 1020, 2400, 968], ""),
        (["1.357", "2.125", "3"], [1.357, 2.125, 3], ""),
        (["12,34,567", "(30)", "5-"], [1_234_567, -30, -5], ""),
        ([" $1,200.00 ", " $-   ", " $(3.50)", "USD 4"], [1200, 0, -3.5, 4], "$"),
        ([" 1,200 ", " -   ", " 30 "], [1200, 0, 30], ""),
        (["12%", "0", "0.5 %"], [0.12, 0, 0.005], "%"),
        (["2", "\\N", "#NULL!", "NA", "None", "#DIV/0!", "-", "0"], [2, *[NAN] * 6, 0], ""),
        ([*AGES, "85+"], [*range(20, 60), 85], ""),
        (["52.5 L", "3L"], [52.5, 3], "L"),
        (["(3.4)%", '="6%"'], [-0.034, 0.06], "%"),
        (["9", "19", "99", "99", "99"], [9, 19, 99, 99, 99], ""),
        (["-1", "-1", "-1", "0", "1"], [-1, -1, -1, 0, 1], ""),
    ],
)
def test_parse_column_reads_formatted_amounts(texts, expected_values, expected_unit):
    parsed = parse_column(make_raw_column(texts))
    assert (parsed.kind, parsed.unit, parsed.error) == ("amount", expected_unit, None)
    np.testing.assert_array_equal(parsed.values, expected_values)


@pytest.mark.parametrize(
    ("texts", "expected_values", "expected_unit"),
    [
        (["1:30:00", "0:45:00", "26:00:00"], [1.5, 0.75, 26], "hours"),
        (["3 days 12:00:00", "1 day, 6:00:00", "-1 days +12:00:00"], [3.5, 1.25, -0.5], "days"),
        (["1h 30m", "45 min", "PT2M30S"], [90, 45, 2.5], "minutes"),
        (["12:15 AM", "2:30 PM", "12:00 PM"], [0.25, 14.5, 12], "hours"),
    ],
)
def test_parse_column_reads_durations(texts, expected_values, expected_unit):
    parsed = parse_column(make_raw_column(texts))
    assert (parsed.kind, parsed.unit, parsed.values.tolist()) == ("duration", expected_unit, expected_values)


@pytest.mark.parametrize(
    "texts",
    [
        ["NA", "EMEA", "None", "-", "Nan"],
        ["1", "2", "3+"],
        ["£10–£20", "£20–£30"],
        ["1", "1,2", "2,3", "1,2,3", "a"],
        ["2009/10", "2010/11", "2011/12"],
        ["1. Control", "2. Email", "3. SMS"],
        [f"{number}: {letter * 5}" for number, letter in enumerate("abcdefghijklmnopqrstuvwxyz", 11)],
        ["18-24", "25-34", "35-44"],
        [f"SKU {number}" for number in range(1000, 1030)],
        [f"Store {number}" for number in range(2000, 2030)],
        [f"{row}{seat}" for row in range(1, 9) for seat in "ABCD"],
    ],
)
def test_parse_column_keeps_every_category(texts):
    parsed = parse_column(make_raw_column(texts))
    assert (parsed.kind, sorted(parsed.levels), parsed.error) == ("category", sorted(texts), None)


@pytest.mark.parametrize(
    ("texts", "expected_message"),
    [
        (["$5", "$6", "€7"], "“€7” on line 4, while the others are in “$”"),
        ([*(f"{age} kg" for age in AGES), "90 lb"], "“90 lb” on line 42"),
        ([*AGES, "tbd"], "“tbd” on line 42, which is not a number"),
        ([*AGES, "-99"], "(--missing -99)"),
        ([*AGES, "-1", "-1", "-1"], "(--missing -1)"),
        ([*AGES, "998", "999"], "(--missing 998)"),
        (["600", "900", "2000", "-1", "-1", "-1"], "(--missing -1)"),
        ([f"▲{age}.5" for age in AGES], "looks like a number in a spelling that cannot be read"),
        (["935B", "1.2K", "3K"], "“935B” on line 2"),
        (["0", "1", "1", "9"], "(--missing 9)"),
        (["5", "120", "80", "-"], "zero or missing"),
        (["01/02/2024", "01/03/2024"], "day first or month first"),
        (["2024-01-05", "2024-01-09", "soon"], "“soon” on line 4, which is not a date"),
        (["2024-01-05", "2024-02-30", "2024-03-01"], "“2024-02-30” on line 3"),
        (["2024-01-05", "2024-01-09", "2024-01-10", "9999-12-31"], "a code for no date"),
        ([f"{day} février 2016" for day in range(1, 20)], "a date in a spelling that cannot be read"),
    ],
)
def test_parse_column_reports_an_ambiguous_cell(texts, expected_message):
    assert expected_message in str(parse_column(make_raw_column(texts), is_measured=True).error)


def test_parse_column_does_not_guess_the_decimal_mark():
    parsed = parse_column(make_raw_column(["1,357", "2,400"], decimal_mark=""))
    assert "decimals or for thousands" in str(parsed.error)


def test_parse_column_error_has_a_code_and_option_references():
    message = parse_column(make_raw_column([*AGES, "-99"])).error.message
    text = message.render(lambda option: f"<{option.name}={option.value}>")
    assert message.code == "suspected_missing_code"
    assert "<missing=-99>" in text and "<amounts=None>" in text and "--" not in text


def test_parse_column_error_does_not_interpret_braces_in_a_cell():
    assert "“{column}” on line 42" in str(parse_column(make_raw_column([*AGES, "{column}"])).error)


@given(
    st.lists(st.text("0123456789.,-/: $%KMeTAPdh()+", max_size=12), min_size=1, max_size=20), st.booleans()
)
def test_parse_column_returns_a_value_per_cell_for_any_text(texts, is_measured):
    assert len(parse_column(make_raw_column(texts), is_measured=is_measured).values) == len(texts)
