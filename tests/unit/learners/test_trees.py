"""BoostedTrees against scikit-learn, and its batched growth against separate fits."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.ensemble import HistGradientBoostingRegressor

from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.learners import BoostedTrees
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS


@given(SEEDS, st.integers(1, 4))
def test_boosted_trees_match_sklearn(seed, depth):
    rng = stream(seed)
    X = 1.0 * rng.integers(12, size=(400, 3))
    y = np.sin(X[:, 0]) * (X[:, 1] > 4) + rng.standard_normal(400)
    model = BoostedTrees(6, depth, 0.3, min_leaf=8, shrinkage=3).fit(X, y)
    reference = HistGradientBoostingRegressor(
        learning_rate=0.3, max_iter=6, max_depth=depth, min_samples_leaf=8, l2_regularization=3
    ).fit(X, y)
    assert_allclose(list(model.staged_predict(X)), list(reference.staged_predict(X)), rtol=0, atol=1e-5)
    assert_allclose(model.predict(X), reference.predict(X), rtol=0, atol=1e-5)


@given(st.integers(0, 10_000), st.integers(1, 3))
def test_staged_out_of_fold_matches_separate_fits(seed, depth):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (300, 3)).astype(float)  # so few values that every fold has the same bins
    targets, folds = np.sin(X.T[:2]) * X.T[2] + rng.standard_normal((2, 300)), blocks(300, 3)
    stages = list(BoostedTrees(4, depth).staged_out_of_fold(X, targets, folds))
    *_, in_sample = BoostedTrees(4, depth).staged_out_of_fold(X, targets, None)
    for index, y in enumerate(targets):
        assert_allclose(stages[2][index], cross_fit(BoostedTrees(2, depth), X, y, folds), rtol=0, atol=1e-9)
        assert_allclose(in_sample[index], BoostedTrees(4, depth).fit(X, y).predict(X), rtol=0, atol=1e-9)
