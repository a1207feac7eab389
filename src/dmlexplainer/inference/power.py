"""Power and sample size for a randomised holdout, with two-sided tests at the 5% level."""

import math

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Z_CRITICAL_5_PERCENT

_HOLDOUT_SHARES = np.arange(1, 501) / 1000
"""The shares that are searched: 0.1% to 50%."""
_Z_80_PERCENT_POWER = 0.8416
_MIN_DETECTABLE_Z = Z_CRITICAL_5_PERCENT + _Z_80_PERCENT_POWER
"""An effect of this many standard errors is detected with 80% power."""
_MAX_ROOT_SAMPLE_SIZE = 1e9
"""Prevents overflow when the effect is almost zero."""


def compute_normal_cdf(z: Array | float) -> Array:
    """Return Φ(z), elementwise, without SciPy."""
    return np.asarray(np.vectorize(math.erfc, otypes=[float])(-np.asarray(z) / math.sqrt(2)) / 2)


def compute_power(sample_size: float, holdout_share: Array | float, base_rate: float, lift: float) -> Array:
    """Return the power of the pooled two-proportion z-test (Fleiss, Levin and Paik 2003).

    Args:
        sample_size: The number of units in both arms together.
        holdout_share: The share of them that is untreated. The result has its shape.
        base_rate: The conversion rate without treatment.
        lift: The relative effect: the treated rate is `base_rate`·(1 + `lift`).
    """
    holdout_size, treated_size = sample_size * holdout_share, sample_size * (1 - holdout_share)
    treated_rate = base_rate * (1 + lift)
    pooled_rate = holdout_share * base_rate + (1 - holdout_share) * treated_rate
    null_se = np.sqrt(pooled_rate * (1 - pooled_rate) * (1 / holdout_size + 1 / treated_size))
    se = np.sqrt(
        base_rate * (1 - base_rate) / holdout_size + treated_rate * (1 - treated_rate) / treated_size
    )
    effect, threshold = treated_rate - base_rate, Z_CRITICAL_5_PERCENT * null_se
    return np.asarray(
        compute_normal_cdf((effect - threshold) / se) + compute_normal_cdf((-effect - threshold) / se)
    )


def find_min_holdout_share(
    sample_size: float, base_rate: float, lift: float, target_power: float = 0.8
) -> float | None:
    """Return the smallest share, to 0.1%, at which `compute_power` reaches `target_power`, or else None."""
    return _find_first_share(compute_power(sample_size, _HOLDOUT_SHARES, base_rate, lift) >= target_power)


def find_min_holdout_share_for_means(sample_size: float, effect: float, sd: float) -> float | None:
    """Return the smallest share, to 0.1%, with 80% power for a difference in means, or else None.

    `effect` and `sd`, the outcome's standard deviation, are in the outcome's units.
    """
    min_effects = _MIN_DETECTABLE_Z * sd / np.sqrt(sample_size * _HOLDOUT_SHARES * (1 - _HOLDOUT_SHARES))
    return _find_first_share(abs(effect) >= min_effects)


def compute_required_sample_size(effect: float, sd: float) -> int:
    """Return the total size of two equal arms that gives 80% power for a difference in means of `effect`."""
    return math.ceil(min(2 * _MIN_DETECTABLE_Z * sd / abs(effect), _MAX_ROOT_SAMPLE_SIZE) ** 2)


def _find_first_share(has_power: Array) -> float | None:
    return float(_HOLDOUT_SHARES[has_power.argmax()]) if has_power.any() else None
