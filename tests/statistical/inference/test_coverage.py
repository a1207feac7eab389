"""By simulation, the adjusted 95% intervals cover the truth, and are not needlessly wide.

With 4,000 replications, a coverage near 95% has a standard error of 0.35 points.
"""

import numpy as np
import pytest
from scipy.signal import lfilter

from dmlexplainer.estimators.matching import estimate_matching_att, match_nearest_neighbors
from dmlexplainer.inference.variance import compute_cluster_robust_se, compute_newey_west_se
from dmlexplainer.scene import stream

REPLICATION_COUNT = 4000


def compute_coverage(samples, compute_se, ids):
    """Return the coverage of a true mean of zero by the adjusted interval, and by the unadjusted one."""
    results = [compute_se(sample - sample.mean(), ids) for sample in samples]
    standard_errors = np.array([(result.se, result.unadjusted_se) for result in results]).T
    return (np.abs(samples.mean(axis=1)) <= 1.96 * standard_errors).mean(axis=1)


@pytest.mark.parametrize(
    "cluster_sizes",
    [[20] * 5, [20] * 10, [10] * 50, [40] * 5 + [4] * 25],
    ids=["5 equal", "10 equal", "50 equal", "5 large and 25 small"],
)
def test_cluster_robust_interval_has_nominal_coverage(cluster_sizes):
    rng, cluster_ids = stream(0), np.repeat(np.arange(len(cluster_sizes)), cluster_sizes)
    cluster_effects = rng.standard_normal((REPLICATION_COUNT, len(cluster_sizes)))[:, cluster_ids]
    samples = cluster_effects + rng.standard_normal(cluster_effects.shape)
    coverage, unadjusted_coverage = compute_coverage(samples, compute_cluster_robust_se, cluster_ids)
    assert 0.92 < coverage < 0.97
    assert unadjusted_coverage < coverage


@pytest.mark.parametrize(
    ("period_count", "rho", "min_coverage"),
    [
        (50, 0, 0.93),
        (50, 0.5, 0.93),
        (200, 0, 0.93),
        (200, 0.5, 0.93),
        (200, 0.8, 0.93),
        (400, 0.9, 0.91),  # a known limitation: at the cap on the autocorrelation, coverage is about 92%
    ],
)
def test_newey_west_interval_has_nominal_coverage(period_count, rho, min_coverage):
    innovations = stream(0).standard_normal((REPLICATION_COUNT, period_count + 100))
    samples = lfilter([1], [1, -rho], innovations)[:, 100:]  # the burn-in makes the series stationary
    coverage, unadjusted_coverage = compute_coverage(samples, compute_newey_west_se, np.arange(period_count))
    assert min_coverage < coverage < 0.98
    assert unadjusted_coverage < min_coverage


def test_matching_interval_has_nominal_coverage_when_controls_are_reused():
    rng, d = stream(0), np.arange(400) < 300
    scores, outcomes = rng.random((REPLICATION_COUNT, 400)), rng.standard_normal((REPLICATION_COUNT, 400))
    estimates = [
        estimate_matching_att(y, match_nearest_neighbors(score, d))
        for score, y in zip(scores, outcomes, strict=True)
    ]
    assert 0.93 < np.mean([estimate.covers(0) for estimate in estimates]) < 0.97
