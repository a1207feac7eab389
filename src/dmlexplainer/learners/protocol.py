"""The interface that the estimators require of a learner. Every scikit-learn estimator implements it."""

from typing import Any, Protocol, runtime_checkable

import numpy as np

from dmlexplainer.arrays import Array


class Learner(Protocol):
    """A model of E[y | X]. A classifier also has `predict_proba`. The constructor only stores parameters."""

    def fit(self, X: Array, y: Array, /) -> Any: ...

    def predict(self, X: Array, /) -> Array: ...


@runtime_checkable
class FoldAware(Protocol):
    """A learner that shares work between folds. Its result must equal that of fitting each fold in turn."""

    def out_of_fold(self, X: Array, y: Array, folds: Array, train: Array | None = None) -> Array:
        """Predict each row from the other folds.

        Args:
            X: Features, with shape (rows, features).
            y: Targets, with shape (rows,).
            folds: Each row's fold, as a non-negative integer.
            train: A mask of the rows that may be trained on. The default is all. Every row is predicted.
        """


def predict_mean(model: Learner, X: Array) -> Array:
    """Return a fitted model's estimate of E[y | X], which for a 0/1 classifier is P(y = 1 | X)."""
    if hasattr(model, "predict_proba"):
        classes = np.asarray(getattr(model, "classes_", (0, 1)), dtype=float)
        return np.asarray(model.predict_proba(X) @ classes)
    return np.asarray(model.predict(X))
