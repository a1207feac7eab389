"""Neighbours against scikit-learn, and the sort that it relies on."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsRegressor

from dmlexplainer.arrays import argsort_rows_flat
from dmlexplainer.learners import Neighbours
from dmlexplainer.scene import stream
from dmlexplainer.worlds import spend

from support.learner_helpers import SEEDS


@given(SEEDS, st.integers(1, 30))
def test_neighbours_matches_sklearn(seed, k):
    train, test = (spend.draw_weeks([stream(seed, run)], 60)[0] for run in (0, 1))
    expected = KNeighborsRegressor(k).fit(train.X, train.revenue).predict(test.X)
    assert Neighbours(k).fit(train.X, train.revenue).predict(test.X) == pytest.approx(expected, abs=1e-10)


def test_neighbours_confines_an_outlier_to_the_windows_that_contain_it():
    rng, is_outlier = stream(0), np.arange(60) == 0
    X, y = rng.standard_normal((60, 2)), rng.standard_normal(60)
    clean, contaminated = (Neighbours(2).fit(X, y + size * is_outlier).predict(X) for size in (0, 1e17))
    assert ((contaminated == clean) | (contaminated > 1e16)).all()


@given(st.lists(st.floats(allow_nan=False) | st.sampled_from([0.0, 1.0]), min_size=1, max_size=40))
def test_argsort_rows_flat_matches_the_stable_sort(values):
    rows = np.array([values, values[::-1]])
    assert (argsort_rows_flat(rows) == rows.argsort(kind="stable") + np.array([[0], [len(values)]])).all()
