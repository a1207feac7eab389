"""Strategies, reference implementations and synthetic targets that the learners' tests share."""

from copy import deepcopy

import numpy as np
from hypothesis import strategies as st
from scipy.interpolate import BSpline
from scipy.special import expit

from dmlexplainer.learners.protocol import predict_mean
from dmlexplainer.learners.stacking.target import NuisanceTarget
from dmlexplainer.scene import stream

SEEDS = st.integers(0, 2**31 - 1)


class FoldByFold:
    """Hides a learner's `out_of_fold`, so that `cross_fit` fits each fold separately."""

    def __init__(self, learner):
        self.learner = deepcopy(learner)

    def fit(self, X, y):
        self.learner.fit(X, y)

    def predict(self, X):
        return predict_mean(self.learner, X)


def evaluate_scipy_splines(x):
    """Return the basis of `Splines` for one feature, with shape (rows, 9)."""
    return BSpline.design_matrix(x.clip(-3, 3), np.arange(-6.0, 7), 3).toarray()


def build_dense_design(covariates, groups):
    """Return an intercept, `covariates` and an indicator for every level, with shape (rows, columns)."""
    indicators = [np.eye(group_ids.max() + 1)[group_ids] for group_ids in groups]
    return np.column_stack([np.ones(covariates.shape[1]), *covariates, *indicators])


def draw_target(true_score, is_binary=False, row_count=5000):
    """Return six features as (6, rows), a target whose score is `true_score(features)`, and its true mean."""
    rng = stream(0)
    X = rng.standard_normal((6, row_count))
    true_mean = expit(true_score(X)) if is_binary else true_score(X)
    y = 1.0 * (rng.random(row_count) < true_mean) if is_binary else true_mean + rng.standard_normal(row_count)
    return X, NuisanceTarget(y, X, is_binary=is_binary), true_mean
