"""The worlds' population values, against SciPy's quadrature and the reference values in docs/worlds.md."""

from statistics import NormalDist

import numpy as np
import pytest
from scipy.integrate import quad_vec
from scipy.special import expit

from dmlexplainer.worlds import campaign, controls


def integrate_clamped_normal(function):
    """Return E[function(X)], where X is a standard normal variable clipped to [−3, 3]."""
    normal = NormalDist()  # on scalars, much faster than scipy.stats.norm
    interior, _ = quad_vec(lambda x: function(x) * normal.pdf(x), -3, 3, epsabs=1e-10)
    return interior + normal.cdf(-3) * (function(-3.0) + function(3.0))


@pytest.mark.parametrize("sharpness", [0.5, 2])
def test_campaign_truth_matches_scipy_quadrature(sharpness):
    def compute_integrands(intent, recency):
        quadratic = recency * recency - 1
        propensity = expit(-0.95 + sharpness * (0.8 * intent + 0.6 * quadratic))
        baseline_logit = -2 + 0.8 * intent - 0.3 * recency + 0.7 * quadratic
        effect = expit(baseline_logit + 0.35 + 0.15 * intent) - expit(baseline_logit)
        return np.array([propensity, propensity * effect, effect])

    exposed_share, exposed_effect, ate = integrate_clamped_normal(
        lambda intent: integrate_clamped_normal(lambda recency: compute_integrands(intent, recency))
    )
    truth = campaign.truth(sharpness)
    expected = exposed_share, exposed_effect / exposed_share, ate
    assert (truth.exposed_share, truth.att, truth.ate) == pytest.approx(expected, abs=1e-5)


def test_campaign_truth_matches_reference_values():
    truth = campaign.truth()
    fractions = (
        truth.exposed_share,
        truth.exposed_rate,
        truth.unexposed_rate,
        truth.anyway,
        truth.att,
        truth.ate,
    )
    assert 100 * np.array(fractions) == pytest.approx([30.88, 34.89, 11.66, 28.11, 6.783, 4.76], abs=0.01)
    assert truth.lift == pytest.approx(0.241, abs=0.001)


@pytest.mark.parametrize(("sharpness", "expected"), [(0, 4.76), (0.5, 5.89), (1.5, 7.39), (2, 7.76)])
def test_campaign_att_matches_reference_value_at_each_sharpness(sharpness, expected):
    assert 100 * campaign.truth(sharpness).att == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("signal", "expected"), [(0.5, 6.83), (1, 6.92), (2, 6.77)])
def test_campaign_att_matches_reference_value_at_each_hidden_signal(signal, expected):
    assert 100 * campaign.truth(signal=signal).att == pytest.approx(expected, abs=0.02)


def test_effect_by_intent_matches_reference_values():
    effects = campaign.compute_effect_by_intent(np.arange(-2.0, 3))
    assert 100 * effects == pytest.approx([0.18, 1.30, 3.90, 8.51, 13.94], abs=0.01)


def test_controls_world_effects_match_reference_values():
    att, direct_effect = controls.compute_true_effects()
    confounded_att, _ = controls.compute_true_effects(True)
    assert 100 * np.array([att, direct_effect, confounded_att]) == pytest.approx([6.83, 1.38, 7.07], abs=0.02)
