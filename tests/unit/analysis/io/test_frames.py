"""In-memory data: frames of several libraries, dicts of columns, indexes and dtypes."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.config import parse_config
from dmlexplainer.analysis.io.reader import read_table
from dmlexplainer.analysis.pipeline import estimate_without_diagnostics

from support.tables import CLEAN_CSV, CONTROLS, CUSTOMERS, to_csv_bytes


def estimate_offer_effect(data):
    return estimate_without_diagnostics(data, "sales", "offer", CONTROLS)


@pytest.fixture(scope="module")
def csv_estimate():
    return estimate_offer_effect(CLEAN_CSV).value


@pytest.mark.parametrize(
    "data",
    [
        CUSTOMERS,
        CUSTOMERS.convert_dtypes(),
        CUSTOMERS.astype({"offer": bool, "plan": "category"}),
        CUSTOMERS.to_dict("list"),
    ],
    ids=["numpy dtypes", "nullable dtypes", "bool and category", "dict of lists"],
)
def test_frame_gives_the_csv_estimate_and_is_not_modified(data, csv_estimate):
    original = pd.DataFrame(data).copy()
    assert estimate(data, "sales", "offer", CONTROLS).estimate == pytest.approx(csv_estimate, rel=1e-9)
    assert pd.DataFrame(data).equals(original)


@pytest.mark.parametrize(
    "convert_frame",
    [
        pl.from_pandas,
        lambda frame: pl.from_pandas(frame).lazy(),
        pa.table,
        lambda frame: frame.set_index(["plan", "age"]),
    ],
    ids=["polars", "lazy polars", "pyarrow", "pandas MultiIndex"],
)
def test_other_frame_types_give_the_csv_estimate(convert_frame, csv_estimate):
    assert estimate_offer_effect(convert_frame(CUSTOMERS)).value == pytest.approx(csv_estimate, rel=1e-9)


def test_series_are_aligned_by_index(csv_estimate):
    columns = dict(CUSTOMERS.items()) | {"age": CUSTOMERS.age.sort_values(), "offer": CUSTOMERS.offer[::-1]}
    assert estimate_offer_effect(columns).value == pytest.approx(csv_estimate, rel=1e-9)
    for unalignable in ({"age": CUSTOMERS.age[1:]}, {"income": CUSTOMERS.income.to_numpy()}):
        with pytest.raises(Refusal, match="different indexes"):
            estimate_offer_effect(columns | unalignable)


@pytest.mark.parametrize("dtype", [object, "boolean"])
def test_none_among_booleans_is_missing(dtype):
    offer = pd.Series([None] * 30 + [bool(value) for value in CUSTOMERS.offer[30:]], dtype=dtype)
    frame = CUSTOMERS.assign(offer=offer)
    for data in (frame, to_csv_bytes(frame, na_rep="None")):
        table, _ = read_table(data, parse_config("sales", "offer", CONTROLS))
        np.testing.assert_array_equal(table.contrasts[0].d, [np.nan] * 30 + CUSTOMERS.offer[30:].tolist())


def test_estimate_drops_rows_with_a_missing_treatment():
    frame = CUSTOMERS.assign(offer=CUSTOMERS.offer.astype("boolean").mask(CUSTOMERS.index < 30))
    result = estimate(frame, "sales", "offer", CONTROLS)
    assert (result.estimate, result.n) == pytest.approx((estimate_offer_effect(CUSTOMERS[30:]).value, 370))


def test_dtype_determines_the_column_kind():
    frame = CUSTOMERS.assign(
        zone=pd.Categorical(CUSTOMERS.age % 5),
        waited=pd.to_timedelta(CUSTOMERS.age, "h"),
        joined=pd.Timestamp("2020-01-01", tz="Asia/Tokyo") + pd.to_timedelta(CUSTOMERS.age * 3, "D"),
        month=pd.period_range("2020-01", periods=4, freq="M")[CUSTOMERS.age % 4],
    )
    table, _ = read_table(frame, parse_config("sales", "offer", ["zone", "waited", "joined", "month"]))
    assert [(summary["kind"], summary["values"]) for summary in table.column_summaries[2:]] == [
        ("category", "5: “0”, “1”, “2”, “3”, …"),
        ("duration", "0.75\xa0days to 3.292\xa0days"),
        ("date", "2020-02-24 to 2020-08-25"),
        ("date", "2020-01-01 to 2020-04-01"),
    ]
