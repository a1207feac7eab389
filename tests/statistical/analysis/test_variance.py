"""The variance estimators, for a sample mean: unadjusted against statsmodels, and adjusted by simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.signal import lfilter

from dmlexplainer.analysis.fitting.variance import VarianceEstimator
from dmlexplainer.analysis.table import Column
from dmlexplainer.estimators.estimate import Estimate

RUN_COUNT = 4000
"""A coverage near 95% then has a Monte Carlo standard error of 0.35 points."""
BURN_IN_PERIODS = 100


def create_variance_estimator(cluster_ids=None, period_ids=None):
    cluster, time = (
        None if ids is None else Column("ids", "amount", 1.0 * ids) for ids in (cluster_ids, period_ids)
    )
    return VarianceEstimator(cluster, time)


def estimate_mean(values):
    return Estimate.from_influence(values.mean(), values - values.mean())


def measure_coverage(variance, datasets):
    """Return how often the adjusted and the unadjusted 95% intervals for each dataset's mean contain zero."""
    is_covered = [
        (
            variance.adjust_se(mean).covers(0),
            abs(mean.value) <= 1.96 * variance.describe_inference(mean, mean).unadjusted_se,
        )
        for mean in map(estimate_mean, datasets)
    ]
    return np.mean(is_covered, axis=0)


def test_unadjusted_errors_match_statsmodels():
    rng = np.random.default_rng(0)
    values, cluster_ids, period_ids = (
        rng.standard_normal(400).cumsum(),
        rng.integers(25, size=400),
        np.arange(400),
    )
    regression, mean = sm.OLS(values, np.ones(400)), estimate_mean(values)
    cluster_se = regression.fit(cov_type="cluster", cov_kwds={"groups": cluster_ids}).bse[0]
    hac_se = regression.fit(cov_type="HAC", cov_kwds={"maxlags": 25, "use_correction": False}).bse[0]
    two_way_se = np.sqrt(cluster_se**2 + hac_se**2 - regression.fit(cov_type="HC0").bse[0] ** 2)
    for dependence, expected_type, expected_se in [
        ((cluster_ids, None), "cluster", cluster_se),
        ((None, period_ids), "hac", hac_se),
        ((cluster_ids, period_ids), "cluster_hac", max(two_way_se, hac_se)),
    ]:
        inference = create_variance_estimator(*dependence).describe_inference(mean, mean)
        assert (inference.type, inference.unadjusted_se) == (expected_type, pytest.approx(expected_se))


def test_cluster_adjustment_restores_coverage_with_ten_clusters():
    rng, cluster_ids = np.random.default_rng(0), np.arange(100) // 10
    datasets = rng.standard_normal((RUN_COUNT, 10))[:, cluster_ids] + rng.standard_normal((RUN_COUNT, 100))
    adjusted, unadjusted = measure_coverage(create_variance_estimator(cluster_ids), datasets)
    assert unadjusted < 0.93 and 0.94 < adjusted < 0.96


@pytest.mark.parametrize("autocorrelation", [0.3, 0.6])
def test_hac_adjustment_restores_coverage_for_ar1_series(autocorrelation):
    innovations = np.random.default_rng(0).standard_normal((RUN_COUNT, BURN_IN_PERIODS + 150))
    datasets = lfilter([1], [1, -autocorrelation], innovations)[:, BURN_IN_PERIODS:]
    adjusted, unadjusted = measure_coverage(create_variance_estimator(period_ids=np.arange(150)), datasets)
    # The AR(1) lower bound makes the interval slightly conservative.
    assert unadjusted < 0.93 and 0.94 < adjusted < 0.98
