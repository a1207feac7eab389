"""Ridge regression: penalised least squares on a basis."""

from dataclasses import dataclass, field
from itertools import accumulate, zip_longest
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.errors import Refusal
from dmlexplainer.learners.base import Regressor, to_numeric_array
from dmlexplainer.learners.design import Basis, DesignMatrix, Linear
from dmlexplainer.learners.folds import ALL_ROWS, Rows, list_fold_ids, list_fold_rows
from dmlexplainer.learners.linalg import solve_symmetric_systems


@dataclass
class Ridge(Regressor):
    """Minimises Σ(y − Xβ)² + βᵀPβ, with the columns X and the penalty P of `basis`.

    X has shape (rows, features) or (datasets, rows, features). y has shape `X.shape[:-1]`, optionally with an
    axis of targets in front. Each dataset and target gets its own coefficients, in `coef_`.
    """

    basis: Basis = field(default_factory=Linear)

    def fit(self, X: Array, y: Array) -> Self:
        X, y = to_numeric_array(X), to_numeric_array(y)
        design = self._build_design(X, y, ALL_ROWS)
        gram = design.compute_gram() + design.penalty
        self.coef_ = design.uncenter_coefficients(solve_symmetric_systems(gram, design.compute_moments(y)))
        return self

    def predict(self, X: Array) -> Array:
        return self.basis.expand(to_numeric_array(X)).compute_scores(self.coef_)

    def out_of_fold(self, X: Array, y: Array, folds: Array, train: Array | None = None) -> Array:
        """Predict each fold from the other folds' rows where `train` is true (default: all).

        Each fold's XᵀX and Xᵀy are computed once, and serve all the other folds' fits.
        """
        design = self._build_design(X, y, ALL_ROWS if train is None else train)
        fold_ids = list_fold_ids(folds)
        test_rows = list_fold_rows(folds, fold_ids)
        train_rows = test_rows if train is None else list_fold_rows(np.where(train, folds, -1), fold_ids)
        fold_grams = [design.select_rows(rows).compute_gram() for rows in train_rows]
        fold_moments = [design.compute_moments(y, rows) for rows in train_rows]
        coefficients = solve_symmetric_systems(
            np.stack(_sum_all_but_each(fold_grams, design.penalty), axis=-3),
            np.stack(_sum_all_but_each(fold_moments, 0), axis=-2),
        )
        predictions = np.empty(y.shape)
        for index, rows in enumerate(test_rows):
            predictions[..., rows] = design.compute_scores(coefficients[..., index, :], rows)
        return predictions

    def _build_design(self, X: Array, y: Array, train_rows: Rows) -> DesignMatrix:
        if y.shape[-1] != X.shape[-2]:
            raise Refusal(
                f"Ridge takes one y for each row of X, but their shapes are {y.shape} and {X.shape}."
            )
        return self.basis.expand(X).center_columns(train_rows)


def _sum_all_but_each(terms: list[Array], initial: Array | float) -> list[Array]:
    """Return, for each term, `initial` plus all the other terms.

    This adds prefix and suffix sums, since subtracting a huge term from the total would cancel the others.
    """
    prefixes = accumulate(terms[:-1], initial=0 * terms[0] + initial)
    suffixes = [*accumulate(terms[:0:-1])][::-1]
    return [
        prefix if suffix is None else prefix + suffix for prefix, suffix in zip_longest(prefixes, suffixes)
    ]
