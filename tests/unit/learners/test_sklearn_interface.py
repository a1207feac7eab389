"""scikit-learn's tools accept our learners, and our own functions do not take them for third-party ones."""

from copy import deepcopy

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from dmlexplainer import partially_linear
from dmlexplainer.estimators.crossfit import blocks, cross_fit, in_sample
from dmlexplainer.learners import (
    BoostedTrees,
    Bumps,
    Linear,
    LocalLinear,
    Logistic,
    Neighbours,
    Ridge,
    Splines,
)
from dmlexplainer.learners.design import CachedBasis
from dmlexplainer.learners.external import cloning
from dmlexplainer.learners.external.adapter import EstimatorAdapter
from dmlexplainer.learners.protocol import predict_mean
from dmlexplainer.learners.stacking.external_learner import ExternalLearner
from dmlexplainer.learners.stacking.stack import StackingLearner
from dmlexplainer.learners.stacking.target import NuisanceTarget
from dmlexplainer.scene import stream

RNG = stream(0)
X = RNG.uniform(-3, 3, (200, 2))
Y = np.sin(2 * X[:, 0]) + 0.3 * RNG.standard_normal(200)
LABELS = 1 * (RNG.random(200) < expit(2 * np.sin(2 * X[:, 0])))
FOLDS = blocks(200, 3)
BASES = [Linear(2), Bumps(1, count=12), Splines(1, 0.01)]
LEARNERS = [
    *(Ridge(basis) for basis in BASES),
    Logistic(Splines(), tolerance=1e-16),
    Neighbours(5),
    LocalLinear(0.3),
    BoostedTrees(5, depth=2),
]
for_each_learner = pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: type(learner).__name__)


def get_targets(learner):
    return LABELS if isinstance(learner, Logistic) else Y


@for_each_learner
def test_clone_copies_parameters_without_fitted_state(learner):
    fitted = deepcopy(learner).fit(X, get_targets(learner))
    copy = clone(fitted)
    assert copy is not fitted and copy == learner
    assert not [name for name in vars(copy) if name.endswith("_")]


@pytest.mark.parametrize("basis", BASES, ids=repr)
def test_clone_copies_a_basis(basis):
    assert clone(basis) == basis and clone(basis) is not basis
    assert clone(Ridge(basis)).basis is not basis


def test_clone_copies_a_stack_with_its_base_learners():
    learner = ExternalLearner(EstimatorAdapter(LinearRegression(), seed=0))
    stack = StackingLearner({"linear": learner}, max_trees=7).fit(NuisanceTarget(Y, X.T), X.T)
    copy = clone(stack)
    assert copy.max_trees == 7 and not hasattr(copy, "target_")
    assert hasattr(learner, "target_") and not hasattr(copy.base_learners["linear"], "target_")


def test_get_params_includes_nested_parameters():
    basis = Bumps(1)
    assert Ridge(basis).get_params(deep=False) == {"basis": basis}
    assert Ridge(basis).get_params() == {"basis": basis, "basis__penalty": 1, "basis__count": 20}


def test_set_params_applies_a_nested_parameter_to_a_new_basis():
    model = Ridge().set_params(basis__count=9, basis=Bumps(1))
    assert repr(model) == "Ridge(basis=Bumps(penalty=1, count=9))"


@pytest.mark.parametrize("name", ["alpha", "basis__alpha", "tolerance__alpha"])
def test_set_params_names_an_invalid_parameter(name):
    with pytest.raises(ValueError, match=r"Invalid parameter '\w*alpha'"):
        Logistic().set_params(**{name: 1})


def test_set_params_invalidates_a_cached_basis():
    model = Ridge(CachedBasis(Bumps(1), X)).fit(X, Y).set_params(basis__basis__penalty=50)
    expected = Ridge(Bumps(50)).fit(X, Y).predict(X)
    assert model.fit(X, Y).predict(X) == pytest.approx(expected)
    assert clone(model).fit(X, Y).predict(X) == pytest.approx(expected)


@for_each_learner
def test_tags_and_score_follow_the_learner_type(learner):
    is_logistic, y = isinstance(learner, Logistic), get_targets(learner)
    assert (is_classifier(learner), is_regressor(learner)) == (is_logistic, not is_logistic)
    model, metric = clone(learner).fit(X, y), accuracy_score if is_logistic else r2_score
    assert model.score(X, y) == pytest.approx(metric(y, model.predict(X)))


@for_each_learner
def test_cross_val_predict_on_a_frame_matches_cross_fit(learner):
    y, method = get_targets(learner), "predict_proba" if isinstance(learner, Logistic) else "predict"
    actual = cross_val_predict(
        learner, pd.DataFrame(X), pd.Series(y), cv=PredefinedSplit(FOLDS), method=method
    )
    assert actual.reshape(len(y), -1)[:, -1] == pytest.approx(cross_fit(learner, X, y, FOLDS), abs=1e-7)


@for_each_learner
def test_pipeline_matches_scaling_by_hand(learner):
    y, standardized = get_targets(learner), (X - X.mean(axis=0)) / X.std(axis=0)
    pipeline = make_pipeline(StandardScaler(), clone(learner)).fit(X, y)
    assert predict_mean(pipeline, X) == pytest.approx(in_sample(learner, standardized, y), abs=1e-7)


@pytest.mark.parametrize(
    ("learner", "name", "underfitting_value", "good_value", "scoring"),
    [
        (Ridge(Bumps(1)), "basis__penalty", 1e4, 0.5, None),
        (Logistic(Splines()), "basis__smoothness", 1e4, 0.1, None),
        (Logistic(Splines()), "basis__smoothness", 1e4, 0.1, "neg_log_loss"),
        (Neighbours(), "k", 100, 5, None),
        (LocalLinear(), "bandwidth", 10, 0.3, None),
        (BoostedTrees(), "trees", 1, 10, None),
    ],
)
def test_grid_search_selects_the_better_parameter(learner, name, underfitting_value, good_value, scoring):
    search = GridSearchCV(
        learner, {name: [underfitting_value, good_value]}, scoring=scoring, cv=2, error_score="raise"
    )
    assert search.fit(X, get_targets(learner)).best_params_ == {name: good_value}


def test_fit_rejects_a_frame_of_text_but_accepts_booleans():
    Ridge().fit(pd.DataFrame({"x": X[:, 0], "flag": X[:, 1] > 0}), Y)
    with pytest.raises(TypeError, match="only numbers"):
        Ridge().fit(pd.DataFrame({"code": ["1", "2"] * 100}), Y)


@for_each_learner
def test_cross_fit_does_not_use_the_slow_third_party_copy(learner, monkeypatch):
    monkeypatch.delattr(cloning, "clone_unfitted")
    assert np.isfinite(cross_fit(learner, X, get_targets(learner), FOLDS)).all()
    assert np.isfinite(in_sample(learner, X, get_targets(learner))).all()


def test_partially_linear_gives_one_estimate_with_and_without_a_pipeline():
    y, d, learner = Y + LABELS, 1.0 * LABELS, Ridge(Bumps(1))
    expected = partially_linear(y, d, X, learner).value
    assert partially_linear(y, d, X, make_pipeline(clone(learner).fit(X, y))).value == expected
    assert not hasattr(learner, "coef_")
