"""Bias, coverage and efficiency of the default estimate, on the benchmark designs."""

from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.coverage import simulate_design
from benchmarks.designs import DESIGNS

from support.reference import assert_mean

SAMPLED_DESIGNS = (
    *("small_groups", "cluster_level_treatment", "seasonal_time_series", "period_level_treatment"),
    *("simultaneous_adoption", "single_threshold", "additive_thresholds", "spend", "campaign"),
)
DESIGNS_WITHOUT_ORACLE = ("spend", "campaign", "subscribers", "patients", "clustered", "weekly")
"""These do not expose their true nuisance function, so their `oracle_error` is NaN."""
SHORT_RUN_COUNT, FULL_RUN_COUNT = 24, 400
MAX_ORACLE_RATIO = 3
"""The limit on the error, as a multiple of that of a regression that is given the true nuisance function."""

simulate_once = cache(simulate_design)


def compute_rms(values):
    return np.sqrt(np.mean(values**2))


def assert_nominal_coverage(coverage, run_count, false_alarm_rate):
    """Fail if an exact one-sided binomial test, at the level `false_alarm_rate`, rejects 95% coverage."""
    assert round(coverage * run_count) >= binom.ppf(false_alarm_rate, run_count, 0.95), coverage


@pytest.mark.xdist_group("short_design_simulations")
@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.sample("|".join(SAMPLED_DESIGNS))
def test_estimate_is_unbiased_and_se_is_within_oracle_ratio(name):
    result = simulate_once(name, SHORT_RUN_COUNT)
    assert_mean(result.error, 0, result.se.mean())
    # So few runs detect only gross under-coverage. The pooled test below has the power.
    assert_nominal_coverage(result.coverage, SHORT_RUN_COUNT, false_alarm_rate=0.001)
    if name in DESIGNS_WITHOUT_ORACLE:
        # The RMS of 24 normal errors is below half their standard deviation with probability 0.0001.
        assert result.se.mean() <= 2 * compute_rms(result.error)
    else:
        assert result.relative_se <= MAX_ORACLE_RATIO


@pytest.mark.xdist_group("short_design_simulations")
def test_pooled_coverage_is_nominal():
    """Over 216 datasets the floor is 91.2%, which a true coverage of 88% misses nine times in ten."""
    coverage = np.mean([simulate_once(name, SHORT_RUN_COUNT).coverage for name in SAMPLED_DESIGNS])
    assert_nominal_coverage(coverage, SHORT_RUN_COUNT * len(SAMPLED_DESIGNS), false_alarm_rate=0.01)


@pytest.mark.full
@pytest.mark.parametrize("name", DESIGNS)
def test_coverage_is_nominal_over_400_datasets(name):
    """The floor is 92%, which is three standard errors above a true coverage of 87%."""
    result = simulate_design(name, FULL_RUN_COUNT)
    assert_nominal_coverage(result.coverage, FULL_RUN_COUNT, false_alarm_rate=0.005)
    # With heterogeneous effects the truth is the sample's own, which a population interval over-covers.
    assert result.is_effect_heterogeneous or result.coverage <= 0.98
    if name in DESIGNS_WITHOUT_ORACLE:
        assert result.se.mean() <= 1.2 * compute_rms(result.error)
    else:
        assert compute_rms(result.error) <= MAX_ORACLE_RATIO * compute_rms(result.oracle_error)
