"""The slope estimators against statsmodels, and against a direct solution."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.estimators.partially_linear import estimate_ols_slope
from dmlexplainer.learners import Bumps
from dmlexplainer.scene import stream
from dmlexplainer.studies import spend

from support.learner_helpers import SEEDS


def test_estimate_ols_slope_matches_statsmodels_hc0():
    d, noise = stream(0).standard_normal((2, 200))
    y = 1 + 2 * d + d * noise
    actual, expected = estimate_ols_slope(d, y), sm.OLS(y, sm.add_constant(d)).fit(cov_type="HC0")
    assert (actual.value, actual.se) == pytest.approx((expected.params[1], expected.bse[1]))


@given(SEEDS, st.floats(0.1, 30))
def test_plug_in_slope_matches_one_joint_ridge(seed, penalty):
    weeks = spend.draw_first_dataset(seed, 125)
    X = np.vstack([weeks.spend, Bumps(penalty).expand(weeks.X).columns])
    coefficients = np.linalg.solve(X @ X.T + np.diag([0, 0] + [penalty] * 20), X @ weeks.revenue)
    assert spend.SpendFits(weeks, penalty).estimate("plug_in").value == pytest.approx(
        coefficients[0], abs=1e-9
    )
