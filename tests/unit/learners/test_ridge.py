"""Ridge against scikit-learn, and on ill-conditioned input."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import linear_model

from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.learners import Bumps, Ridge
from dmlexplainer.scene import stream
from dmlexplainer.worlds import spend

from support.learner_helpers import SEEDS


@given(SEEDS, st.floats(0.1, 30))
def test_ridge_on_bumps_matches_sklearn(seed, penalty):
    weeks = spend.draw_weeks([stream(seed)], 125)[0]
    bumps = np.exp(-((weeks.X - np.linspace(-np.pi, np.pi, 20)) ** 2) / (2 * (2 * np.pi / 19) ** 2))
    expected = linear_model.Ridge(penalty).fit(bumps, weeks.revenue).predict(bumps)
    actual = Ridge(Bumps(penalty)).fit(weeks.X, weeks.revenue).predict(weeks.X)
    assert actual == pytest.approx(expected, abs=1e-8)


@given(SEEDS)
def test_ridge_ignores_collinear_columns(seed):
    X, y = np.column_stack([np.eye(3)[np.arange(90) % 3], np.ones(90)]), stream(seed).standard_normal(90)
    assert cross_fit(Ridge(), X, y, blocks(90)) == pytest.approx(cross_fit(Ridge(), X[:, :2], y, blocks(90)))


def test_ridge_keeps_precision_in_the_fold_that_holds_out_an_outlier():
    rng, is_outlier = stream(0), np.arange(60) == 0
    X, y = rng.standard_normal((60, 2)), rng.standard_normal(60)
    expected = cross_fit(Ridge(), X, y, blocks(60))
    actual = cross_fit(Ridge(), X + 1e9 * is_outlier[:, None], y, blocks(60))
    assert actual[1:12] == pytest.approx(expected[1:12])
