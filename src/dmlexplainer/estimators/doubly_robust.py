"""Effects of a binary treatment D, from a propensity ê = P(D=1 | X) and outcome models μ̂_d = E[Y | D=d, X].

Arrays have shape (rows,), and `d` is boolean. The ATT is the average treatment effect on the treated, and the
ATE that on all rows.
"""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.partially_linear import compute_mean_product

CAP = 0.995
"""The largest propensity used. There is a floor, 1 − CAP, only where 1/ê appears: it would bias the ATT."""


def odds(propensity: Array) -> Array:
    """Return ê / (1 − ê): the number of treated rows for each untreated row with the same X."""
    capped = np.minimum(propensity, CAP)
    return np.asarray(capped / (1 - capped))


def control_weights(d: Array, propensity: Array) -> Array:
    """Return w = (1 − D)·ê / (1 − ê), which gives the untreated the treated rows' distribution of X."""
    return np.asarray(~d * odds(propensity))


def outcome_model(y: Array, d: Array, mu0: Array) -> float:
    """Estimate the ATT by regression adjustment: the mean of r = Y − μ̂₀ over the treated."""
    return float(((y - mu0) * d).sum() / d.sum())


def att(y: Array, d: Array, propensity: Array, mu0: Array | float) -> Estimate:
    """Estimate the ATT as a − b, by augmented inverse propensity weighting.

    a is the mean of r = Y − μ̂₀ over the treated, and b = Σwr / Σw is the outcome model's error on the
    reweighted controls. φ = D(r − a)/p − w(r − b)/mean(w), where p is the treated share. The estimate needs
    one model to be right; this se needs both. Robins, Rotnitzky and Zhao (1994), with normalised weights.
    """
    r, w = y - mu0, control_weights(d, propensity)
    treated_weights, untreated_weights = d * (len(d) / np.count_nonzero(d)), w * (len(w) / w.sum())
    b = compute_mean_product(untreated_weights, r)
    return solve_att_score(treated_weights, untreated_weights, r, noise=r - b)


def solve_att_score(
    treated_weights: Array,
    untreated_weights: Array,
    residual: Array,
    noise: Array,
    correction: Array | float = 0.0,
) -> Estimate:
    """Solve the doubly robust score: ATT = mean(t·r) − mean(c·r), with φ = t(ε − ATT) − (c + γ)ε.

    Args:
        treated_weights: t = D / p, which has a mean of 1.
        untreated_weights: c, the comparison rows' weights, which also have a mean of 1.
        residual: r = Y − μ̂₀.
        noise: ε, the residual as it enters the variance: centred under c, or corrected for leverage.
        correction: γ, the weights through which rows affect the estimate if μ̂₀ was fitted in sample.
    """
    value = compute_mean_product(treated_weights, residual) - compute_mean_product(
        untreated_weights, residual
    )
    return Estimate.from_influence(
        value, treated_weights * (noise - value) - (untreated_weights + correction) * noise
    )


def ipw(y: Array, d: Array, propensity: Array) -> Estimate:
    """Estimate the ATT by inverse propensity weighting, which is `att` with no outcome model."""
    return att(y, d, propensity, 0.0)


def raw_difference(y: Array, d: Array) -> Estimate:
    """Estimate the treated mean less the untreated mean, which is `ipw` with a constant propensity."""
    return ipw(y, d, np.full(len(d), 0.5))


def pseudo_outcome(y: Array, d: Array, propensity: Array | float, mu0: Array, mu1: Array) -> Array:
    """Return ψ = μ̂₁ − μ̂₀ + D(Y − μ̂₁)/ê − (1 − D)(Y − μ̂₀)/(1 − ê), whose conditional mean is the effect.

    Regressing it on a feature is the DR-learner of Kennedy (2023).
    """
    e = np.clip(propensity, 1 - CAP, CAP)
    return np.asarray(mu1 - mu0 + d * (y - mu1) / e - ~d * (y - mu0) / (1 - e))


def lift(y: Array, d: Array, effect: Estimate) -> Estimate:
    """Estimate the ATT `effect` as a share of Ȳ₁ − ATT, the treated rows' mean outcome without treatment."""
    return ratio(effect, difference(mean_of(y, d), effect))


def mean_of(y: Array, rows: Array) -> Estimate:
    """Estimate the mean of `y` where the mask `rows` is true, with an influence value for every row."""
    value = y[rows].mean()
    return Estimate.from_influence(value, rows * (y - value) / rows.mean())


def ratio(top: Estimate, bottom: Estimate) -> Estimate:
    """Divide two estimates whose influence values are on the same rows, by the delta method."""
    assert top.influence is not None and bottom.influence is not None
    value = top.value / bottom.value
    return Estimate.from_influence(value, (top.influence - value * bottom.influence) / bottom.value)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Subtract two estimates whose influence values are on the same rows, allowing for their covariance."""
    assert first.influence is not None and second.influence is not None
    return Estimate.from_influence(first.value - second.value, first.influence - second.influence)
