"""FixedEffects converges on poorly connected groupings, and raises an error where it does not converge."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer import Refusal
from dmlexplainer.analysis.models.common_support import find_identified_rows
from dmlexplainer.learners import elimination, fixed_effects
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import encode_groups
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS


def create_rotating_panel(unit_count, period_count):
    """Unit i has two rows in each of `period_count` periods from period i, so the levels form a chain."""
    unit = np.repeat(np.arange(unit_count), 2 * period_count)
    return [unit, unit + np.tile(np.arange(period_count), 2 * unit_count)]


def create_worker_firm_panel(rng, worker_count=3000, firm_count=900):
    """Worker, firm and year. Half of the workers move once, to one of the next three firms."""
    firm = np.repeat(rng.integers(firm_count, size=(worker_count, 1)), 4, axis=1)
    firm[::2, 2:] += rng.integers(1, 4, size=(worker_count // 2, 1))
    worker, year = np.indices(firm.shape)
    return [encode_groups(group_ids.ravel()) for group_ids in (worker, firm, year)]


def draw_group_effects(rng, groups):
    """Random walks over the levels, which are the slowest components to converge."""
    return sum(rng.standard_normal(group_ids.max() + 1).cumsum()[group_ids] for group_ids in groups)


def create_fixed_effects(groups, weights=None, **options):
    return FixedEffects(np.empty((0, len(groups[0]))), groups, weights, **options)


@pytest.mark.parametrize("log_weight_sd", [0, 2])
@pytest.mark.parametrize(
    "groups",
    [create_rotating_panel(20_000, 2), create_rotating_panel(2000, 6), create_worker_firm_panel(stream(0))],
    ids=["chain", "band", "workers and firms"],
)
def test_compute_residuals_removes_poorly_connected_group_effects(groups, log_weight_sd):
    rng = stream(1)
    effects = draw_group_effects(rng, groups)
    weights = np.exp(log_weight_sd * rng.standard_normal(len(effects)))
    assert (
        np.abs(create_fixed_effects(groups, weights).compute_residuals(effects)).max() < 1e-8 * effects.std()
    )


def test_slope_is_exact_under_poorly_connected_confounding():
    rng, groups = stream(0), create_rotating_panel(3000, 2)
    confounder = draw_group_effects(rng, groups)
    d, covariate = confounder + rng.standard_normal((2, len(confounder)))
    d_residual, y_residual = FixedEffects(covariate[None], groups).compute_residuals(
        np.array([d, 0.5 * d + covariate + 10 * draw_group_effects(rng, groups)])
    )
    assert y_residual == pytest.approx(0.5 * d_residual, abs=1e-7)


def test_find_identified_rows_excludes_the_only_link_of_a_long_chain():
    unit, period = create_rotating_panel(3000, 2)
    is_treated = (unit == 1500) & (period == 1501)  # the only link between the chain's halves
    is_comparable = find_identified_rows(np.ones(len(unit), bool), [unit, period], [~is_treated])
    assert (is_comparable == ~is_treated).all()


@given(SEEDS, st.lists(st.integers(2, 60), min_size=2, max_size=4), st.sampled_from([0, 1, 10**7]))
def test_complete_and_partial_elimination_match_dense_least_squares(seed, level_counts, max_work):
    rng, row_count = stream(seed), 120
    groups = [encode_groups(rng.integers(count, size=row_count)) for count in level_counts]
    y = rng.standard_normal(row_count)
    weights = np.exp(rng.standard_normal(row_count)) * (rng.random(row_count) > 0.2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fixed_effects, "JACOBI_ITERATIONS", 1)
        patch.setattr(elimination, "WORK_PER_ENTRY", 0)
        patch.setattr(elimination, "MIN_WORK", max_work)
        actual = create_fixed_effects(groups, weights).compute_residuals(y)
    root = np.sqrt(weights)
    Z = root[:, None] * np.hstack([np.eye(group_ids.max() + 1)[group_ids] for group_ids in groups])
    expected = root * y - Z @ np.linalg.lstsq(Z, root * y, rcond=1e-10)[0]
    assert root * actual == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_solve_converges_at_any_scale(scale):
    groups = create_rotating_panel(10, 3)
    effects = draw_group_effects(stream(0), groups)
    assert create_fixed_effects(groups).solve(scale * effects) / scale == pytest.approx(effects)


def test_solve_does_not_factorize_well_connected_groups(monkeypatch):
    monkeypatch.delattr(fixed_effects, "EliminationPreconditioner")
    groups = [encode_groups(group_ids) for group_ids in stream(0).integers([[500], [40]], size=(2, 5000))]
    effects = draw_group_effects(stream(1), groups)
    assert create_fixed_effects(groups, max_iterations=30).solve(effects) == pytest.approx(effects, abs=1e-7)


def test_solve_raises_at_max_iterations():
    groups = create_rotating_panel(300, 2)
    with pytest.raises(Refusal, match=r"301 and 300 levels did not converge.* after 20 iterations.* 1e-10"):
        create_fixed_effects(groups, max_iterations=20).compute_residuals(
            draw_group_effects(stream(0), groups)
        )


def test_solve_raises_for_inconsistent_equations():
    unit, period = create_rotating_panel(20, 2)
    is_link = (unit == 10) & (period == 11)
    with pytest.raises(Refusal, match="did not converge"):
        create_fixed_effects([unit, period], 1.0 * ~is_link).solve(1.0 * is_link)


def test_solve_raises_for_missing_values():
    with pytest.raises(Refusal, match="missing or infinite"):
        create_fixed_effects(create_rotating_panel(5, 2)).compute_residuals(np.full(20, np.nan))
