"""The scikit-learn estimators that `learner` can name, regularised so that propensities stay calibrated.

This module is not in the browser's bundle.
"""

import inspect
import warnings
from typing import Any

import numpy as np
from sklearn import ensemble, linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from threadpoolctl import ThreadpoolController

from dmlexplainer.arrays import Array
from dmlexplainer.learners.external.adapter import EstimatorAdapter

_THREAD_POOLS = ThreadpoolController()


class SingleThreadedAdapter(EstimatorAdapter):
    """Fits on one OpenMP thread. Trees this shallow gain nothing from more, and lose on a busy machine."""

    def out_of_fold(self, X: Any, y: Array, folds: Array, train: Array | None = None) -> Array:
        with _THREAD_POOLS.limit(limits=1, user_api="openmp"), warnings.catch_warnings():
            # The smallest penalties on the lasso's path converge slowly, which the user cannot act on.
            warnings.simplefilter("ignore", ConvergenceWarning)
            return super().out_of_fold(X, y, folds, train)


def create_named_learner(name: str, is_binary: bool, seed: int) -> EstimatorAdapter:
    """Return the learner "boosting", "forest" or "lasso": a classifier if `is_binary`, else a regressor."""
    return SingleThreadedAdapter(create_estimator(name, is_binary), seed)


def create_estimator(name: str, is_binary: bool) -> Any:
    """Return the unfitted scikit-learn estimator behind `create_named_learner`."""
    if name == "boosting":
        boosting = (
            ensemble.HistGradientBoostingClassifier if is_binary else ensemble.HistGradientBoostingRegressor
        )
        return boosting(max_depth=2, min_samples_leaf=40, early_stopping=False)
    if name == "forest":
        forest = ensemble.RandomForestClassifier if is_binary else ensemble.RandomForestRegressor
        return forest(min_samples_leaf=20, max_features=0.6)
    lasso = _create_logistic_lasso() if is_binary else _create_linear_lasso()
    return make_pipeline(SplineTransformer(extrapolation="linear"), StandardScaler(), lasso)


def _create_logistic_lasso() -> Any:
    """L1-penalised logistic regression, with the same penalty grid in every scikit-learn version."""
    parameters = inspect.signature(linear_model.LogisticRegressionCV).parameters
    inverse_penalties = np.geomspace(0.01, 3, 6)
    options: dict[str, Any]
    if "alphas" in parameters:  # 1.10 and later
        options = {"alphas": 1 / inverse_penalties, "l1_ratios": [1], "solver": "newton-cd-gram"}
    else:
        # liblinear penalises the intercept too, which a large intercept_scaling makes negligible.
        options = {"Cs": inverse_penalties, "solver": "liblinear", "intercept_scaling": 10}
        if "use_legacy_attributes" in parameters:  # 1.8 and 1.9
            options |= {"l1_ratios": [1], "use_legacy_attributes": False}
        else:
            options |= {"penalty": "l1"}
    return linear_model.LogisticRegressionCV(cv=3, scoring="neg_log_loss", tol=1e-3, **options)


def _create_linear_lasso() -> Any:
    """The lasso on a path of 30 penalties. Before scikit-learn 1.7, their count is `n_alphas`."""
    has_integer_alphas = inspect.signature(linear_model.LassoCV).parameters["alphas"].default is not None
    path = {"alphas" if has_integer_alphas else "n_alphas": 30}
    return linear_model.LassoCV(cv=3, tol=1e-3, max_iter=5000, **path)
