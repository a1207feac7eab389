"""The whole analysis on each file in `INPUT_CASES`, and on randomly corrupted files."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate

from support.tables import CLEAN_CSV, CONTROLS, INPUT_CASES

ACCEPTED_CASES = [name for name, case in INPUT_CASES.items() if not case.expected_refusal]
REFUSED_CASES = [name for name, case in INPUT_CASES.items() if case.expected_refusal]


@pytest.fixture(scope="module")
def clean_result():
    return estimate(CLEAN_CSV, "sales", "offer", CONTROLS)


def test_estimate_has_no_warnings_for_a_clean_file(clean_result):
    assert clean_result.warnings == []


@pytest.mark.parametrize("name", ACCEPTED_CASES)
def test_estimate_gives_the_expected_result_and_warning(name, clean_result):
    case = INPUT_CASES[name]
    result = estimate(case.data, **case.arguments)
    assert case.expected_warning in " ".join(result.warnings)
    if case.matches_clean:
        expected = (clean_result.estimate, clean_result.se, 400)
        assert (result.estimate, result.se, result.n) == pytest.approx(expected, rel=1e-9)
    elif case.true_effect is not None:
        assert abs(result.estimate - case.true_effect) < 4 * result.se


@pytest.mark.parametrize("name", REFUSED_CASES)
def test_estimate_refuses_with_the_expected_message(name):
    case = INPUT_CASES[name]
    with pytest.raises(Refusal, match=re.escape(case.expected_refusal)):
        estimate(case.data, **case.arguments)


@given(st.lists(st.tuples(st.integers(0, 2000), st.binary(max_size=6)), min_size=1, max_size=4))
def test_corrupted_file_gives_a_finite_interval_or_a_printable_refusal(corruptions):
    data = CLEAN_CSV[:4000].rpartition(b"\n")[0]
    for offset, replacement in corruptions:
        data = data[:offset] + replacement + data[offset + 1 :]
    try:
        assert np.isfinite(estimate(data, "sales", "offer", CONTROLS).ci).all()
    except Refusal as refusal:
        assert str(refusal).isprintable()
