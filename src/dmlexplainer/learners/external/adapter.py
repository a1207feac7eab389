"""Cross-fits a third-party estimator, with an unfitted and seeded copy for each fold."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.errors import Refusal
from dmlexplainer.learners.external.cloning import REFIT_ADVICE, clone_unfitted, require_refitting
from dmlexplainer.learners.external.conversion import list_input_converters
from dmlexplainer.learners.external.seeding import seed_components, seed_global_generators
from dmlexplainer.learners.folds import predict_out_of_fold
from dmlexplainer.learners.protocol import predict_mean

SEED_MODULUS = 2**32
"""NumPy's legacy generator, which scikit-learn uses, takes only seeds below this."""
MAX_ERROR_LENGTH = 200


@dataclass(frozen=True)
class EstimatorAdapter:
    """Gives any object with `fit`, and `predict` or `predict_proba`, the method `out_of_fold`.

    Attributes:
        learner: The estimator, which is never modified.
        seed: Determines all of the estimator's randomness.

    Raises:
        Refusal: If `learner` lacks those methods, or cannot be copied without its fitted state.
    """

    learner: Any
    seed: int

    def __post_init__(self) -> None:
        # A StackingRegressor with the default final_estimator hides its class's predict until it is fitted.
        can_predict = hasattr(self.learner, "predict") or hasattr(type(self.learner), "predict")
        has_methods = hasattr(self.learner, "fit") and (can_predict or self.is_classifier)
        if isinstance(self.learner, type) or not has_methods:
            raise Refusal(
                "A learner must be an object with fit and predict, such as RandomForestRegressor()."
            )
        try:
            clone_unfitted(self.learner)
        except (Refusal, MemoryError):
            raise
        except Exception as error:
            raise Refusal(f"{self.name} cannot be copied for each fold: {_summarize_error(error)}") from error

    @property
    def name(self) -> str:
        return type(self.learner).__name__

    @property
    def is_classifier(self) -> bool:
        return hasattr(self.learner, "predict_proba")

    @property
    def has_column_transformer(self) -> bool:
        """Whether the estimator contains a ColumnTransformer, which needs the columns' names."""
        return any(name.endswith("transformers") for name in getattr(self.learner, "get_params", dict)())

    def out_of_fold(self, X: Any, y: Array, folds: Array, train: Array | None = None) -> Array:
        """Return the out-of-fold estimate of E[y | X], with shape (rows,).

        Args:
            X: An array, frame or sparse matrix. If the estimator fails on a frame, it is given an array.
            y: Shape (rows,).
            folds: Each row's fold. If there is only one, predictions are in sample.
            train: A mask of the rows that may be trained on. The default is all.

        Raises:
            Refusal: If the estimator fails, does not suit `y`, or uses a component that it did not fit.
        """
        if self.is_classifier and (y % 1).any() and len(np.unique(y)) > 2:
            raise Refusal(f"{self.name} is a classifier, so it cannot predict an amount. Use a regressor.")
        train = np.ones(len(y), bool) if train is None else train
        errors: list[Exception] = []
        for convert_input in list_input_converters(X):
            try:
                with seed_global_generators(self.seed % SEED_MODULUS):
                    return self._cross_fit(convert_input(X), y, folds, train)
            except (Refusal, MemoryError):
                raise
            except Exception as error:
                errors.append(error)
        # By name, since the browser has no scikit-learn to import the class from.
        if unfitted_error := next((e for e in errors if type(e).__name__ == "NotFittedError"), None):
            raise Refusal(
                f"{self.name} uses a component without fitting it, as with cv='prefit' or a model passed as "
                f"a function's argument, so predictions would not be out of fold. {REFIT_ADVICE} "
                f"Without its earlier fit: {_summarize_error(unfitted_error)}"
            ) from unfitted_error
        reasons = "; as plain numbers: ".join(dict.fromkeys(map(_summarize_error, errors)))
        raise Refusal(f"{self.name} could not be fitted: {reasons}") from errors[0]

    def _cross_fit(self, X: Any, y: Array, folds: Array, train: Array) -> Array:
        template = clone_unfitted(self.learner)
        seed_components(template, self.seed % SEED_MODULUS)
        row_indexer = getattr(X, "iloc", X)

        def fit_predict(train_mask: Array, test_mask: Array) -> Array:
            is_only_fold = test_mask.all()
            train_rows = np.flatnonzero(train if is_only_fold else train_mask)
            test_rows = np.flatnonzero(test_mask)
            model = deepcopy(template)
            with require_refitting(model):
                model.fit(row_indexer[train_rows], y[train_rows])
            if hasattr(model, "classes_") and not hasattr(model, "predict_proba"):
                raise Refusal(
                    f"{self.name} predicts labels, not chances, which would bias the estimate. "
                    "Use a classifier with predict_proba, or wrap it in CalibratedClassifierCV."
                )
            return np.reshape(predict_mean(model, row_indexer[test_rows]), len(test_rows))

        predictions = predict_out_of_fold(fit_predict, folds, train)
        if not np.isfinite(predictions).all():
            raise Refusal(f"{self.name} predicted missing or infinite values.")
        return predictions


def _summarize_error(error: Exception) -> str:
    return str(error).strip().split("\n")[0][:MAX_ERROR_LENGTH]
