"""Totals, preambles, remarks and extra headers are skipped, and rows that only resemble them are kept."""

import numpy as np
import pandas as pd
import pytest

from dmlexplainer import Refusal
from dmlexplainer.analysis.config import parse_config
from dmlexplainer.analysis.io.reader import read_table
from dmlexplainer.analysis.pipeline import estimate_without_diagnostics

from support.tables import CONTROLS, CUSTOMERS, ROW_INDEX, to_csv_bytes, to_xlsx_bytes

BY_PLAN = CUSTOMERS[["plan", "age", "income", "offer", "sales"]].sort_values(
    "plan", ignore_index=True, kind="stable"
)
BY_PLAN_CSV = to_csv_bytes(BY_PLAN)
CONFIG = parse_config("sales", "offer", CONTROLS)


def make_total_row(rows, label):
    return pd.DataFrame([{"plan": label, "offer": rows.offer.sum(), "sales": round(rows.sales.sum())}])


def add_totals(label_template, table=BY_PLAN, is_above=False, has_grand_total=True):
    """Return `table` with a subtotal row below or above each plan, labelled by `label_template`."""
    blocks = []
    for plan, rows in table.groupby("plan"):
        subtotal = make_total_row(rows, label_template.format(plan))
        blocks += [subtotal, rows] if is_above else [rows, subtotal]
    if has_grand_total:
        blocks.append(make_total_row(table, label_template.format("Grand")))
    return pd.concat(blocks)[list(table)]


def append_lines(*lines, table=BY_PLAN):
    """Return `table` as a CSV file with `lines` at the end."""
    return to_csv_bytes(table) + "".join(f"{line}\n" for line in lines).encode()


OFFER, SALES = CUSTOMERS.offer, CUSTOMERS.sales
SOURCES = {
    "subtotals below": to_csv_bytes(add_totals("{} Total")),
    "subtotals with no grand total": to_csv_bytes(add_totals("Total for {}", has_grand_total=False)),
    "subtotals above": to_csv_bytes(add_totals("{} Total", is_above=True)),
    "subtotals in another language": to_csv_bytes(add_totals("{} 合計")),
    "unlabelled subtotals": to_csv_bytes(add_totals("")),
    "subtotals in a workbook": to_xlsx_bytes(Sales=add_totals("{} Total")),
    "subtotals in a frame": add_totals("{} Total"),
    "mean row": append_lines(f"Average,,,{OFFER.mean():.2f},{SALES.mean():.2f}"),
    "footer of two totals": append_lines(
        *(f"Total: {factor},,,{factor * OFFER.sum()},{factor * SALES.sum()}" for factor in (1, 1.3))
    ),
    "label in an unused column": append_lines(
        f",,,{OFFER.mean():.4f},{SALES.mean():.2f},Average", table=BY_PLAN.assign(note="")
    ),
    "merged cells": to_csv_bytes(BY_PLAN.assign(plan=BY_PLAN.plan.mask(BY_PLAN.plan.duplicated()))),
    "commented header": b"# " + BY_PLAN_CSV,
    "footnotes": append_lines("", "Source: the tills, 2024", "* Before refunds"),
    "preamble": b"Report:,Sales\nMade:,2024-01-05\n\n" + BY_PLAN_CSV,
    "headings above the header": b"Customer,,,Campaign,\n" + BY_PLAN_CSV,
    "delimiter declaration": b"sep=;\n" + to_csv_bytes(BY_PLAN, sep=";", decimal=","),
    "two extra header rows": BY_PLAN_CSV.replace(
        b"\n", b"\nWhich plan?,Your age,Your income,Offered,Spent\nQ1,Q2,Q3,Q4,Q5\n", 1
    ),
    "other delimiters in cells": to_csv_bytes(BY_PLAN.assign(tags="a;b;c", paths="x|y")),
    "years as column names": to_csv_bytes(
        BY_PLAN.assign(**{str(year): np.where(ROW_INDEX == 3, "n/a", "5") for year in range(2019, 2025)})
    ),
    "category Total Wine": to_csv_bytes(BY_PLAN.replace({"plus": "Total Wine"})),
    "category Total": to_csv_bytes(BY_PLAN.replace({"plus": "Total"})),
    "category NA": to_csv_bytes(BY_PLAN.replace({"plus": "NA"})),
    "price ranges as categories": to_csv_bytes(
        BY_PLAN.replace({"básico": "£10–£20", "plus": "£20–£30", "señor": "£30–£40"}), "cp1252"
    ),
}


@pytest.mark.parametrize("name", SOURCES)
def test_read_table_returns_exactly_the_data_rows(name):
    table, _ = read_table(SOURCES[name], CONFIG)
    age, income, plan = table.controls
    assert table.outcome.tolist() == BY_PLAN.sales.tolist()
    assert table.contrasts[0].d.tolist() == BY_PLAN.offer.tolist()
    assert (age.kind, age.values.tolist()) == ("amount", BY_PLAN.age.tolist())
    assert (income.kind, income.values.tolist()) == ("amount", BY_PLAN.income.tolist())
    # Some sources relabel the plans, so only the grouping of the rows is compared.
    assert plan.kind == "category"
    assert pd.factorize(plan.values)[0].tolist() == pd.factorize(BY_PLAN.plan)[0].tolist()


@pytest.mark.parametrize("name", ["subtotals below", "merged cells", "category Total"])
def test_estimate_equals_that_of_the_clean_table(name):
    expected = estimate_without_diagnostics(BY_PLAN, "sales", "offer", CONTROLS)
    result = estimate_without_diagnostics(SOURCES[name], "sales", "offer", CONTROLS)
    assert (result.value, result.se) == pytest.approx((expected.value, expected.se), rel=1e-6)


def test_read_table_drops_subtotals_of_a_binary_outcome():
    binary = BY_PLAN.assign(sales=1 * (BY_PLAN.sales > 2500))
    table, _ = read_table(to_csv_bytes(add_totals("{} Total", binary)), CONFIG)
    assert table.outcome.tolist() == binary.sales.tolist()
    assert table.contrasts[0].d.tolist() == binary.offer.tolist()


def test_read_table_refuses_a_large_total_that_is_not_a_sum():
    with pytest.raises(Refusal, match="on line 402, in a row called “Total” that is not the sum"):
        read_table(append_lines("Total,,,1,9999999"), CONFIG)
