"""Opening files: each format, the header, the sheet, and the size limit."""

import gzip
import json

import pandas as pd
import pytest

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.config import parse_config
from dmlexplainer.analysis.io.formats.frame import FrameSource
from dmlexplainer.analysis.io.formats.registry import FILE_READERS, open_source
from dmlexplainer.analysis.io.reader import read_table

from support.tables import CLEAN_CSV, CONTROLS, CUSTOMERS, to_csv_bytes, to_xlsx_bytes

FILE_WRITERS = {
    "table.parquet": pd.DataFrame.to_parquet,
    "table.csv.gz": pd.DataFrame.to_csv,
    "table.xlsx": pd.DataFrame.to_excel,
}


def read_customers(source, **options):
    table, _ = read_table(source, parse_config("sales", "offer", CONTROLS, **options))
    return table


@pytest.mark.parametrize(
    ("text", "expected_names"),
    [
        ("id,2020,2021,2022\na,1,n/a,3\nb,4,5,6\n", "id 2020 2021 2022"),
        ("Sales by year,,,\nid,2020,2021,2022\na,n/a,n/a,n/a\nb,4,5,6\n", "id 2020 2021 2022"),
        (",d,x,y\nc0,yes,NA,NA\nc1,no,1,2\n", "column_1 d x y"),
        (",d,x\nc0,yes,u\nc1,no,v\n", "column_1 d x"),
        ("Made:,today\nid,d,y\na,1,2\nb,0,3\n", "id d y"),
        (
            ",2023,,2024,\nid,sales,cost,sales,cost\na,1,2,3,4\n",
            "id 2023_sales 2023_cost 2024_sales 2024_cost",
        ),
        ("a;b\n1,5;2,5\n3,5;4,5\n", "a b"),
    ],
)
def test_open_source_detects_the_header_without_requested_names(text, expected_names):
    column_names = open_source(text.encode()).column_names
    assert [name.replace(" ", "_") for name in column_names] == expected_names.split()


def test_read_table_starts_at_the_given_header_row():
    data = to_csv_bytes(CUSTOMERS[:60]) + CLEAN_CSV
    assert read_customers(data, header_row=62).outcome.tolist() == CUSTOMERS.sales.tolist()


def test_estimate_reports_other_matching_sheets_and_refuses_an_unknown_one():
    workbook = to_xlsx_bytes(Old=CUSTOMERS[:100], New=CUSTOMERS)
    warnings = estimate(workbook, "sales", "offer", CONTROLS).warnings
    assert "sheet “Old” only. The same columns are in “New”" in warnings[0]
    with pytest.raises(Refusal, match=r"no sheet “Next”\. The sheets are: “Old”, “New”"):
        estimate(workbook, "sales", "offer", CONTROLS, sheet="Next")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("file_name", FILE_WRITERS)
def test_read_table_reads_each_format_and_refuses_a_truncated_file(tmp_path, capfd, file_name):
    path = tmp_path / file_name
    FILE_WRITERS[file_name](CUSTOMERS, path)
    table = read_customers(path)
    age, income, plan = table.controls
    assert table.outcome.tolist() == CUSTOMERS.sales.tolist()
    assert table.contrasts[0].d.tolist() == CUSTOMERS.offer.tolist()
    assert (age.values.tolist(), income.values.tolist()) == (
        CUSTOMERS.age.tolist(),
        CUSTOMERS.income.tolist(),
    )
    assert list(map(plan.get_label, plan.values)) == CUSTOMERS.plan.tolist()

    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(Refusal, match=r"^.*damaged.*$"):
        read_customers(path)
    assert capfd.readouterr() == ("", "")  # the command's output must stay one line


def test_read_table_uses_a_registered_reader(monkeypatch):
    def open_json_columns(data, options):
        return FrameSource(json.loads(data))

    monkeypatch.setitem(FILE_READERS, b'{"', open_json_columns)
    data = json.dumps(CUSTOMERS.to_dict("list")).encode()
    assert read_customers(data).outcome.tolist() == CUSTOMERS.sales.tolist()


def test_estimate_refuses_a_file_over_the_size_limit(tmp_path):
    path = tmp_path / "sparse.csv"
    with path.open("wb") as file:
        file.truncate(10**9 + 1)
    with pytest.raises(Refusal, match="1 GB"):
        estimate(path, "a", "b", ["c"])


@pytest.mark.parametrize(
    "data",
    [gzip.compress(CLEAN_CSV), to_xlsx_bytes(Sales=CUSTOMERS), CUSTOMERS.to_parquet()],
    ids=["gzip", "xlsx", "parquet"],
)
def test_size_limit_applies_to_the_decompressed_data(data):
    with pytest.raises(Refusal, match="larger than the limit"):
        open_source(data, limit=len(CLEAN_CSV) - 1).read_columns(list(CUSTOMERS))
