"""A run's result depends only on the seed and its index, whatever the batches and their order."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer.scene import each, monte_carlo, stream, study, together


@each
def run_trial(rng, scale):
    return {"value": scale * rng.random(2)}


def draw_expected_values(seed, run_count, scale):
    """Draw what `run_trial` should give, from NumPy's own child generators."""
    return [(scale * child.random(2)).tolist() for child in np.random.default_rng(seed).spawn(run_count)]


@given(
    seed=st.integers(0, 2**31 - 1),
    run_counts=st.lists(st.integers(1, 60), min_size=1, max_size=3),
    batch_seconds=st.sampled_from([0, 1e-3, 1]),
)
def test_study_uses_one_child_seed_per_run_regardless_of_earlier_studies(seed, run_counts, batch_seconds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(monte_carlo, "BATCH_SECONDS", batch_seconds)
        for run_count in run_counts:
            *_, draws = study(run_trial, seed, run_count, 2)
            assert draws["value"].tolist() == draw_expected_values(seed, run_count, 2)


def test_study_finishes_with_runs_from_another_worker():
    monte_carlo.get_completed_runs.cache_clear()
    batches = study(run_trial, 1, 30, 3)
    next(batches)
    other_runs = np.arange(29, 0, -1)
    completed = monte_carlo.get_completed_runs(monte_carlo.StudyPlan(run_trial, 1, (3,), ()))
    completed.add(other_runs, run_trial([stream(1, run) for run in other_runs], 3))

    (draws,) = batches

    assert draws["value"].tolist() == draw_expected_values(1, 30, 3)


def test_together_completes_every_study():
    *_, (short_draws, long_draws) = together(study(run_trial, 2, 3, 1), study(run_trial, 3, 20, 1))

    assert short_draws["value"].tolist() == draw_expected_values(2, 3, 1)
    assert long_draws["value"].tolist() == draw_expected_values(3, 20, 1)
