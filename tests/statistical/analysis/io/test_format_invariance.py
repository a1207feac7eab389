"""The estimate does not depend on cell formats, column names, unused columns or the file format."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dmlexplainer.analysis.pipeline import estimate_without_diagnostics

from support.tables import CONTROLS, make_customers, to_csv_bytes, to_xlsx_bytes

AMOUNT_FORMATTERS = [
    "{:.2f}".format,
    "{:,.2f}".format,
    lambda value: f"{'-' * (value < 0)}${abs(value):,.2f}" if value else " $-   ",
    lambda value: f"({-value:,.2f})" if value < 0 else f" {value:,.2f} ",
    lambda value: f"{value:_.2f}".replace(".", ",").replace("_", "."),
    lambda value: f"{value:_.2f} €".replace(".", ",").replace("_", "\u202f").replace("-", "−"),
    lambda value: f"{value:_.2f}".replace("_", "’"),
    lambda value: f"£{value / 1000:.5f}K" if abs(value) >= 1000 else f"£{value:.2f}",
    "{:.12E}".format,
]
TREATMENT_LABELS = [
    (1, 0),
    ("Yes", "no"),
    ("TRUE", "False"),
    ("Y", ""),
    ("treated", "control"),
    ("E-mail", "No e-mail"),
    (2, 1),
    ("1 - Yes", "2 - No"),
    ("1. Treatment", "2. Control"),
]
DATE_FORMATS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%y %I:%M %p",
    "%d%b%Y",
    "%B %d, %Y",
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y%m%d",
]
UNUSED_COLUMN_VALUES = [
    ["1", "1,2", "2,3"],
    ["Total", "Total Wine"],
    ["a;b|c"],
    ["1.234,5", "n/a"],
    ["-99"],
    ['5" pipe', "two\nlines"],
]
MISLEADING_NAMES = ["year", "store_id", "Total", "2024", "date", "t", "zip", "price, net", "Größe", "<b>"]


def make_clean_table(seed):
    """Return customers with negative and zero sales, a date column, and some missing incomes."""
    table = make_customers(150, seed)
    return table.assign(
        sales=(table.sales - 2000).round(2).where(table.age > 22, 0),
        joined=pd.Timestamp("2022-01-01") + pd.to_timedelta(table.income // 1 % 300, "D"),
        income=table.income.mask(table.index % 40 == 7),
    )


def draw_option(data, options):
    return data.draw(st.sampled_from(options))


def draw_formatted_table(data, table):
    """Return `table` with its cells written as text, in formats drawn from Hypothesis's `data`."""
    treated_label, untreated_label = draw_option(data, TREATMENT_LABELS)
    missing_marker = draw_option(data, ["", "NA", "\\N", "#NULL!"])
    respelled_plan = table.plan.map(draw_option(data, [str, str.upper, " {} ".format]))
    return table.assign(
        sales=table.sales.map(draw_option(data, AMOUNT_FORMATTERS)),
        income=table.income.map(draw_option(data, AMOUNT_FORMATTERS), na_action="ignore").fillna(
            missing_marker
        ),
        offer=table.offer.map({1: treated_label, 0: untreated_label}),
        joined=table.joined.dt.strftime(draw_option(data, DATE_FORMATS)),
        plan=table.plan.where(table.index % 2 == 0, respelled_plan),
    )


def draw_source(data, table):
    """Return `table` as a frame, a workbook, or delimited text that may be compressed."""
    source_type = draw_option(data, ["csv", "gzip", "xlsx", "frame"])
    if source_type == "frame":
        return table
    if source_type == "xlsx":
        return to_xlsx_bytes(Sales=table)
    csv_bytes = to_csv_bytes(
        table,
        draw_option(data, ["utf-8", "utf-8-sig", "utf-16"]),
        sep=draw_option(data, ",;\t|"),
        lineterminator=draw_option(data, ["\n", "\r\n"]),
    )
    return gzip.compress(csv_bytes) if source_type == "gzip" else csv_bytes


@settings(max_examples=60)
@given(st.integers(0, 99), st.data())
def test_estimate_is_invariant_to_formats_names_and_unused_columns(seed, data):
    clean_table = make_clean_table(seed)
    new_names = dict(zip(clean_table, data.draw(st.permutations(MISLEADING_NAMES)), strict=False))
    table = draw_formatted_table(data, clean_table).rename(columns=new_names)
    for index, values in enumerate(data.draw(st.lists(st.sampled_from(UNUSED_COLUMN_VALUES), max_size=3))):
        table.insert(
            draw_option(data, [0, 2, table.shape[1]]), f"note {index}", np.resize(values, len(table))
        )
    source = draw_source(data, table)

    controls = [*CONTROLS, "joined"]
    renamed_controls = [new_names[name] for name in controls]
    expected = estimate_without_diagnostics(clean_table, "sales", "offer", controls, blanks="none")
    result = estimate_without_diagnostics(
        source, new_names["sales"], new_names["offer"], renamed_controls, blanks="none"
    )

    assert (result.value, result.se) == pytest.approx((expected.value, expected.se), rel=1e-7)
