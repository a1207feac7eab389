"""The options by which the user overrides inference: declared kinds and missing-value codes."""

import pytest

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.config import parse_config
from dmlexplainer.analysis.io.reader import read_table

from support.tables import CUSTOMERS, ROW_INDEX


def test_declared_kinds_override_inference():
    frame = CUSTOMERS.assign(
        zone=CUSTOMERS.age % 5,
        day=43_831 + CUSTOMERS.age,
        score=(CUSTOMERS.age % 4).where(ROW_INDEX % 9 > 0, 99),
    )
    with pytest.raises(Refusal, match=r"“score” holds “99” on row 1, which looks like a code"):
        estimate(frame, "sales", "offer", ["score"])

    result = estimate(
        frame, "sales", "offer", ["zone", "day", "score"], categories="zone", dates=["day"], amounts=["score"]
    )

    assert [summary["kind"] for summary in result.columns] == [
        "amount",
        "yes/no",
        "category",
        "date",
        "amount",
    ]
    assert result.columns[3]["values"].startswith("2020-01-19")
    assert "zone" in result.method["groups"]


@pytest.mark.parametrize(
    ("codes", "expected_missing_counts"),
    [(99, [0, 20]), ("age=99", [0, 20]), (["rank=99", "age=99"], [2, 20])],
)
def test_missing_code_spares_a_typical_value_unless_its_column_is_named(codes, expected_missing_counts):
    frame = CUSTOMERS.assign(rank=ROW_INDEX % 200, age=CUSTOMERS.age.where(ROW_INDEX % 20 > 0, 99))
    table, _ = read_table(frame, parse_config("sales", "offer", ["rank", "age"], missing=codes))
    assert [summary["missing"] for summary in table.column_summaries[2:]] == expected_missing_counts
