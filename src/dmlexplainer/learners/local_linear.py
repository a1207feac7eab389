"""Local linear regression on one feature, with a Gaussian kernel."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.base import Regressor, to_numeric_array


@dataclass
class LocalLinear(Regressor):
    """Predicts the intercept of a weighted least squares line in the first feature, centred on each query.

    Attributes:
        bandwidth: The standard deviation of the Gaussian weights, in the feature's units.
    """

    bandwidth: float = 0.5

    def fit(self, X: Array, y: Array) -> Self:
        self.x_, self.y_ = to_numeric_array(X)[:, 0], to_numeric_array(y)
        return self

    def predict(self, X: Array) -> Array:
        """Solve each query's normal equations, from sⱼ = Σ w·distanceʲ and tⱼ = Σ w·distanceʲ·y."""
        distance = self.x_ - to_numeric_array(X)[:, :1]  # (queries, training rows)
        weights = np.exp(distance * distance * (-0.5 / self.bandwidth**2))
        weighted_distance = weights * distance
        s0, s1 = weights.sum(axis=1), weighted_distance.sum(axis=1)
        s2 = np.einsum("qi,qi->q", weighted_distance, distance)
        t0, t1 = np.einsum("qi,i->q", weights, self.y_), np.einsum("qi,i->q", weighted_distance, self.y_)
        return np.asarray((s2 * t0 - s1 * t1) / (s0 * s2 - s1 * s1))
