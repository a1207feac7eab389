"""Doubly robust effects by weighted regression, which balances covariates and groups exactly.

Each arm's outcome model is refitted under that arm's propensity weights w. The weighted residuals then sum to
zero in each group and along each covariate. So the mean of μ̂ needs no further correction to be doubly robust
(Kang and Schafer 2007), and a group needs no propensity of its own. All arrays have shape (rows,).
"""

from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.doubly_robust import difference, solve_att_score
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.leverage import apply_hc2_correction
from dmlexplainer.learners.fixed_effects import FixedEffects


@dataclass(frozen=True)
class ArmModel:
    """The outcome model μ̂ of one treatment arm, after the weighted refit.

    Attributes:
        fixed_effects: The regression, whose weights are zero outside the arm.
        residual: r = Y − μ̂, for the rows of both arms.
        adjusted_residual: r corrected for leverage, for use in variances.
    """

    fixed_effects: FixedEffects
    residual: Array
    adjusted_residual: Array

    @classmethod
    def refit(
        cls, y: Array, mu: Array, fixed_effects: FixedEffects, cluster_ids: Array | None = None
    ) -> "ArmModel":
        """Regress the errors of the initial predictions `mu` on `fixed_effects`.

        The leverage correction is HC2 for clusters. Among independent rows a few heavily weighted ones
        determine the fit, so it is applied twice, which is HC3, the jackknife's correction.
        """
        residual = fixed_effects.compute_residuals(y - mu)
        leverage = fixed_effects.compute_leverage(cluster_ids)
        adjusted_residual = apply_hc2_correction(residual, leverage)
        if cluster_ids is None:
            adjusted_residual = apply_hc2_correction(adjusted_residual, leverage)
        return cls(fixed_effects, residual, adjusted_residual)

    def compute_balancing_weights(self, target_weights: Array) -> Array:
        """Return γ, on this arm's rows, with Σγz = Σ `target_weights`·z for each regressor z."""
        return np.asarray(self.fixed_effects.weights * self.fixed_effects.solve(target_weights))


def estimate_weighted_att(treated: Array, comparison_weights: Array, untreated: ArmModel) -> Estimate:
    """Estimate the ATT: the mean of r over the treated, less its weighted mean over the comparison rows.

    The regression was fitted to the comparison rows too, which adds its balancing weights γ to theirs:
    φ = (D(r − ATT) − (`comparison_weights` + γ)·r) / mean(D).

    Args:
        treated: D, a mask of the rows whose effect is averaged.
        comparison_weights: They sum to the number of `treated` rows.
        untreated: The untreated arm's outcome model.
    """
    treated_share = treated.mean()
    balancing_weights = untreated.compute_balancing_weights(treated - comparison_weights)
    return solve_att_score(
        treated / treated_share,
        comparison_weights / treated_share,
        untreated.residual,
        noise=untreated.adjusted_residual,
        correction=balancing_weights / treated_share,
    )


def estimate_counterfactual_mean(arm: ArmModel, y: Array, rows: Array) -> Estimate:
    """Estimate the mean potential outcome of `arm` over the mask `rows`.

    It is the mean of μ̂ there, plus the arm's weighted mean residual there.
    """
    weights = normalize_weights(arm.fixed_effects.weights * rows, rows.sum())
    mu = y - arm.residual
    value = (rows * mu + weights * arm.residual).mean() / rows.mean()
    weighted_errors = (weights + arm.compute_balancing_weights(rows - weights)) * arm.adjusted_residual
    return Estimate.from_influence(value, (rows * (mu - value) + weighted_errors) / rows.mean())


def estimate_weighted_ate(rows: Array, treated: ArmModel, untreated: ArmModel) -> Estimate:
    """Estimate the ATE over the mask `rows`."""
    y = np.zeros(len(rows))  # the outcome cancels from μ̂₁ − μ̂₀, so any value serves
    return difference(
        estimate_counterfactual_mean(treated, y, rows), estimate_counterfactual_mean(untreated, y, rows)
    )


def normalize_weights(weights: Array, total: float) -> Array:
    """Rescale `weights` to sum to `total`. Weights that are all zero stay zero."""
    return np.asarray(weights * (total / (weights.sum() or 1)))
