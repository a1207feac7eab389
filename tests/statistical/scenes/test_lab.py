"""The lab's grading of complete studies: its challenges, and the practice problems that are set in it."""

import re

import numpy as np
import pytest

from dmlexplainer.builder.content.scene_text import read_lab_code
from dmlexplainer.scene import run
from dmlexplainer.studies.lab.curves import PRESET_SHAPES, to_knot_values

# One worker runs the whole module, so that the switches' study in the shop world is computed once.
pytestmark = pytest.mark.xdist_group("lab-studies")

SHOP_CURVES = PRESET_SHAPES["shop"]
ZIGZAG_HEIGHTS = 3 * (-1.0) ** np.arange(13)
ZIGZAG_CURVES = to_knot_values(ZIGZAG_HEIGHTS, ZIGZAG_HEIGHTS)


def grade_code(code, **settings):
    """Run `code` in the lab, and return whether it is centred and whether its intervals are valid."""
    verdict = run("lab", code=code, **settings).fragments["verdict"]
    is_centred, has_valid_intervals = (flag == "true" for flag in re.findall(r'data-met="(\w+)"', verdict))
    return is_centred, has_valid_intervals


def replace_required(source, old, new):
    """Replace `old` in `source`, and fail if it is absent, since the test would then check nothing new."""
    assert old in source
    return source.replace(old, new)


@pytest.mark.parametrize(
    ("settings", "expected_challenges"),
    [
        ({}, []),
        (SHOP_CURVES, ["Fool regression"]),
        (SHOP_CURVES | {"learner": "lines"}, []),
        (ZIGZAG_CURVES, ["Fool DML"]),
        ({"learner": "neighbours", "ridge_for_spend": True, "cross_fit": False}, ["Lose to"]),
        (PRESET_SHAPES["flat"] | {"subtract_spend": False}, ["Get away"]),
        (SHOP_CURVES | {"subtract_spend": False}, []),
    ],
)
def test_settings_meet_exactly_the_expected_challenges(settings, expected_challenges):
    checklist = run("lab", **settings).fragments["challenges"]
    assert re.findall(r'data-met="true"><b>Met: </b>(\w+ \w+)', checklist) == expected_challenges


@pytest.mark.parametrize("problem", ["folds", "learner", "stores", "auction", "offers"])
def test_problem_starter_fails_and_its_solution_passes(problem):
    assert not all(grade_code(read_lab_code(f"{problem}.py"), **SHOP_CURVES))
    assert all(grade_code(read_lab_code(f"{problem}_solved.py"), **SHOP_CURVES))


@pytest.mark.parametrize(
    ("problem", "correct_code", "wrong_code"),
    [
        ("auction", "(z @ y) / (z @ d)", "(z @ y) / (z @ z)"),
        ("offers", "each.mean(),", "each[d == 1].mean(),"),
    ],
)
def test_common_wrong_answer_is_graded_as_biased(problem, correct_code, wrong_code):
    is_centred, _ = grade_code(
        replace_required(read_lab_code(f"{problem}_solved.py"), correct_code, wrong_code)
    )
    assert not is_centred


@pytest.mark.parametrize("bin_count", [20, 25, 30])
def test_learner_problem_accepts_the_binned_means_of_its_hint(bin_count):
    binned_means = f"""cuts = np.linspace(-np.pi, np.pi, {bin_count + 1})[1:-1]
    seen = cuts.searchsorted(x_seen)
    return (np.bincount(seen, target) / np.bincount(seen))[cuts.searchsorted(x_new)]"""
    solution = read_lab_code("learner_solved.py")
    polynomial_line = re.search(r"return np.polyval.*", solution)[0]
    assert all(grade_code(replace_required(solution, polynomial_line, binned_means), **SHOP_CURVES))


def test_learner_problem_accepts_a_cubic_polynomial():
    code = replace_required(read_lab_code("learner_solved.py"), "target, 7", "target, 3")
    assert all(grade_code(code, **SHOP_CURVES))


@pytest.mark.parametrize("return_value", ["0.5, 0.05", "0.5, 0", "0.5 + y[0] / 100, 5"])
def test_constant_estimate_or_inflated_standard_error_fails_the_interval_check(return_value):
    _, has_valid_intervals = grade_code(f"def estimate(y, d, X): return {return_value}")
    assert not has_valid_intervals
