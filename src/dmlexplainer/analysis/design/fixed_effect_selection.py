"""Forward selection of fixed effects, among discrete numeric controls and interactions of two factors."""

from itertools import combinations

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.inference.specification import has_ordinal_effect, run_group_effects_test
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import encode_groups, is_constant_within_groups
from dmlexplainer.learners.stacking.additive import build_spline_basis

Z_CRITICAL_1_PERCENT = 2.33
"""One-sided."""
MAX_SELECTED_FACTORS = 8
"""Each selection refits the regression, so this bounds the time."""
MAX_INTERACTED_FACTORS = 8
"""Only this many of the coarsest factors are paired, since the number of pairs is quadratic."""
MIN_ROWS_PER_INTERACTION_CELL = 4
"""With fewer on average, an interaction would absorb most of the variation."""
MIN_CLUSTERS_PER_LEVEL = 5
"""A cluster-level number whose values fewer clusters share is a covariate, such as a school's size, and
not a grouping, such as its district."""
MIN_EVENTS_PER_PARAMETER = 10
"""The usual rule for logistic regression (Peduzzi and others 1996)."""
MAX_UNSMOOTHED_LEVELS = 12
"""A number with more values becomes a factor only for what a spline in it would miss."""
SPLINE_DEMEANING_TOLERANCE = 1e-4
"""Loose, since the spline only serves as the null model of a test."""
SMALL_GROUP_PENALTY = 1
"""Subtracted from a z-statistic. With two arms, small groups lose rows, changing the target population."""
MIN_RESIDUAL_VARIANCE_SHARE = 1e-9
"""Below this share of its variance, the treatment's residual is rounding error."""


def select_fixed_effects(
    sample: Sample, linear_terms: Array, fixed_effects: dict[str, Array]
) -> dict[str, Array]:
    """Return the level codes, by name, of the further factors that a robust F-test finds significant.

    Each round adds the most significant candidate, at a family-wise level of 1%.

    Args:
        sample: The estimation sample.
        linear_terms: The regressors already in the model, with shape (terms, rows).
        fixed_effects: The factors already in the model.
    """
    columns = _list_candidate_columns(sample, fixed_effects)
    many_valued = [column for column in columns if column.distinct_count > MAX_UNSMOOTHED_LEVELS]
    spline_inputs = {column.name: column.imputed_values for column in many_valued}
    # An ordinal column such as age would give many small cells. The learners' surfaces suit it better.
    ordinal_names = {
        column.name
        for column in many_valued
        if has_ordinal_effect(column.codes, np.array([sample.d, sample.y]))
    }
    interactable_names = {*fixed_effects, *(column.name for column in columns)} - ordinal_names
    selected: dict[str, Array] = {}
    while len(selected) < MAX_SELECTED_FACTORS:
        current = fixed_effects | selected
        main_effects = {column.name: column.codes for column in columns if column.name not in selected}
        interactions = _build_interactions(
            {name: codes for name, codes in current.items() if name in interactable_names}
        )
        candidates = {
            name: codes
            for name, codes in (main_effects | interactions).items()
            if _can_add_factor(sample, codes, current)
        }
        if not candidates:
            break
        regression = FixedEffects(linear_terms, list(current.values()))
        residuals = compute_ols_residuals(sample, regression)
        z_statistics = {
            name: _compute_factor_z(sample, regression, residuals, codes, spline_inputs.get(name))
            for name, codes in candidates.items()
        }
        best = max(z_statistics, key=lambda name: z_statistics[name])
        bonferroni_threshold = np.sqrt(Z_CRITICAL_1_PERCENT**2 + 2 * np.log(len(candidates)))
        if z_statistics[best] < bonferroni_threshold:
            break
        selected[best] = candidates[best]
    return selected


def has_enough_events_per_level(codes: Array, is_event: Array) -> bool:
    """Whether a logistic regression of `is_event` can have a coefficient for each level in `codes`."""
    return bool(min(is_event.sum(), (~is_event).sum()) >= MIN_EVENTS_PER_PARAMETER * len(np.unique(codes)))


def compute_ols_residuals(sample: Sample, regression: FixedEffects) -> Array:
    """Return the residuals that specification tests examine, with shape (1 or 2, rows).

    The first is the outcome's, given the treatment and `regression`. The second is the treatment's, which is
    omitted for an adoption panel, whose unit and period determine the treatment.
    """
    d, y = regression.compute_residuals(np.array([sample.d, sample.y]))
    if d.var() < MIN_RESIDUAL_VARIANCE_SHARE * sample.d.var():
        return np.zeros((1, len(d)))
    outcome_residual = y - residual_slope(d, y).value * d
    return np.array([outcome_residual] if sample.adoption_panel else [outcome_residual, d])


def _list_candidate_columns(sample: Sample, fixed_effects: dict[str, Array]) -> list[Column]:
    """Return the integer and date controls whose values repeat. Distinct timestamps are floored to days."""
    columns = [
        control
        for control in sample.controls
        if control.kind != "category" and control.distinct_count > 2 and control.is_discrete
    ]
    columns += [
        Column(column.name, "date", np.floor(column.values))
        for column in columns
        if column.kind == "date" and not column.has_repeated_values
    ]
    return [column for column in columns if column.has_repeated_values and column.name not in fixed_effects]


def _build_interactions(factors: dict[str, Array]) -> dict[str, Array]:
    """Return the cell codes of each pair of `factors` that would have several rows per cell."""
    level_counts = {name: int(codes.max() + 1) for name, codes in factors.items()}
    coarsest = sorted(factors, key=lambda name: level_counts[name])[:MAX_INTERACTED_FACTORS]
    return {
        f"{first} by {second}": encode_groups(factors[first], factors[second])
        for first, second in combinations(coarsest, 2)
        if MIN_ROWS_PER_INTERACTION_CELL * level_counts[first] * level_counts[second] <= len(factors[first])
    }


def _can_add_factor(sample: Sample, codes: Array, fixed_effects: dict[str, Array]) -> bool:
    """Whether the factor `codes` is not implied by `fixed_effects`, and leaves the effect identified."""
    if is_constant_within_groups(codes, sample.d):
        return False
    if any(is_constant_within_groups(finer, codes) for finer in fixed_effects.values()):
        return False
    cluster_ids = _get_nested_cluster_ids(sample, codes)
    if cluster_ids is not None and cluster_ids.max() + 1 < MIN_CLUSTERS_PER_LEVEL * (codes.max() + 1):
        return False
    # Difference in differences needs an untreated row in every level.
    return not sample.adoption_panel or bool(np.bincount(codes, sample.d == 0).all())


def _get_nested_cluster_ids(sample: Sample, codes: Array) -> Array | None:
    """Return each row's cluster if the factor `codes` is constant within clusters, or else None."""
    cluster_ids = sample.cluster.codes if sample.cluster else sample.assignment_cluster_ids
    return cluster_ids if cluster_ids is not None and is_constant_within_groups(cluster_ids, codes) else None


def _compute_factor_z(
    sample: Sample, regression: FixedEffects, residuals: Array, codes: Array, spline_input: Array | None
) -> float:
    """Return the largest z-statistic, over `residuals`, of the F-test for adding the factor `codes`.

    If `spline_input` is given, the null model has a spline in it as well as `regression`.
    """
    null_parameter_count = 1 + sum(
        int(coarser.max()) for coarser in regression.groups if is_constant_within_groups(codes, coarser)
    )
    has_small_groups = sample.estimand.is_arm_contrast and not has_enough_events_per_level(
        codes, sample.d == 1
    )
    if spline_input is not None:
        spline = FixedEffects(
            regression.compute_residuals(build_spline_basis(spline_input), SPLINE_DEMEANING_TOLERANCE)
        )
        residuals = spline.compute_residuals(residuals)
        null_parameter_count += spline.degrees_of_freedom - 1
    if (cluster_ids := _get_nested_cluster_ids(sample, codes)) is not None:
        # A cluster-level factor is tested on cluster totals, since rows within a cluster are correlated.
        residuals = np.array([np.bincount(cluster_ids, residual) for residual in residuals])
        codes = np.bincount(cluster_ids, codes).astype(np.intp) // np.bincount(cluster_ids)
    z_statistic = max(run_group_effects_test(residual, codes, null_parameter_count) for residual in residuals)
    return z_statistic - SMALL_GROUP_PENALTY * has_small_groups
