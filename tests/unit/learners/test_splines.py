"""The B-spline basis against SciPy."""

import numpy as np
import pytest

from dmlexplainer.learners.splines import evaluate_b_splines

from support.learner_helpers import evaluate_scipy_splines


def test_evaluate_b_splines_matches_scipy():
    x = np.linspace(-4, 4, 161)
    assert evaluate_b_splines(x).transpose() == pytest.approx(evaluate_scipy_splines(x), abs=1e-12)
