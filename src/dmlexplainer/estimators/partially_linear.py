"""Slopes for the partially linear model Y = θD + g(X) + ε, where E[ε | D, X] = 0.

Rows are on the last axis. Any axes before it are datasets, each with an estimate of its own.
A tilde marks a residual: D̃ = D − m̂(X) and Ỹ = Y − ℓ̂(X), where m̂ and ℓ̂ predict D and Y from X.
"""

from typing import Any

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate


def residual_slope(d_residual: Array, y_residual: Array) -> Estimate:
    """Estimate θ̂ = ΣD̃Ỹ / ΣD̃², with se = √(Σ D̃²(Ỹ − θ̂D̃)²) / ΣD̃².

    Robinson (1988); the partialling-out score of Chernozhukov and others (2018). It is the instrumental
    variable estimator in which D̃ is its own instrument.
    """
    return estimate_iv_slope(d_residual, d_residual, y_residual)


def estimate_iv_slope(z_residual: Array, d_residual: Array, y_residual: Array) -> Estimate:
    """Estimate θ̂ = ΣZ̃Ỹ / ΣZ̃D̃, with se = √(Σ Z̃²(Ỹ − θ̂D̃)²) / |ΣZ̃D̃|, where E[ε | Z, X] = 0.

    The partially linear IV model of Chernozhukov and others (2018).
    """
    covariance = compute_mean_product(z_residual, d_residual)
    theta = compute_mean_product(z_residual, y_residual) / covariance
    u = y_residual - theta[..., None] * d_residual
    return Estimate.from_influence(theta, z_residual * u / covariance[..., None])


def estimate_ols_slope(d: Array, y: Array) -> Estimate:
    """Estimate the slope of Y on D alone, with the HC0 standard error."""
    return residual_slope(subtract_mean(d), subtract_mean(y))


def estimate_plug_in_slope(d: Array, y: Array, d_residual: Array, y_residual: Array) -> Estimate:
    """Estimate the coefficient of D in one ridge regression of Y on D and X, where only X is penalised.

    Given the in-sample residuals of that ridge on X alone, θ̂ = ΣD̃Y / ΣD̃D, and the joint fit leaves
    u = Ỹ − θ̂D̃. se = √(ΣD̃²u²) / ΣD̃D measures the sampling variance, but not the regularisation bias.
    """
    covariance = compute_mean_product(d_residual, d)
    theta = compute_mean_product(d_residual, y) / covariance
    u = y_residual - theta[..., None] * d_residual
    return Estimate.from_influence(theta, d_residual * u / covariance[..., None])


def estimate_plug_in_with_naive_se(d: Array, y: Array, d_residual: Array, y_residual: Array) -> Estimate:
    """Return the θ̂ of `estimate_plug_in_slope`, with se = sd(u) / √Σ(D − D̄)², which treats ĝ as known."""
    theta = estimate_plug_in_slope(d, y, d_residual, y_residual).value
    u = y_residual - theta[..., None] * d_residual
    return Estimate(theta, compute_homoskedastic_se(u, subtract_mean(d)))


def compute_homoskedastic_se(u: Array, regressor: Array) -> Any:
    """Return sd(u) / √Σv²: the classical se of a slope with residuals `u` on the centred `regressor` v."""
    return u.std(axis=-1) / np.sqrt(u.shape[-1] * compute_mean_product(regressor, regressor))


def compute_r_squared(y: Array, prediction: Array) -> Any:
    """Return 1 − Σ(Y − Ŷ)² / Σ(Y − Ȳ)²."""
    residual, deviation = y - prediction, subtract_mean(y)
    return 1 - compute_mean_product(residual, residual) / compute_mean_product(deviation, deviation)


def subtract_mean(values: Array) -> Array:
    """Centre `values` along the last axis."""
    return np.asarray(values - values.mean(axis=-1, keepdims=True))


def compute_mean_product(a: Array, b: Array) -> Any:
    """Return mean(a·b) along the last axis, without a temporary array."""
    return np.einsum("...i,...i", a, b) / a.shape[-1]
