"""The serialisation of a scene's result for the page."""

import math

import pytest

from dmlexplainer import Refusal
from dmlexplainer.scene import Result, first, number


def test_to_dict_keeps_the_precision_of_a_column_with_an_outlier():
    estimates = [0.51234, 0.49876, 0.52111, 0.47999, 48_000.0]

    tables = Result({"draws": {"estimate": estimates}}).to_dict()["tables"]

    assert tables["draws"]["estimate"] == pytest.approx(estimates, abs=1e-4)


def test_to_dict_sends_only_the_plotted_rows_unless_all_are_requested():
    result = Result({"weeks": first({"x": [3, 1, 2]}, 2, by="x")})

    plotted, complete = result.to_dict(), result.to_dict(include_all_rows=True)

    assert (plotted["tables"], plotted["sampled"]) == ({"weeks": {"x": [1, 3]}}, ["weeks"])
    assert (complete["tables"], complete["sampled"]) == ({"weeks": {"x": [3, 1, 2]}}, [])


def test_to_dict_omits_the_tables_of_the_previous_result():
    previous = Result({"old": {"x": [1]}})

    assert (previous | Result({"new": {"x": [2]}})).to_dict(previous)["tables"] == {"new": {"x": [2]}}


@pytest.mark.parametrize(
    "result",
    [Result({"weeks": {"x": [1.0, math.inf]}}), Result(readouts={"slope": number(math.nan)})],
    ids=["table", "readout"],
)
def test_to_dict_refuses_values_that_are_not_finite(result):
    with pytest.raises(Refusal, match="too little data"):
        result.to_dict()
