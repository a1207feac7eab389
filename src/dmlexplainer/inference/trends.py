"""Selects a low-frequency cosine trend for a series, distinguishing it from autocorrelated noise."""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.linalg import TINY

MIN_PERIODS_PER_COSINE = 6


def build_cosine_basis(period_count: int, count: int) -> Array:
    """Return the first `count` DCT-II cosines, of ½, 1, 1½, … cycles, with shape (count, periods)."""
    return np.asarray(
        np.cos(np.pi * np.outer(np.arange(1, count + 1), np.arange(period_count) + 0.5) / period_count)
    )


def select_cosine_count(series: Array, max_count: int = 40) -> int:
    """Return the number of cosines that minimises the BIC (Schwarz 1978) of `series`, with AR(1) errors."""
    period_count, residual = len(series), series - series.mean()
    cosines = build_cosine_basis(period_count, min(max_count, period_count // MIN_PERIODS_PER_COSINE))
    bics = []
    for count, cosine in enumerate([np.zeros(period_count), *cosines]):
        # The cosines are orthogonal, and each has a squared norm of half the number of periods.
        residual = residual - 2 * cosine * (cosine @ residual) / period_count
        rho = np.clip(residual[1:] @ residual[:-1] / (residual @ residual + TINY), 0, 1)
        innovation_variance = np.mean((residual[1:] - rho * residual[:-1]) ** 2) + TINY
        bics.append(period_count * np.log(innovation_variance) + count * np.log(period_count))
    return int(np.argmin(bics))
