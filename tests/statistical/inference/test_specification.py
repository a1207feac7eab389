"""The specification tests detect real structure, and reject noise at their nominal rate."""

import numpy as np
import pytest

from dmlexplainer.inference.specification import has_ordinal_effect, run_group_effects_test, select_covariates
from dmlexplainer.scene import stream

Z_CRITICAL_1_PERCENT = 2.33
NOISE_SAMPLERS = {
    "normal": lambda rng, group_ids: rng.standard_normal((400, 2000)),
    "rare": lambda rng, group_ids: 1.0 * (rng.random((400, 2000)) < 0.1),
    "heteroskedastic": lambda rng, group_ids: rng.standard_normal((400, 2000)) * (1 + group_ids % 5),
}


@pytest.mark.parametrize("group_size", [2, 5, 100])
@pytest.mark.parametrize("noise", NOISE_SAMPLERS)
def test_group_effects_test_has_nominal_size_and_detects_effects(group_size, noise):
    rng, group_ids = stream(group_size), np.arange(2000) // group_size
    samples = NOISE_SAMPLERS[noise](rng, group_ids)
    null_z = np.array([run_group_effects_test(sample - sample.mean(), group_ids, 1) for sample in samples])
    assert np.mean(null_z <= Z_CRITICAL_1_PERCENT) > 0.97
    with_effects = samples[0] + 0.6 * samples.std() * rng.standard_normal(2000)[group_ids]
    assert run_group_effects_test(with_effects - with_effects.mean(), group_ids, 1) > Z_CRITICAL_1_PERCENT


def test_has_ordinal_effect_separates_smooth_from_arbitrary_codes():
    rng, group_ids = stream(0), np.arange(3000) % 40
    noise = rng.standard_normal((1, 3000))
    assert has_ordinal_effect(group_ids, np.sin(group_ids / 8) + noise)
    assert not has_ordinal_effect(group_ids, rng.standard_normal(40)[group_ids] + noise)


def test_select_covariates_keeps_the_predictive_ones():
    rng = stream(0)
    covariates = rng.standard_normal((300, 200))
    is_selected = select_covariates(covariates, covariates[[7, 250]] + rng.standard_normal((2, 200)), 50)
    assert is_selected[[7, 250]].all() and is_selected.sum() < 20
