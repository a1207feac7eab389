"""A Gaussian radial basis on one feature."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import as_strided

from dmlexplainer.arrays import Array
from dmlexplainer.learners.base import ParameterMixin
from dmlexplainer.learners.design import DesignMatrix, build_ridge_penalty


@dataclass(frozen=True)
class Bumps(ParameterMixin):
    """Gaussian bumps exp(−(x − c)² / 2h²) in the first feature, with centres c spaced h apart from −π to π.

    Attributes:
        penalty: The ridge penalty on the bumps' coefficients.
        count: The number of bumps.
    """

    penalty: float
    count: int = 20

    def expand(self, X: Array) -> DesignMatrix:
        u = (X[..., 0] + np.pi) * ((self.count - 1) / (2 * np.pi))  # in units of h, from the first centre
        columns = np.empty((*u.shape[:-1], self.count + 1, u.shape[-1]))
        columns[..., 0, :] = 1
        # Bump j is exp(−(u − j)² / 2), which is bump j − 1 times exp(u − j + ½): two calls to exp in all.
        columns[..., 1, :] = np.exp(-0.5 * u * u)
        ratio = np.exp(u - 0.5)
        for j in range(1, self.count):
            np.multiply(columns[..., j, :], ratio, out=columns[..., j + 1, :])
            ratio *= 1 / np.e
        return _BumpDesignMatrix(columns, build_ridge_penalty(self.count, self.penalty), self.penalty)


class _BumpDesignMatrix(DesignMatrix):
    def compute_gram(self) -> Array:
        """Return XᵀX from 2·count − 1 sums over the rows, in place of count².

        The product of bumps j and k is a narrower bump at their midpoint, times a constant. So all pairs with
        the same j + k share one sum: a scaled Hankel matrix.
        """
        bumps = self.columns[..., 1:, :]
        *batch_shape, count, _ = bumps.shape
        midpoint_sums = np.empty((*batch_shape, 2 * count - 1))
        midpoint_sums[..., ::2] = np.einsum("...i,...i", bumps, bumps)
        midpoint_sums[..., 1::2] = np.einsum("...i,...i", bumps[..., 1:, :], bumps[..., :-1, :])
        hankel_strides = (*midpoint_sums.strides, midpoint_sums.itemsize)  # entry (j, k) is sum j + k
        hankel = as_strided(midpoint_sums, (*batch_shape, count, count), hankel_strides)
        gram = np.empty((*batch_shape, count + 1, count + 1))
        np.multiply(hankel, _compute_overlap_factors(count), out=gram[..., 1:, 1:])
        gram[..., 0, :] = gram[..., :, 0] = np.einsum("...i->...", self.columns)
        return gram


@cache
def _compute_overlap_factors(count: int) -> Array:
    """Return the ratio of the product of bumps j and k to that of the closest pair with the same j + k."""
    j, k = np.arange(count)[:, None], np.arange(count)
    return np.asarray(np.exp(((j + k) % 2 - (j - k) ** 2) / 4))
