"""StackingLearner is accurate, and does not leak held-out rows."""

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor

from dmlexplainer.estimators.crossfit import blocks
from dmlexplainer.learners.stacking.stack import StackingLearner
from dmlexplainer.learners.stacking.target import NuisanceTarget
from dmlexplainer.scene import stream

from support.learner_helpers import draw_target


def evaluate_corner(X):
    return 2.0 * (X[0] > 0.5) * (X[1] > 0)


def test_trees_fit_a_corner_that_additive_splines_cannot():
    X, target, true_mean = draw_target(evaluate_corner)
    learners = StackingLearner().fit(target, X).learners_
    tree_error, spline_error = (
        np.mean((target.offset + learners[name].predict_out_of_fold(blocks(5000)) - true_mean) ** 2)
        for name in ("trees", "additive splines")
    )
    assert tree_error < spline_error / 5


@pytest.mark.parametrize(
    "true_score", [evaluate_corner, lambda X: np.sin(2 * X[0]) + X[1] * X[2]], ids=["corner", "smooth"]
)
def test_stack_has_lower_error_than_sklearn_boosting(true_score):
    X, target, true_mean = draw_target(true_score)
    (prediction,) = StackingLearner().fit(target, X).predict_splits([blocks(5000)])
    boosting = HistGradientBoostingRegressor(early_stopping=True, random_state=0)
    reference = boosting.fit(X.T[1000:], target.y[1000:]).predict(X.T[:1000])
    assert np.mean((prediction.mean - true_mean)[:1000] ** 2) < np.mean((reference - true_mean[:1000]) ** 2)


def test_stack_does_not_leak_noise_through_fixed_effects():
    """In groups of two, a row's residual is minus that of the other row, which is in a training fold."""
    rng = stream(0)
    X, y = rng.standard_normal((6, 1000)), rng.standard_normal(1000)
    target = NuisanceTarget(y, X, [np.arange(1000) % 500])
    (prediction,) = StackingLearner().fit(target, X).predict_splits([blocks(1000)])
    assert target.compute_loss(prediction.mean) > 0.95 * target.compute_loss(target.offset)


def test_stack_without_trees_has_only_the_splines():
    X, target, _ = draw_target(evaluate_corner, row_count=300)
    assert list(StackingLearner(use_trees=False).fit(target, X).learners_) == ["splines"]
