"""Robust standard errors against statsmodels and SciPy. Their coverage is in the statistical tier."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from dmlexplainer.inference.variance import compute_cluster_robust_se, compute_newey_west_se

RNG = np.random.default_rng(0)
VALUES, CLUSTER_IDS = RNG.standard_normal(400).cumsum(), RNG.integers(25, size=400)
INFLUENCE = VALUES - VALUES.mean()
MEAN_MODEL = sm.OLS(VALUES, np.ones(400))


def test_cluster_robust_se_matches_statsmodels_before_adjustment():
    expected = MEAN_MODEL.fit(cov_type="cluster", cov_kwds={"groups": CLUSTER_IDS}).bse[0]
    assert compute_cluster_robust_se(INFLUENCE, CLUSTER_IDS).unadjusted_se == pytest.approx(expected)


def test_cluster_robust_interval_matches_statsmodels_for_similar_clusters():
    cluster_ids = np.arange(400) % 10
    values = np.linspace(-1, 1, 10)[cluster_ids]
    reference = sm.OLS(values, np.ones(400)).fit(
        cov_type="cluster", cov_kwds={"groups": cluster_ids}, use_t=True
    )
    actual = compute_cluster_robust_se(values, cluster_ids)
    assert actual.degrees_of_freedom == 9
    assert 1.96 * actual.se == pytest.approx(reference.conf_int()[0, 1], rel=1e-3)


def test_cluster_robust_se_loses_degrees_of_freedom_to_dominant_clusters():
    cluster_ids = np.arange(40)
    actual = compute_cluster_robust_se(np.where(cluster_ids < 2, 30, 1) * (-1.0) ** cluster_ids, cluster_ids)
    assert 2 < actual.degrees_of_freedom < 5
    assert actual.critical_value == pytest.approx(stats.t.ppf(0.975, actual.degrees_of_freedom), rel=3e-3)
    assert 1.96 * actual.se == pytest.approx(actual.critical_value * actual.unadjusted_se)


def test_newey_west_se_matches_statsmodels_before_adjustment():
    expected = MEAN_MODEL.fit(cov_type="HAC", cov_kwds={"maxlags": 25, "use_correction": False}).bse[0]
    actual = compute_newey_west_se(INFLUENCE, np.arange(400))
    assert actual.unadjusted_se == pytest.approx(expected)
    assert 1.96 * actual.se > actual.critical_value * expected > 1.96 * expected
