"""A third-party estimator as a base learner of the stack."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from dmlexplainer.arrays import Array, logit
from dmlexplainer.learners.base import ParameterMixin
from dmlexplainer.learners.external.adapter import EstimatorAdapter
from dmlexplainer.learners.stacking.target import NuisanceTarget

MAX_PROBABILITY_RATIO = 100
"""Neither class's probability may fall below the baseline's by more than this, so logits are finite."""


@dataclass
class ExternalLearner(ParameterMixin):
    """Cross-fits an estimator. A regressor predicts the baseline's residuals, and a classifier the target.

    Attributes:
        adapter: The estimator, with its seed.
        frame: Columns to give it in place of the stack's features, for an estimator that needs their names.
    """

    adapter: EstimatorAdapter
    frame: Any = field(default=None, repr=False)

    def fit(self, target: NuisanceTarget, features: Array) -> Self:
        """Store `target`, and `features` of shape (features, rows). The estimator is fitted in each fold."""
        self.target_, self.features_ = target, features
        return self

    def predict_out_of_fold(self, folds: Array) -> Array:
        """Return what the estimator adds to the target's offset, with shape (rows,)."""
        target, X = self.target_, self._build_inputs()
        baseline, train = target.compute_mean(target.offset), target.train_weights > 0
        if self.adapter.is_classifier:
            mean = self.adapter.out_of_fold(X, target.observed_y, folds, train)
        else:
            scale = np.sqrt(target.noise_variance)  # some estimators' defaults assume a unit variance
            scaled_residual = (target.observed_y - baseline) / scale
            mean = baseline + scale * self.adapter.out_of_fold(X, scaled_residual, folds, train)
        if not target.is_binary:
            return np.asarray(mean - target.offset)
        lower, upper = baseline / MAX_PROBABILITY_RATIO, 1 - (1 - baseline) / MAX_PROBABILITY_RATIO
        return np.asarray(logit(mean.clip(lower, upper)) - target.offset)

    def _build_inputs(self) -> Any:
        """Return the estimator's X. A classifier takes no offset, so it gets the baseline as a feature."""
        if self.frame is not None:
            return self.frame
        if self.adapter.is_classifier:
            return np.vstack([self.features_, self.target_.offset]).T
        return self.features_.T
