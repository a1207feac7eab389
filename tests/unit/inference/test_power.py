"""Power calculations against statsmodels and SciPy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from statsmodels.stats.proportion import power_proportions_2indep

from dmlexplainer.inference.power import compute_normal_cdf, compute_power, find_min_holdout_share

SAMPLE_SIZES, RATES = st.integers(1000, 10**6), st.floats(0.01, 0.6)


@given(SAMPLE_SIZES, st.floats(0.01, 0.5), RATES, RATES)
def test_compute_power_matches_statsmodels(sample_size, share, base_rate, lift):
    expected = power_proportions_2indep(
        base_rate * lift, base_rate, sample_size * (1 - share), share / (1 - share), alpha=2 * norm.sf(1.96)
    )
    assert compute_power(sample_size, share, base_rate, lift) == pytest.approx(expected.power, abs=1e-9)


@given(SAMPLE_SIZES, RATES, RATES)
def test_find_min_holdout_share_reaches_80_percent_power_if_half_does(sample_size, base_rate, lift):
    share = find_min_holdout_share(sample_size, base_rate, lift)
    if share is None:
        assert compute_power(sample_size, 0.5, base_rate, lift) < 0.8
    else:
        assert compute_power(sample_size, share, base_rate, lift) >= 0.8


@given(st.floats(-6, 6))
def test_compute_normal_cdf_matches_scipy(z):
    assert compute_normal_cdf(z) == pytest.approx(norm.cdf(z))
