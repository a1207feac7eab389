"""The baseline of NuisanceTarget against statsmodels, and the stacking weights' solver against SciPy."""

import pytest
import statsmodels.api as sm
from hypothesis import given
from scipy.optimize import nnls
from scipy.special import expit

from dmlexplainer.learners.stacking.nnls import solve_nnls
from dmlexplainer.learners.stacking.target import NuisanceTarget
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS, build_dense_design


def test_binary_baseline_matches_logistic_regression():
    rng = stream(0)
    covariates, groups = rng.standard_normal((2, 5000)), [rng.integers(4, size=5000)]
    y = 1.0 * (rng.random(5000) < expit(covariates[0] - 0.5 * groups[0]))
    target = NuisanceTarget(y, covariates, groups, is_binary=True)
    expected = sm.Logit(y, build_dense_design(covariates, groups)[:, 1:]).fit(disp=0).predict()
    assert target.compute_mean(target.offset) == pytest.approx(expected, abs=0.002)


@given(SEEDS)
def test_solve_nnls_matches_scipy(seed):
    X, y = stream(seed).standard_normal((30, 4)), stream(seed + 1).standard_normal(30)
    assert solve_nnls(X.T @ X, X.T @ y) == pytest.approx(nnls(X, y)[0], abs=1e-4)
