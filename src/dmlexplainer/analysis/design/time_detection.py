"""Detects integer controls that index time, from their values alone, so that renaming changes nothing."""

import numpy as np

from dmlexplainer.analysis.design.sample import Panel, Sample
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.inference.specification import has_ordinal_effect
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import is_constant_within_groups
from dmlexplainer.learners.linalg import TINY

MAX_PANEL_CANDIDATES = 8
"""How many columns are tried as the unit, and as the period. The cost is quadratic in it."""
MIN_YEAR, MAX_YEAR = 1900, 2100
"""Integers that all lie in this range are taken for calendar years."""
MIN_AUTOCORRELATION_GAP = 4
"""The difference between two z-statistics, about three of its standard deviations, that settles which
axis of a grid is time."""
ROUNDING_TOLERANCE = 1e-9
"""A smaller change in a period's mean treatment is floating-point error."""


def detect_time_columns(sample: Sample) -> frozenset[str]:
    """Return the names of the evenly spaced integer controls that index time, unless the user named a time.

    Such a control holds years, numbers the rows, assigns a drifting treatment, or is the period of a panel.
    """
    if sample.config.time:
        return frozenset()
    discrete = [column for column in sample.controls if column.is_discrete and not column.missing_mask.any()]
    repeated = [column for column in discrete if column.has_repeated_values and column.kind != "date"]
    units = [*filter(None, [sample.cluster]), *_select_finest(repeated, MAX_PANEL_CANDIDATES)]
    has_date = any(column.kind == "date" for column in sample.controls)
    candidates = [
        column
        for column in map(Column.to_ordinal, discrete)
        if column.kind == "amount" and _is_evenly_spaced(column) and column.name != sample.config.cluster
    ]
    return frozenset(
        column.name
        for column in _select_finest(candidates, 2 * MAX_PANEL_CANDIDATES)
        if _is_year_column(column)
        or (column.distinct_count == len(column.values) and not has_date)
        or _is_assignment_period(column, sample)
        or any(_is_panel_period(column, unit, sample) for unit in units if unit.name != column.name)
    )


def _select_finest(columns: list[Column], count: int) -> list[Column]:
    """Return the `count` columns that have the most distinct values."""
    return sorted(columns, key=lambda column: -column.distinct_count)[:count]


def _is_evenly_spaced(column: Column) -> bool:
    """Whether at least half of the gaps between distinct values equal the smallest."""
    gaps = np.diff(np.unique(column.values))
    return bool(len(gaps) and np.median(gaps) == gaps.min())


def _is_year_column(column: Column) -> bool:
    return bool(column.values.min() >= MIN_YEAR and column.values.max() <= MAX_YEAR)


def _is_assignment_period(column: Column, sample: Sample) -> bool:
    """Whether `column` determines the treatment, and the treatment or the outcome drifts along it.

    Clusters are often numbered with the treated first, so the treatment must both rise and fall repeatedly.
    """
    if not column.has_repeated_values or not is_constant_within_groups(column.codes, sample.d):
        return False
    changes = np.diff(np.bincount(column.codes, sample.d) / np.bincount(column.codes))
    reversal_count = min((changes > ROUNDING_TOLERANCE).sum(), (changes < -ROUNDING_TOLERANCE).sum())
    return reversal_count > 1 and any(
        has_ordinal_effect(column.codes, values[None]) for values in (sample.d, sample.y)
    )


def _is_panel_period(period: Column, unit: Column, sample: Sample) -> bool:
    """Whether `period` and `unit` form a grid in which `period` is the time axis.

    If either could be, time is the axis along which the outcome is more autocorrelated, or else the shorter.
    """
    if not period.has_repeated_values or not Panel(unit, period).has_unique_cells():
        return False
    other = unit.to_ordinal()
    if unit is sample.cluster or other.kind != "amount" or not _is_evenly_spaced(other):
        return True
    residual = FixedEffects(sample.d[None], [unit.codes, period.codes]).compute_residuals(sample.y)
    gap = _compute_autocorrelation_z(residual, period, other) - _compute_autocorrelation_z(
        residual, other, period
    )
    if _is_year_column(other) or abs(gap) > MIN_AUTOCORRELATION_GAP:
        return gap > MIN_AUTOCORRELATION_GAP
    # Between axes of equal length, time is the one that changes from the first row to the second.
    period_key, other_key = (
        (column.distinct_count, column.values[0] == column.values[1]) for column in (period, other)
    )
    return period_key < other_key


def _compute_autocorrelation_z(residual: Array, along: Column, within: Column) -> float:
    """Return the z-statistic of the lag-1 autocovariance `along` one axis, `within` levels of the other."""
    order = np.lexsort((along.codes, within.codes))
    products = (residual[order][1:] * residual[order][:-1])[np.diff(within.codes[order]) == 0]
    # Demeaning biases the autocovariance by −variance / (T − 1) (Nickell 1981).
    products = products + residual.var() / max(along.distinct_count - 1, 1)
    return float(products.sum() / np.sqrt(products @ products + TINY))
