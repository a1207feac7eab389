"""Standard errors from influence values φ on dependent rows, and the aggregation of repeated splits.

Each adjusted se absorbs its own critical value, so that estimate ± 1.96·se is always the 95% interval.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Z_CRITICAL_5_PERCENT, Estimate
from dmlexplainer.learners.linalg import TINY

BANDWIDTH_FACTOR = 1.3
"""The Bartlett bandwidth is this times √periods (Lazarus, Lewis, Stock and Watson 2018)."""
MAX_AUTOCORRELATION = 0.9
"""The AR(1) corrections diverge as the autocorrelation nears 1, so its estimate is capped."""


@dataclass(frozen=True)
class AdjustedStandardError:
    """A robust standard error, before and after the small-sample adjustment.

    Attributes:
        se: The adjusted standard error: estimate ± 1.96·`se` is the 95% interval.
        unadjusted_se: The textbook standard error, as statsmodels reports it.
        critical_value: The two-sided 5% critical value that `se` includes, in place of 1.96.
        degrees_of_freedom: Of Student's t, or None if the reference distribution is not t.
    """

    se: float
    unadjusted_se: float
    critical_value: float
    degrees_of_freedom: float | None


def compute_cluster_robust_se(influence: Array, cluster_ids: Array) -> AdjustedStandardError:
    """Return √(G/(G − 1)·Σ(each cluster's Σφ)²) / n for G clusters (Liang and Zeger 1986), under Student's t.

    The degrees of freedom are G − 1, or Satterthwaite's (1946) if a few clusters dominate the sum.

    Args:
        influence: φ, with shape (rows,).
        cluster_ids: Non-negative integers, with shape (rows,).
    """
    cluster_sums = np.bincount(cluster_ids, influence)[np.bincount(cluster_ids) > 0]
    cluster_count, squares = len(cluster_sums), cluster_sums * cluster_sums
    max_dof = max(cluster_count - 1, 1)
    unadjusted_se = float(np.sqrt(cluster_count / max_dof * squares.sum()) / len(influence))
    satterthwaite_dof = 2 * cluster_count * squares.mean() ** 2 / (squares.var() + TINY)
    dof = float(min(max_dof, satterthwaite_dof or max_dof))
    critical_value = _approximate_t_critical_value(dof)
    se = unadjusted_se * critical_value / Z_CRITICAL_5_PERCENT
    return AdjustedStandardError(se, unadjusted_se, critical_value, dof)


def compute_newey_west_se(influence: Array, period_ids: Array) -> AdjustedStandardError:
    """Return the HAC standard error of Newey and West (1987) on each period's Σφ, with fixed-b inference.

    The adjusted se also corrects the kernel's bias for an AR(1) process, and is at least that process's own.

    Args:
        influence: φ, with shape (rows,).
        period_ids: Integers from 0 in time order, with shape (rows,).
    """
    period_sums = np.bincount(period_ids, influence)
    bandwidth = int(np.ceil(BANDWIDTH_FACTOR * np.sqrt(len(period_sums))))
    # The Bartlett-weighted sum of autocovariances equals the mean square of sums over a sliding window.
    cumulative_sums = np.pad(period_sums, bandwidth).cumsum()
    window_sums = cumulative_sums[bandwidth:] - cumulative_sums[:-bandwidth]
    bartlett_variance = window_sums @ window_sums / bandwidth

    # For bandwidth S, the kernel misses the share 2ρ / ((1 − ρ²)S) of an AR(1) variance (Andrews 1991).
    sum_of_squares = period_sums @ period_sums
    rho = np.clip(period_sums[1:] @ period_sums[:-1] / (sum_of_squares + TINY), 0, MAX_AUTOCORRELATION)
    corrected_variance = bartlett_variance * (1 + 2 * rho / ((1 - rho**2) * bandwidth))
    critical_value = _approximate_fixed_b_critical_value(bandwidth / len(period_sums))
    # On a short series the kernel estimate is noisy, and its low draws undercover. The AR(1) one is steadier.
    ar1_variance = sum_of_squares * (1 + rho) / (1 - rho)
    variance = max(corrected_variance * (critical_value / Z_CRITICAL_5_PERCENT) ** 2, ar1_variance)
    se, unadjusted_se = (float(np.sqrt(v) / len(influence)) for v in (variance, bartlett_variance))
    return AdjustedStandardError(se, unadjusted_se, critical_value, None)


def aggregate_by_median(estimates: Sequence[Estimate]) -> Estimate:
    """Combine repeated splits: the median θ̂, with se² = median(se² + (θ̂ − median)²).

    Chernozhukov and others (2018), section 3.4.
    """
    values, standard_errors = np.array([(estimate.value, estimate.se) for estimate in estimates]).T
    median = float(np.median(values))
    return Estimate(median, float(np.sqrt(np.median(standard_errors**2 + (values - median) ** 2))))


def _approximate_t_critical_value(dof: float) -> float:
    """Return the 97.5% quantile of Student's t, by its Cornish–Fisher expansion. The browser has no SciPy."""
    return Z_CRITICAL_5_PERCENT + 2.372 / dof + 2.823 / dof**2 + 2.556 / dof**3


def _approximate_fixed_b_critical_value(b: float) -> float:
    """Return the Bartlett kernel's 97.5% quantile for b = bandwidth / periods (Kiefer and Vogelsang 2005)."""
    return Z_CRITICAL_5_PERCENT + 2.9694 * b + 0.416 * b**2 - 0.5324 * b**3
