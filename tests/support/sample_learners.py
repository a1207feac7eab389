"""A small dataset, and composite learners, for the tests of cloning and seeding."""

from functools import reduce
from types import SimpleNamespace

import numpy as np
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor, StackingRegressor, VotingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import ExtraTreeRegressor

from dmlexplainer import doubly_robust, partially_linear
from dmlexplainer.analysis import estimate
from dmlexplainer.scene import stream

RNG = stream(0)
X = RNG.standard_normal((200, 2))
D = 1.0 * (RNG.random(200) < expit(X[:, 0]))
Y = 0.5 * D + X[:, 0] + np.sin(2 * X[:, 1]) + RNG.standard_normal(200)


def create_forest(**parameters):
    return RandomForestRegressor(2, max_depth=3, **parameters)


def create_tree(**parameters):
    return ExtraTreeRegressor(max_depth=3, **parameters)


LINEAR = LinearRegression()


def run_partially_linear(learner, seed=0):
    return partially_linear(Y, D, X, learner, LogisticRegression(), folds=2, seed=seed).value


def run_doubly_robust(learner, seed=0):
    return doubly_robust(Y, D, X, learner, LogisticRegression(), folds=2, seed=seed).value


def run_estimate(learner, seed=0):
    table = {"y": Y, "d": D + X[::-1, 0], "a": X[:, 0], "b": X[:, 1]}
    return estimate(table, "y", "d", ["a", "b"], learner=learner, seed=seed).estimate


class Wrapper:
    """Not a scikit-learn estimator, so scikit-learn's `clone` deep-copies it with any fitted state."""

    def __init__(self, model):
        self.state = SimpleNamespace(model=model)

    def fit(self, X, y):
        self.state.model.fit(X, y)
        return self

    def predict(self, X):
        return self.state.model.predict(X)


class Delegate(RegressorMixin, BaseEstimator):
    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        self.model_ = self.model.fit(X, y)
        return self

    def predict(self, X):
        return self.model.predict(X)


def create_stack(cv):
    return StackingRegressor([("tree", create_tree(random_state=0))], LINEAR, cv=cv)


def create_search(grid, learner=LINEAR):
    return GridSearchCV(Pipeline([("model", learner)]), grid, cv=2)


CONTAINERS = {
    "pipeline": make_pipeline,
    "voting": lambda learner: VotingRegressor([("model", learner)]),
    "target transform": TransformedTargetRegressor,
    "grid": lambda learner: create_search([{"model": [learner]}]),
    "wrapper": lambda learner: Delegate(Wrapper(learner)),
}
NESTINGS = st.lists(st.sampled_from(list(CONTAINERS)), min_size=1, max_size=4)


def nest_learner(learner, container_names):
    return reduce(lambda inner, name: CONTAINERS[name](inner), container_names, learner)
