"""Selects trend terms for a control that is time: a common low-frequency trend, and unit-specific trends."""

import numpy as np

from dmlexplainer.analysis.design.fixed_effect_selection import Z_CRITICAL_1_PERCENT, compute_ols_residuals
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.limits import MIN_CLUSTERS
from dmlexplainer.analysis.messages import Message, create_notice
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.inference.specification import run_group_effects_test, run_hausman_test
from dmlexplainer.inference.trends import build_cosine_basis, select_cosine_count
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import is_constant_within_groups
from dmlexplainer.learners.preprocessing import standardize_values

MIN_ROWS_PER_UNIT_TREND = 8
"""With fewer rows per unit, an intercept and a slope each would absorb much of the variation."""
MAX_UNIT_TREND_CELLS = 10**7
"""Unit trends are a dense matrix of units × rows, which this limits to 80 MB."""


def add_trend_terms(
    sample: Sample, linear_terms: Array, fixed_effects: dict[str, Array], messages: list[Message]
) -> Array:
    """Return `linear_terms`, of shape (terms, rows), followed by any trends in the finest time control."""
    times = [
        control
        for control in sample.controls
        if control.kind != "category" and sample.is_time_column(control) and not control.missing_mask.any()
    ]
    if sample.adoption_panel or not times:
        return linear_terms
    time, factors = max(times, key=lambda column: column.distinct_count), list(fixed_effects.values())
    has_period_effects = any(is_constant_within_groups(codes, time.codes) for codes in factors)
    if not has_period_effects:
        linear_terms = np.vstack([linear_terms, _select_common_trend(sample, time, linear_terms, factors)])
    for unit in sample.controls:
        if unit.name not in fixed_effects or not _can_fit_unit_trends(unit):
            continue
        if (extended := _try_unit_trends(sample, unit, time, linear_terms, factors)) is not None:
            linear_terms = extended
            messages.append(
                create_notice(
                    "unit_trends_added",
                    "Each {unit:quoted} has a trend of its own, which was taken out too.",
                    unit=unit.name,
                )
            )
    return linear_terms


def _select_common_trend(sample: Sample, time: Column, linear_terms: Array, factors: list[Array]) -> Array:
    """Return as many cosine basis functions of `time` as BIC selects, with shape (terms, rows).

    Folds hold out whole blocks of time, so no learner could follow a trend that turns within a block.
    """
    period_means = [
        np.bincount(time.codes, residual) / np.bincount(time.codes)
        for residual in compute_ols_residuals(sample, FixedEffects(linear_terms, factors))
    ]
    return build_cosine_basis(time.distinct_count, max(map(select_cosine_count, period_means)))[:, time.codes]


def _can_fit_unit_trends(unit: Column) -> bool:
    unit_count, row_count = unit.distinct_count, len(unit.codes)
    return unit_count >= MIN_CLUSTERS and (
        MIN_ROWS_PER_UNIT_TREND * unit_count <= row_count <= MAX_UNIT_TREND_CELLS / unit_count
    )


def _try_unit_trends(
    sample: Sample, unit: Column, time: Column, linear_terms: Array, factors: list[Array]
) -> Array | None:
    """Return `linear_terms` with a linear trend for each `unit`, or None if the data do not call for them."""
    regression = FixedEffects(linear_terms, factors)
    centered_time = FixedEffects(linear_terms[:0], [unit.codes]).compute_residuals(
        standardize_values(time.values)
    )
    z_statistics = [
        run_group_effects_test(residual * centered_time, unit.codes, 1)
        for residual in compute_ols_residuals(sample, regression)
    ]
    if min(z_statistics) < Z_CRITICAL_1_PERCENT:
        return None
    # Autocorrelated noise also passes that test, so the trends must change the slope as well.
    extended = np.vstack(
        [linear_terms, centered_time * (unit.codes == np.arange(unit.distinct_count)[:, None])]
    )
    is_slope_changed = run_hausman_test(
        regression, FixedEffects(extended, factors), sample.d, sample.y, unit.codes
    )
    return extended if is_slope_changed else None
