"""Turns influence values into a standard error that allows for the design's dependence."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Self

import numpy as np

from dmlexplainer.analysis.effect import Inference, VarianceType
from dmlexplainer.analysis.limits import MIN_PERIODS
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Z_CRITICAL_5_PERCENT, Estimate
from dmlexplainer.inference.variance import (
    AdjustedStandardError,
    compute_cluster_robust_se,
    compute_newey_west_se,
)


@dataclass(frozen=True)
class VarianceEstimator:
    """A sandwich estimator: heteroskedasticity-robust, clustered, Newey–West (HAC), or both of the last two.

    Attributes:
        cluster: The column to cluster by, if any.
        time: The column along which to allow for autocorrelation, if any.
    """

    cluster: Column | None
    time: Column | None

    @classmethod
    def from_dependence(
        cls, cluster: Column | None, time: Column | None, fixed_effects: Container[str]
    ) -> Self:
        """Use both columns, unless clustering alone is enough.

        It is if the periods are few, or are among `fixed_effects`, which remove shocks that clusters share.
        """
        is_time_redundant = (
            cluster and time and (time.name in fixed_effects or time.distinct_count < MIN_PERIODS)
        )
        return cls(cluster, None if is_time_redundant else time)

    @property
    def type(self) -> VarianceType:
        if self.time:
            return "cluster_hac" if self.cluster else "hac"
        return "cluster" if self.cluster else "robust"

    def adjust_se(self, estimate: Estimate) -> Estimate:
        """Return `estimate`, whose `se` assumes independent rows, with this estimator's standard error.

        That includes the small-sample critical value, so the 95% interval is still estimate ± 1.96·se.
        """
        errors = [component.se for component in self._compute_components(estimate)]
        return Estimate(float(estimate.value), _combine_errors(errors, estimate.se), estimate.influence)

    def describe_inference(self, estimate: Estimate, unadjusted: Estimate) -> Inference:
        """Return the result's `inference` field. With two components, the critical value is the larger one's.

        Args:
            estimate: The estimate as passed to `adjust_se`.
            unadjusted: The same estimate, with no leverage correction in its influence values.
        """
        errors = [component.unadjusted_se for component in self._compute_components(unadjusted)]
        dominant = max(self._compute_components(estimate), key=lambda component: component.se, default=None)
        return Inference(
            type=self.type,
            degrees_of_freedom=dominant.degrees_of_freedom if dominant else None,
            critical_value=float(dominant.critical_value) if dominant else Z_CRITICAL_5_PERCENT,
            unadjusted_se=_combine_errors(errors, unadjusted.se),
        )

    def _compute_components(self, estimate: Estimate) -> list[AdjustedStandardError]:
        """Return the HAC error, the cluster error or both, or neither if every influence value is zero."""
        influence = estimate.influence
        assert influence is not None
        # Rows outside the estimate have zero influence, and must not count towards the degrees of freedom.
        is_used: Array = influence != 0
        if not is_used.any():
            return []
        components = [compute_newey_west_se(influence, self.time.codes)] if self.time else []
        if self.cluster or not self.time:
            used_influence = influence[is_used] * is_used.mean()
            cluster_ids = self.cluster.codes[is_used] if self.cluster else np.arange(len(used_influence))
            components.append(compute_cluster_robust_se(used_influence, cluster_ids))
        return components


def _combine_errors(errors: list[float], independent_se: float) -> float:
    """Add the variances, less the part counted twice (Thompson 2011), but never go below the largest."""
    if not errors:
        return 0.0
    variance = sum(se**2 for se in errors) - (len(errors) - 1) * independent_se**2
    return float(np.sqrt(max(variance, max(errors) ** 2)))
