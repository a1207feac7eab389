"""Short-stacking: cross-fit several base learners, and weight their pooled out-of-fold predictions.

Ahrens, Hansen, Schaffer and Wiemann (2024), arXiv 2401.01645.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.base import ParameterMixin
from dmlexplainer.learners.stacking.default_learners import OutOfFoldPredictor, fit_default_learners
from dmlexplainer.learners.stacking.nnls import solve_nnls
from dmlexplainer.learners.stacking.target import NuisanceTarget

MIN_STACK_GAIN = 16
"""The decrease in loss, in noise variances, that the learners need together wherever noise does harm: in a
logit, whose errors the propensity weights magnify, or with clusters. Terms are selected on all rows, so
noise alone gains 10 one time in ten."""
MIN_LEARNER_GAIN = 2
"""The decrease in loss, in noise variances, that a learner needs on the first split to be run again."""
MIN_RELATIVE_PREDICTION = 1e-9
"""Predictions below this many noise standard deviations are rounding error, which a weight would amplify."""


class BaseLearner(Protocol):
    def fit(self, target: NuisanceTarget, features: Array) -> OutOfFoldPredictor:
        """Do the work that all splits share. `features` has shape (features, rows)."""


@dataclass(frozen=True)
class StackPrediction:
    """The stack's out-of-fold prediction for one split into folds.

    Attributes:
        mean: The estimate of E[y | X], with shape (rows,).
        learned_score: The weighted sum of what the learners add to the baseline's score, with shape (rows,).
        weights: Each learner's weight, by name.
        r_squared: The R² of the baseline, and of the baseline plus each learner alone, by name.
    """

    mean: Array
    learned_score: Array
    weights: dict[str, float]
    r_squared: dict[str, float]


@dataclass
class StackingLearner(ParameterMixin):
    """A non-negative combination of base learners, on top of a target's linear and fixed-effects baseline.

    It predicts only the rows that it was given, out of fold.

    Attributes:
        base_learners: The learners, by name. The default is splines and boosted trees, and the other
            parameters apply only to those.
        use_trees: If false, the only learner is the splines with their steps and interactions.
        max_features: Non-linear terms are searched in this many features. The baseline may use any number.
        max_trees: The limit on boosting rounds, before early stopping.
    """

    base_learners: Mapping[str, BaseLearner] | None = None
    use_trees: bool = True
    max_features: int = 24
    max_trees: int = 150

    def fit(self, target: NuisanceTarget, features: Array) -> Self:
        """Do the work that all splits share. `features` has shape (features, rows)."""
        self.target_ = target
        if self.base_learners is None:
            self.learners_ = fit_default_learners(
                target,
                features,
                use_trees=self.use_trees,
                max_features=self.max_features,
                max_trees=self.max_trees,
            )
        else:
            self.learners_ = {
                name: learner.fit(target, features) for name, learner in self.base_learners.items()
            }
        return self

    def predict_splits(self, splits: Sequence[Array]) -> Iterator[StackPrediction]:
        """Yield a prediction for each of `splits`, which are fold ids from 0 with shape (rows,).

        A learner that adds nothing on the first split is not run on the others.
        """
        names = list(self.learners_)
        for index, folds in enumerate(splits):
            predictions = self._cross_fit_learners(names, folds)
            scores, weights = self._combine_predictions(predictions)
            yield self._summarize_split(names, predictions, scores, weights)
            if index == 0 and len(splits) > 1:
                is_kept = self._select_learners(predictions, scores, weights)
                names = [name for name, keep in zip(names, is_kept, strict=True) if keep]

    def _cross_fit_learners(self, names: list[str], folds: Array) -> Array:
        """Return what each named learner adds to the target's offset, with shape (learners, rows)."""
        predictions = np.array([self.learners_[name].predict_out_of_fold(folds) for name in names])
        predictions = predictions.reshape(-1, len(folds))
        rounding_error = MIN_RELATIVE_PREDICTION * np.sqrt(self.target_.noise_variance)
        predictions *= np.abs(predictions).max(axis=1, keepdims=True) > rounding_error
        return predictions

    def _combine_predictions(self, predictions: Array) -> tuple[Array, Array]:
        """Return the stacked scores and the learners' weights, which are zero if the gain may be noise."""
        target = self.target_
        scores, weights = target.fit_stacking_weights(predictions)
        if target.is_binary or target.design_effect > 1:
            gain = target.compute_loss(target.offset) - target.compute_loss(scores)
            if gain < MIN_STACK_GAIN * target.noise_variance:
                return target.offset, 0 * weights
        return scores, weights

    def _summarize_split(
        self, names: list[str], predictions: Array, scores: Array, weights: Array
    ) -> StackPrediction:
        target = self.target_
        r_squared = {"lines and groups": target.compute_r_squared(target.offset)}
        for name, prediction in zip(names, predictions, strict=True):
            r_squared[name] = target.compute_r_squared(target.offset + prediction)
        named_weights = dict(zip(names, weights.tolist(), strict=True))
        return StackPrediction(target.compute_mean(scores), weights @ predictions, named_weights, r_squared)

    def _select_learners(self, predictions: Array, scores: Array, weights: Array) -> Array:
        """Return a mask of the learners to keep, by backward elimination from the smallest contribution."""
        target = self.target_
        residualized = target.fixed_effects.compute_residuals(predictions)
        _, hessian = target.compute_gradient_hessian(scores)
        gram = (residualized * hessian) @ residualized.T
        moments = gram @ weights

        def compute_gain(mask: Array) -> float:
            return float(solve_nnls(gram * np.outer(mask, mask), moments * mask) @ moments)

        is_kept = weights > 0
        for j in np.argsort(weights * np.sqrt(np.diag(gram)), kind="stable"):
            without_learner = is_kept & (np.arange(len(is_kept)) != j)
            gain = compute_gain(is_kept) - compute_gain(without_learner)
            is_kept[j] &= gain > MIN_LEARNER_GAIN * target.noise_variance
        return np.asarray(is_kept)
