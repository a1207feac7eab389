"""Matching against a brute-force search. The standard error's coverage is in the statistical tier."""

import numpy as np
import pytest
from hypothesis import given

from dmlexplainer.estimators.matching import estimate_matching_att, match_nearest_neighbors
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS


@given(SEEDS)
def test_matching_equals_a_brute_force_abadie_imbens_estimate(seed):
    score, y = stream(seed).standard_normal((2, 60))
    d = np.arange(60) % 3 == 0
    distances = abs(score[:, None] - score[~d])
    matched, nearest_control = distances[d].argmin(axis=1), distances[~d].argsort(axis=1)[:, 1]
    differences, k = y[d] - y[~d][matched], np.bincount(matched, minlength=40)
    variance = 20 * differences.var() + (k * (k - 1) * (y[~d] - y[~d][nearest_control]) ** 2 / 2).sum()
    actual = estimate_matching_att(y, match_nearest_neighbors(score, d))
    assert (actual.value, actual.se) == pytest.approx((differences.mean(), np.sqrt(variance) / 20))
