"""Sensitivity to an unobserved confounder: the omitted-variable bound, and Rosenbaum's Γ."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.doubly_robust import odds
from dmlexplainer.estimators.matching import Matches

Z_CRITICAL_ONE_SIDED = 1.645
"""At the 5% level."""
MAX_GAMMA, GAMMA_GRID_SIZE = 20, 121


@dataclass(frozen=True)
class OmittedVariableBound:
    """The bias bound of Chernozhukov, Cinelli, Newey, Sharma and Syrgkanis (2022), in the worst case ρ = 1.

    A confounder's strength is (c_y, c_d): the share of the outcome's residual variance that it explains, and
    the share of the Riesz representer's mean square that it accounts for.

    Attributes:
        sigma2: σ², the outcome's residual variance.
        nu2: ν², the mean square of the Riesz representer α, where the estimate has the form mean(αY).
    """

    sigma2: float
    nu2: float

    @classmethod
    def from_att(cls, residual: Array, d: Array, propensity: Array) -> Self:
        """Use ν² = mean(ê / (1 − ê)) / mean(D)², which unlike the doubly robust form cannot be negative."""
        return cls(float(np.mean(residual**2)), float(odds(propensity).mean() / d.mean() ** 2))

    @classmethod
    def from_riesz_representer(cls, residual: Array, weights: Array) -> Self:
        """Use ν² = mean(α²), where `weights` holds each row's α."""
        return cls(float(np.mean(residual**2)), float(np.mean(weights**2)))

    def compute_max_bias(self, c_y: Any, c_d: Any) -> Any:
        """Return the bound on |bias|: √(c_y·c_d / (1 − c_d))·√(σ²ν²)."""
        return np.sqrt(c_y * c_d / (1 - c_d) * self.sigma2 * self.nu2)

    def compute_c_y_contour(self, bias: float, c_d: Array) -> Array:
        """Return, for each of `c_d`, the c_y at which the bound equals `bias`."""
        return np.asarray(bias**2 / (self.sigma2 * self.nu2) * (1 - c_d) / c_d)

    def compute_robustness_value(self, effect: float) -> float:
        """Return the c_y = c_d at which the bound is |`effect`|: (√(q² + 4q) − q) / 2, q = effect² / σ²ν²."""
        # An equivalent form, which is stable as σ² goes to zero.
        return float(2 * abs(effect) / (abs(effect) + np.sqrt(effect**2 + 4 * self.sigma2 * self.nu2)))

    def compute_benchmark(self, without: "OmittedVariableBound") -> tuple[float, float]:
        """Return the (c_y, c_d) of a confounder that adds as much as a measured feature: the gains G.

        `without` comes from models that omit the feature. Had the feature itself been the omitted variable,
        its shares would be the smaller G / (1 + G).
        """
        outcome_gain, treatment_gain = without.sigma2 / self.sigma2 - 1, self.nu2 / without.nu2 - 1
        return float(np.clip(outcome_gain, 0, 1)), float(np.clip(treatment_gain, 0, 1))


def compute_rosenbaum_z(y: Array, matches: Matches, gamma: Array) -> Array:
    """Return the worst-case z statistic for no effect on a binary outcome `y`, for each of `gamma`.

    Γ bounds the ratio of matched rows' odds of treatment. A control and its K matches form one set of
    M = K + 1 rows, with c successes in all. With π = c / (c + Γ(M − c)), z = Σ(π − Y_control) / √Σπ(1 − π).
    Rosenbaum (2002), chapter 4.
    """
    controls = np.flatnonzero(matches.match_counts)
    set_sizes = matches.match_counts[controls] + 1
    successes = (
        np.bincount(matches.matched_indices, y[matches.treated_indices], len(y))[controls] + y[controls]
    )
    pi = successes / (successes + gamma[:, None] * (set_sizes - successes))
    return np.asarray((pi - y[controls]).sum(axis=1) / np.sqrt((pi * (1 - pi)).sum(axis=1)))


def compute_rosenbaum_gamma(y: Array, matches: Matches, z: float = Z_CRITICAL_ONE_SIDED) -> float:
    """Return the Γ at which the worst-case z statistic falls to `z`, limited to between 1 and `MAX_GAMMA`."""
    gamma = np.geomspace(1, MAX_GAMMA, GAMMA_GRID_SIZE)
    return float(np.interp(-z, -compute_rosenbaum_z(y, matches, gamma), gamma))
