"""Penalised logistic regression on a basis."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array, sigmoid
from dmlexplainer.errors import Refusal
from dmlexplainer.learners.base import BinaryClassifier, to_numeric_array
from dmlexplainer.learners.design import Basis, Linear
from dmlexplainer.learners.folds import ALL_ROWS, convert_mask_to_rows, list_fold_ids, list_fold_rows
from dmlexplainer.learners.logistic_solver import (
    approximate_coefficients,
    approximate_fold_coefficients,
    fit_logistic_models,
)

MIN_WARM_START_SHRINKAGE = 5e-4
"""A penalty above this in every direction makes the fit independent of its initial coefficients."""


@dataclass
class Logistic(BinaryClassifier):
    """Minimises −log-likelihood + ½βᵀPβ. X has shape (rows, features), and y holds values from 0 to 1.

    Attributes:
        basis: Gives the columns and the penalty P.
        tolerance: The squared distance from the optimum, in standard errors, at which to stop.
    """

    basis: Basis = field(default_factory=Linear)
    tolerance: float = 1e-6

    def fit(self, X: Array, y: Array) -> Self:
        design = self.basis.expand(to_numeric_array(X)).center_columns()
        weights = np.ones((1, len(y)))
        coefficients = fit_logistic_models(design, _validate_targets(y), weights, tolerance=self.tolerance)
        self.coef_ = design.uncenter_coefficients(coefficients[0])
        self.classes_ = np.array([0, 1])
        return self

    def predict_proba(self, X: Array) -> Array:
        """Return P(y = 0) and P(y = 1), with shape (rows, 2)."""
        probability = sigmoid(self.basis.expand(to_numeric_array(X)).compute_scores(self.coef_))
        return np.stack([1 - probability, probability], axis=-1)

    def predict(self, X: Array) -> Array:
        return self.predict_proba(X)[:, 1] > 0.5

    def out_of_fold(self, X: Array, y: Array, folds: Array, train: Array | None = None) -> Array:
        """Predict P(y = 1) in each fold from the other folds' rows where `train` is true (default: all).

        The folds are solved as one batch. They start from an approximate fit to all rows only if the penalty
        gives each a unique optimum. Otherwise, as with separable rows, the start would leak held-out rows.
        """
        train_rows = ALL_ROWS if train is None else convert_mask_to_rows(train)
        design = self.basis.expand(X).center_columns(train_rows)
        train_design, train_y = design.select_rows(train_rows), _validate_targets(y)[train_rows]
        fold_ids = list_fold_ids(folds)
        held_out_rows = list_fold_rows(folds[train_rows], fold_ids)
        weights = np.ones((len(fold_ids), len(train_y)))
        for fold_weights, rows in zip(weights, held_out_rows, strict=True):
            fold_weights[rows] = 0

        start = None
        if design.shrinkage > MIN_WARM_START_SHRINKAGE:
            beta = approximate_coefficients(train_design, train_y)
            start = approximate_fold_coefficients(train_design, train_y, beta, held_out_rows)
        coefficients = fit_logistic_models(train_design, train_y, weights, start, tolerance=self.tolerance)

        scores = np.empty(len(y))
        for rows, fold_coefficients in zip(list_fold_rows(folds, fold_ids), coefficients, strict=True):
            scores[rows] = design.compute_scores(fold_coefficients, rows)
        return sigmoid(scores)


def _validate_targets(y: Array) -> Array:
    """Return `y` as floats, or raise `Refusal` unless it is a vector of values from 0 to 1."""
    targets = np.asarray(y, dtype=float)
    if targets.ndim != 1 or targets.min(initial=0) < 0 or targets.max(initial=0) > 1:
        raise Refusal("Logistic takes one y for each row: 1 or True for a yes, and 0 or False for a no.")
    return targets
