"""The result's typed and dict-style access, and progress reporting."""

import json
import pickle

import pandas as pd
import pytest

from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.page import run_analysis

from support.tables import CLEAN_CSV, CONTROLS, CUSTOMERS


@pytest.fixture(scope="module")
def progress_values():
    return []


@pytest.fixture(scope="module")
def result(progress_values):
    return estimate(CUSTOMERS, "sales", "offer", CONTROLS, by="plan", progress=progress_values.append)


def test_result_fields_allow_attribute_and_key_access(result):
    assert result.effects[0]["estimate"] == result.effects[0].estimate == result.estimate
    assert result.sensitivity["benchmarks"][0]["shift"] == result.sensitivity.benchmarks[0].shift
    assert list(pd.DataFrame(result.segments)) == ["segment", "n", "estimate", "se", "ci"]


def test_result_fields_serialize_and_print_as_dicts(result):
    expected = result.to_dict()["sensitivity"]
    assert type(expected) is dict and type(expected["benchmarks"][0]) is dict
    assert json.loads(json.dumps(result.sensitivity)) == result.sensitivity == expected
    assert repr(result.sensitivity) == repr(expected)


def test_to_dict_returns_independent_copy(result):
    result.to_dict()["method"]["groups"].clear()
    assert result.method.groups == ["plan"]


def test_result_survives_pickling(result):
    restored = pickle.loads(pickle.dumps(result))
    assert (restored.to_dict(), repr(restored), restored.lift.base) == (
        result.to_dict(),
        repr(result),
        result.lift.base,
    )


def test_progress_callback_increases_to_one(result, progress_values):
    assert len(progress_values) > 10 and progress_values == sorted(progress_values)
    assert 0 < progress_values[0] < 0.1 and progress_values[-2] > 0.9 and progress_values[-1] == 1


def test_page_yields_progress_and_then_report(result):
    *updates, report = run_analysis(
        CLEAN_CSV, "t.csv", outcome="sales", treatment=["offer"], controls=CONTROLS
    )
    percentages = [update.readouts["progress"] for update in updates]
    assert len(percentages) > 10 and percentages == sorted(percentages) and 90 < percentages[-1] <= 100
    assert report.readouts["estimate"] == result.estimate
