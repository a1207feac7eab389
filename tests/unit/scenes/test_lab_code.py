"""The lab's Python: the program that the switches generate, and the handling of a reader's code."""

import itertools
import random
from html import unescape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.errors import UserCodeError
from dmlexplainer.scene import run, stream
from dmlexplainer.studies.lab.curves import PRESET_SHAPES, build_world
from dmlexplainer.studies.lab.switches import LEARNER_OPTIONS, EstimatorSwitches

# Programs that end just before the return value of `estimate`, and of `world`.
ESTIMATE_PREFIX = "def estimate(y, d, X):\n    return "
WORLD_PREFIX = ESTIMATE_PREFIX + "1, 1\ndef world(rng, n):\n    y, d = rng.normal(size=(2, n))\n    return "

SCALARS = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3)
RETURN_VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner), max_leaves=5
)


def get_global_random_state():
    return random.getstate(), np.random.get_state()[1].tolist()


@pytest.mark.parametrize("learner", LEARNER_OPTIONS)
def test_switches_generate_a_short_program_that_follows_each_switch(learner):
    y, d, X, _ = build_world(PRESET_SHAPES["shop"], 0.5)(stream(0), 200)
    perturbed_y = y + 50 * (np.arange(200) == 7)
    for subtract_revenue, subtract_spend, cross_fit, ridge_for_spend in itertools.product(
        (True, False), repeat=4
    ):
        switches = EstimatorSwitches(learner, subtract_revenue, subtract_spend, cross_fit, ridge_for_spend)
        assert len([line for line in switches.source.splitlines() if line]) <= 14

        y_residual, d_residual = switches.functions["subtract"](y, d, X)
        assert np.allclose(y_residual, y - y.mean()) != subtract_revenue
        assert np.allclose(d_residual, d - d.mean()) != subtract_spend

        # A row's residual keeps all of its own perturbation only if its prediction is out of fold.
        perturbed_residual, _ = switches.functions["subtract"](perturbed_y, d, X)
        keeps_perturbation = perturbed_residual[7] - y_residual[7] == pytest.approx(50)
        assert keeps_perturbation == (subtract_revenue and cross_fit)

        (expected_slope,), *_ = np.linalg.lstsq(d_residual[:, None], y_residual)
        assert switches.functions["estimate"](y, d, X)[0] == pytest.approx(expected_slope)


def test_starter_code_reproduces_the_switches_estimates():
    starter_code = unescape(run("lab", runs=20, learner="neighbours").fragments["starter"])
    readouts = run("lab", runs=20, learner="neighbours", code=starter_code).readouts
    assert readouts["yours_mean"] == readouts["switches_mean"]
    assert readouts["yours_coverage"] == readouts["switches_coverage"]


@pytest.mark.parametrize(
    ("code", "line_number", "message"),
    [
        ("x = 1", 0, "Define a function estimate"),
        ("x = 1\ndef estimate(:", 2, "SyntaxError"),
        (ESTIMATE_PREFIX + "y[9999]", 2, "line 2, in estimate\n    return y[9999]"),
        ("\nimport nothing_like_it", 2, "The lab has NumPy"),
        ("raise SystemExit", 1, "SystemExit"),
        (ESTIMATE_PREFIX + "estimate(y, d, X)", 2, "RecursionError"),
        (ESTIMATE_PREFIX + "y.repeat(10**13)", 2, "ran out of memory"),
        (ESTIMATE_PREFIX + "y.repeat(10**16)", 2, "ran out of memory"),
        (
            "from dmlexplainer.learners import *\n" + ESTIMATE_PREFIX + "Ridge().fit(d, y)",
            3,
            "two dimensions",
        ),
        (ESTIMATE_PREFIX, 1, "must return (value, se), but returned None"),
        (ESTIMATE_PREFIX + "y.mean()", 1, "must return (value, se)"),
        (ESTIMATE_PREFIX + "y, d", 1, "two single numbers"),
        (ESTIMATE_PREFIX + "'0.5', 1", 1, "'0.5' for value"),
        (ESTIMATE_PREFIX + "[[1], [1, 2]], 1", 1, "for value, where ordinary numbers belong"),
        (ESTIMATE_PREFIX + "1, 1j", 1, "1j for se"),
        (ESTIMATE_PREFIX + "float('nan'), 1", 1, "NaN"),
        (ESTIMATE_PREFIX + "10**400, 1", 1, "ordinary numbers"),
        (ESTIMATE_PREFIX + "1, -1", 1, "negative standard error"),
        ("seen = []\n" + ESTIMATE_PREFIX + "seen.append(1) or 1 / (3 - len(seen)), 1", 3, "In dataset 3"),
        (WORLD_PREFIX + "y, d, y", 3, "must return (y, d, X, truth)"),
        (WORLD_PREFIX + "y, d, y[1:], 0", 3, "(499, 1)"),
        (WORLD_PREFIX + "y, 0 * d, y, 0", 3, "a d that varies"),
    ],
)
def test_user_code_error_reports_its_line_and_cause(code, line_number, message):
    with pytest.raises(UserCodeError) as exception_info:
        run("lab", code=code, runs=10)
    error = exception_info.value
    assert error.line == line_number
    assert message in str(error)
    assert "program.py" not in str(error)


@given(RETURN_VALUES)
def test_any_return_value_gives_a_result_or_a_user_code_error(value):
    try:
        result = run("lab", code=f"from math import inf, nan\n{ESTIMATE_PREFIX}{value!r}", runs=10)
    except UserCodeError as error:
        assert str(error).startswith("estimate ")
    else:
        expected = float(np.ravel(value[0])[0])
        assert result.to_dict()["readouts"]["yours_mean"]["value"] == pytest.approx(expected)


def test_unseeded_user_code_is_reproducible_and_restores_the_global_random_state():
    unseeded_sum = "random.random() + np.random.rand() + np.random.default_rng().random()"
    code = f"import random, numpy as np\n{ESTIMATE_PREFIX}{unseeded_sum}, 1"
    initial_state = get_global_random_state()
    first, repeated, reseeded = (run("lab", code=code, runs=10, seed=seed).readouts for seed in (1, 1, 2))
    assert first["yours_mean"] == repeated["yours_mean"] != reseeded["yours_mean"]
    assert first["yours_sd"] > 0.1
    assert get_global_random_state() == initial_state
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_user_world_with_a_small_effect_prints_more_digits():
    code = WORLD_PREFIX + "0.004 * d + y / 100, d, y * y, 0.004"
    assert run("lab", code=code, runs=10).readouts["truth"].text == "0.0040"


def test_user_world_coverage_uses_each_datasets_own_truth():
    code = """
def world(rng, n):
    truth, (x, d, e) = rng.uniform(0, 9), rng.normal(size=(3, n))
    return truth * d + x + e, d, x, truth
def estimate(y, d, X):
    y -= X[:, 0]
    return d @ y / (d @ d), len(y) ** -0.5"""
    result = run("lab", code=code)
    assert result.readouts["yours_coverage"] > 0.9
    assert result.readouts["regression_coverage"] > 0.9
    assert "switches_mean" not in result.readouts
