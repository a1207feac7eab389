"""Cross-fitting: predict each row with a model that was not trained on it."""

from copy import deepcopy
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.errors import Refusal
from dmlexplainer.learners.folds import predict_out_of_fold
from dmlexplainer.learners.protocol import FoldAware, Learner, predict_mean


def blocks(n: int, count: int = 5) -> Array:
    """Return fold ids that cut `n` rows into `count` contiguous blocks: a random split, if rows are i.i.d."""
    return np.arange(n) * count // n


def shuffled_folds(strata: Array, count: int, rng: Generator) -> Array:
    """Return random fold ids from 0 to `count` − 1, balanced within each distinct value of `strata`."""
    shuffled_rows = rng.permutation(len(strata))
    rows_by_stratum = shuffled_rows[np.argsort(strata[shuffled_rows], kind="stable")]
    folds = np.empty(len(strata), dtype=int)
    folds[rows_by_stratum] = np.arange(len(strata)) % count
    return folds


def in_sample(learner: Learner, X: Array, y: Array, train: Array | None = None) -> Array:
    """Fit a copy of `learner` to the rows where `train` is true (default: all), and predict every row."""
    model = _copy_learner(learner)
    model.fit(*((X, y) if train is None else (X[train], y[train])))
    return predict_mean(model, X)


def cross_fit(learner: Learner, X: Array, y: Array, folds: Array, train: Array | None = None) -> Array:
    """Estimate E[y | X] in each fold with a copy of `learner` that is fitted to the other folds.

    Chernozhukov and others (2018), Definition 3.2: all rows then enter one pooled estimate.

    Args:
        learner: A regressor, or a classifier with `predict_proba`.
        X: Shape (rows, features).
        y: Shape (rows,), which is also the shape of the result.
        folds: Each row's fold id.
        train: A mask of the rows that may be trained on. The default is all. Every row is predicted.

    Raises:
        Refusal: If the training rows lie in fewer than two folds.
    """
    train_folds = folds if train is None else folds[train]
    if not len(train_folds) or train_folds.min() == train_folds.max():
        raise Refusal("Cross-fitting needs training rows in at least two folds.")
    if isinstance(learner, FoldAware):
        return learner.out_of_fold(X, y, folds, train)

    def fit_predict(train_mask: Array, test_mask: Array) -> Array:
        model = _copy_learner(learner)
        model.fit(X[train_mask], y[train_mask])
        return predict_mean(model, X[test_mask])

    return predict_out_of_fold(fit_predict, folds, train)


def _copy_learner(learner: Learner) -> Any:
    """Copy `learner`. A scikit-learn estimator's copy has no fitted state, which a warm start would reuse."""
    if not hasattr(learner, "__sklearn_clone__"):
        return deepcopy(learner)
    # Deferred, since only scikit-learn estimators need it, and scenes start sooner without it.
    from dmlexplainer.learners.external.cloning import clone_unfitted

    return clone_unfitted(learner)
