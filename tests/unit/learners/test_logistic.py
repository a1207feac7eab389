"""Logistic against scikit-learn and SciPy, and its warm start across folds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.learners import Linear, Logistic, Splines
from dmlexplainer.scene import stream
from dmlexplainer.worlds.campaign import draw_campaign

from support.learner_helpers import SEEDS, FoldByFold, evaluate_scipy_splines


@given(SEEDS)
def test_logistic_matches_sklearn_within_its_tolerance(seed):
    data = draw_campaign(stream(seed), 1000)
    X, y = data.X, data.exposed
    reference = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    no_penalty = {"alpha": 0} if "alpha" in reference.get_params() else {"C": np.inf}  # alpha from 1.10
    expected = reference.set_params(**no_penalty).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        Logistic(tolerance=1e-16).fit(X, y).predict_proba(X), expected, rtol=0, atol=1e-8
    )
    # The default stops about a thousandth of a standard error away, and no probability's se here exceeds 0.1.
    np.testing.assert_allclose(Logistic().fit(X, y).predict_proba(X), expected, rtol=0, atol=1e-4)


@pytest.mark.parametrize(("seed", "sharpness"), [(0, 1), (1, 1), (2, 2), (3, 2)])
def test_logistic_on_splines_minimizes_the_documented_loss(seed, sharpness):
    data = draw_campaign(stream(seed), 1000, sharpness)
    B, y = np.column_stack([np.ones(1000), *map(evaluate_scipy_splines, data.X.T)]), data.exposed
    differences = np.diff(np.eye(9), 2, axis=0)
    P = np.pad(np.kron(np.eye(2), 0.1 * differences.T @ differences + 0.001 * np.eye(9)), (1, 0))
    optimum = minimize(
        lambda b: np.logaddexp(0, B @ b).sum() - y @ B @ b + b @ P @ b / 2,
        np.zeros(19),
        method="trust-exact",
        jac=lambda b: B.T @ (expit(B @ b) - y) + P @ b,
        hess=lambda b: B.T * (expit(B @ b) * expit(-B @ b)) @ B + P,
        options={"gtol": 1e-9},
    )
    actual = Logistic(Splines(), tolerance=1e-16).fit(data.X, y).predict_proba(data.X)[:, 1]
    assert actual == pytest.approx(expit(B @ optimum.x), abs=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_logistic_converges_on_heavy_tailed_features(seed):
    rng = stream(seed)
    X = 100 * rng.standard_cauchy((40, 2))
    y = rng.random(40) < expit(X[:, 0])
    model = Logistic(Linear(1), 1e-14).fit(X, y)
    residual = y - model.predict_proba(X)[:, 1]
    assert [residual.sum(), *residual @ X] == pytest.approx([0, *model.coef_[1:]], abs=1e-4)


@given(SEEDS, st.sampled_from([0, 1e-9, 1e-3, 1]))
def test_out_of_fold_does_not_leak_a_label_when_rows_are_separable(seed, penalty):
    rng = stream(seed)
    x, is_first_row = rng.standard_normal(60), np.arange(60) == 0
    X, y = np.column_stack([x, is_first_row]), rng.random(60) < expit(15 * x)
    original, flipped = (
        cross_fit(Logistic(Linear(penalty)), X, labels, blocks(60)) for labels in (y, y ^ is_first_row)
    )
    assert original[:12] == pytest.approx(flipped[:12], abs=1e-3)


@given(SEEDS, st.floats(0, 2), st.booleans())
def test_out_of_fold_stops_near_the_optimum_from_a_warm_start(seed, sharpness, is_outcome):
    data = draw_campaign(stream(seed), 1000, sharpness)
    y, train = (data.bought, ~data.exposed) if is_outcome else (data.exposed, None)
    actual = cross_fit(Logistic(Splines()), data.X, y, blocks(1000), train)
    expected = cross_fit(FoldByFold(Logistic(Splines(), 1e-16)), data.X, y, blocks(1000), train)
    # A thousandth of a standard error, where a probability's se is typically under 0.1.
    assert np.sqrt(np.mean((actual - expected) ** 2)) < 1e-4
