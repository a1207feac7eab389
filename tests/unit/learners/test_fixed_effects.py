"""FixedEffects against dense least squares."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS, build_dense_design


@given(SEEDS, st.integers(0, 3), st.lists(st.integers(2, 12), max_size=3))
def test_compute_residuals_matches_weighted_least_squares_on_indicators(seed, covariate_count, level_counts):
    rng = stream(seed)
    groups = [rng.permutation(300) % count for count in level_counts]
    covariates, y = rng.standard_normal((covariate_count, 300)), rng.standard_normal(300)
    covariates = np.vstack([covariates, 5 * covariates[:1] + 3, *groups[:1]])  # with collinear ones
    weights = rng.uniform(0.1, 3, 300) * (np.arange(300) >= 20)
    Z, model = build_dense_design(covariates, groups), FixedEffects(covariates, groups, weights)
    beta = np.linalg.lstsq(Z * np.sqrt(weights)[:, None], y * np.sqrt(weights), rcond=1e-10)[0]
    assert model.compute_residuals(y) == pytest.approx(y - Z @ beta, abs=1e-7)
    assert model.degrees_of_freedom == np.linalg.matrix_rank(Z[20:])


@given(SEEDS)
def test_compute_leverage_matches_the_hat_matrix(seed):
    covariates, groups = stream(seed).standard_normal((2, 60)), [np.arange(60) % 7]
    Z = build_dense_design(covariates, groups)
    expected = np.diag(Z @ np.linalg.pinv(Z, 1e-10))
    assert FixedEffects(covariates, groups).compute_leverage() == pytest.approx(expected)
    assert FixedEffects(covariates[:0], groups).compute_leverage(cluster_ids=groups[0]).max() == 0
