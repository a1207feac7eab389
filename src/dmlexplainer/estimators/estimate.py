"""A point estimate with its standard error, which is what every estimator returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array

Z_CRITICAL_5_PERCENT = 1.96
"""The two-sided critical value of the standard normal distribution."""


@dataclass(frozen=True)
class Estimate:
    """An estimate for one dataset, or for a batch of datasets.

    Attributes:
        value: The point estimate: a number, or an array with one entry per dataset.
        se: Its standard error, in the same shape.
        influence: Each row's influence value φ, scaled so that the estimate's error is about mean(φ).
    """

    value: Any
    se: Any
    influence: Array | None = field(default=None, repr=False)

    @classmethod
    def from_influence(cls, value: Any, influence: Array) -> "Estimate":
        """Use se = √(mean(φ²) / n), for independent rows on the last axis of `influence`."""
        n = influence.shape[-1]
        return cls(value, np.sqrt(np.einsum("...i,...i", influence, influence)) / n, influence)

    @property
    def interval(self) -> tuple[Any, Any]:
        """The 95% confidence interval."""
        margin = Z_CRITICAL_5_PERCENT * self.se
        return self.value - margin, self.value + margin

    def covers(self, truth: float | Array) -> Any:
        """Return whether the 95% confidence interval contains `truth`."""
        return np.abs(self.value - truth) <= Z_CRITICAL_5_PERCENT * self.se
