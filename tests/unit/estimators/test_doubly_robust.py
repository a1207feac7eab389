"""The doubly robust estimators: equivariance, double robustness, and standard errors against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.estimators.doubly_robust import att, control_weights, ipw
from dmlexplainer.estimators.leverage import apply_hc2_correction
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.estimators.weighting import ArmModel, estimate_weighted_ate, estimate_weighted_att
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS

D = np.arange(80) < 30
PROPENSITY = stream(0).uniform(0.1, 0.7, 80)
Y = D + (1 + D) * stream(1).standard_normal(80)


def fit_weighted_regression(weights, cov_type):
    """Return statsmodels' coefficient of D, and its standard error."""
    result = sm.WLS(Y, sm.add_constant(1.0 * D), weights).fit(cov_type=cov_type)
    return result.params[1], result.bse[1]


def fit_intercept_only(weights):
    return ArmModel.refit(Y, np.zeros(80), FixedEffects(np.empty((0, 80)), weights=weights))


@given(SEEDS, st.floats(-5, 5), st.floats(0.1, 10))
def test_att_is_equivariant_and_exact_with_the_true_outcome_model(seed, shift, scale):
    e, mu0, y = stream(seed).random((3, 80))
    original, transformed = att(y, D, e, mu0), att(scale * y + shift * D + 3, D, e, scale * mu0)
    assert (transformed.value, transformed.se) == pytest.approx(
        (scale * original.value + shift, scale * original.se)
    )
    assert att(mu0 + shift * D, D, e, mu0).value == pytest.approx(shift)


def test_ipw_matches_weighted_regression_with_hc0():
    actual = ipw(Y, D, PROPENSITY)
    expected = fit_weighted_regression(np.where(D, 1, PROPENSITY / (1 - PROPENSITY)), "HC0")
    assert (actual.value, actual.se) == pytest.approx(expected)


def test_estimate_weighted_ate_matches_weighted_regression_with_hc3():
    weights = np.where(D, 1 / PROPENSITY, 1 / (1 - PROPENSITY))
    actual = estimate_weighted_ate(
        np.ones(80, bool), fit_intercept_only(weights * D), fit_intercept_only(weights * ~D)
    )
    assert (actual.value, actual.se) == pytest.approx(fit_weighted_regression(weights, "HC3"))


def test_estimate_weighted_att_lies_between_hc0_and_hc3():
    """Only the untreated arm has a fitted model, so only its residuals are corrected for leverage."""
    w = control_weights(D, PROPENSITY)
    actual = estimate_weighted_att(D, w * D.sum() / w.sum(), fit_intercept_only(w))
    (expected, hc0_se), (_, hc3_se) = (fit_weighted_regression(D + w, name) for name in ("HC0", "HC3"))
    assert actual.value == pytest.approx(expected)
    assert hc0_se < actual.se < hc3_se


def test_apply_hc2_correction_matches_statsmodels():
    x = stream(2).standard_normal(80)
    full, partial = FixedEffects(np.array([x, 1.0 * D])), FixedEffects(x[None])
    slope = residual_slope(*partial.compute_residuals(np.array([1.0 * D, Y])))
    influence = apply_hc2_correction(slope.influence, full.compute_leverage())
    expected = sm.OLS(Y, sm.add_constant(np.column_stack([1.0 * D, x]))).fit(cov_type="HC2").bse[1]
    assert np.linalg.norm(influence) / 80 == pytest.approx(expected)
