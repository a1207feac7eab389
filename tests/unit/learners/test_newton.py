"""The iteration and line search that the logistic fits share."""

import pytest

from dmlexplainer.learners.newton import run_newton, search_step_size


@pytest.mark.parametrize(("max_iterations", "expected_remaining"), [(10, [5.0]), (1, [2.0, 0.5, 5.0])])
def test_run_newton_stops_at_the_tolerance_or_the_iteration_limit(max_iterations, expected_remaining):
    decreases = iter([9.0, 2.0, 0.5, 5.0])
    run_newton(lambda: next(decreases), max_iterations, tolerance=1)
    assert list(decreases) == expected_remaining


@pytest.mark.parametrize(("optimum", "expected"), [(1, 1), (0.1, 0.125), (-1, 0)])
def test_search_step_size_halves_until_the_loss_does_not_rise(optimum, expected):
    assert search_step_size(lambda size: (size - optimum) ** 2, trial_count=8) == expected
