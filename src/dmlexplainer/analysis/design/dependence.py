"""Detects the dependence between rows that the user did not name: clusters, a panel or a time series."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations, product

import numpy as np

from dmlexplainer.analysis.design.adoption import apply_adoption_panel, cluster_by_unit, is_adoption_panel
from dmlexplainer.analysis.design.sample import Panel, Sample
from dmlexplainer.analysis.design.time_detection import MAX_PANEL_CANDIDATES, detect_time_columns
from dmlexplainer.analysis.limits import MIN_CLUSTERS, MIN_PERIODS
from dmlexplainer.analysis.messages import Message, create_notice
from dmlexplainer.analysis.table import Column
from dmlexplainer.learners.groups import encode_groups, is_constant_within_groups

MAX_REGULAR_GAP_RATIO = 1.2
"""The median gap of a regular series over its smallest. Months differ in length by a tenth."""


def detect_dependence(sample: Sample, messages: list[Message]) -> Sample:
    """Return `sample` with its adoption panel, cluster and time set, and add each detection to `messages`.

    The first structure that matches is used: treatment adoption in a panel, the named cluster, assignment by
    cluster or period, a panel, a time series.
    """
    sample = replace(sample, detected_time_names=detect_time_columns(sample))
    panels = list(_generate_panel_candidates(sample))
    if sample.estimand.is_arm_contrast:
        for panel in panels:
            if is_adoption_panel(panel, sample):
                return apply_adoption_panel(sample, panel, messages)
    if sample.cluster:
        return sample
    if assignment := _find_assignment_column(sample):
        messages.append(
            create_notice(
                "assignment_cluster_detected",
                "{treatment:quoted} is the same for all rows that share {column:quoted}, "
                "so the interval treats those rows as related.",
                treatment=sample.config.treatment,
                column=assignment.name,
            )
        )
        if sample.is_time_column(assignment) and assignment.distinct_count >= MIN_PERIODS:
            return replace(sample, time=sample.time or assignment)
        return replace(sample, cluster=assignment)
    for panel in panels:
        if (
            sample.is_time_column(panel.period)
            and panel.unit.distinct_count >= MIN_CLUSTERS
            and panel.has_unique_cells()
        ):
            return cluster_by_unit(sample, panel.unit, messages)
    for control in sample.controls:
        if control.kind == "date" and not sample.time and _is_regular_series(control):
            messages.append(
                create_notice(
                    "time_series_detected",
                    "There is one row for each {column:quoted}, so the interval treats them as a series.",
                    column=control.name,
                )
            )
            return replace(sample, time=control)
    return sample


def _generate_panel_candidates(sample: Sample) -> Iterator[Panel]:
    """Yield the pairs of columns that could be a unit and a period, the likeliest first."""
    discrete = [
        column
        for column in sample.controls
        if column.has_repeated_values and column.is_discrete and not column.missing_mask.any()
    ]
    ordinals = (_order_as_periods(column, sample) for column in discrete)
    periods = [column for column in ordinals if column.kind != "category"]
    periods.sort(key=lambda column: (sample.is_time_column(column), column.distinct_count), reverse=True)
    units = [column for column in discrete if not sample.is_time_column(column)]
    units.sort(key=lambda column: (column.kind == "category", column.distinct_count), reverse=True)
    for period, unit in product(
        [*filter(None, [sample.time]), *periods[:MAX_PANEL_CANDIDATES]],
        [*filter(None, [sample.cluster]), *units[:MAX_PANEL_CANDIDATES]],
    ):
        if unit.name != period.name:
            yield Panel(unit, period)


def _order_as_periods(column: Column, sample: Sample) -> Column:
    """Convert ordered labels to numbers. Of two labels, such as pre and post, the more treated is later."""
    if column.kind == "category" and column.distinct_count == 2:
        treated_share = np.bincount(column.codes, sample.d) / np.bincount(column.codes)
        return Column(column.name, "amount", 1.0 * (column.codes == treated_share.argmax()))
    return column.to_ordinal()


def _is_regular_series(date: Column) -> bool:
    """Whether the dates are distinct, and mostly a regular interval apart."""
    gaps = np.diff(np.sort(date.values))
    return date.distinct_count == len(date.values) and bool(
        np.median(gaps) <= MAX_REGULAR_GAP_RATIO * gaps.min()
    )


def _find_assignment_column(sample: Sample) -> Column | None:
    """Return the coarsest control, or else pair of them, within whose values the treatment is constant."""
    repeated = [column for column in sample.controls if column.has_repeated_values]
    repeated.sort(key=lambda column: column.distinct_count)
    pairable = [column for column in repeated if column.kind != "amount" or sample.is_time_column(column)]
    pairs = (
        Column(f"{first.name} and {second.name}", "amount", 1.0 * encode_groups(first.codes, second.codes))
        for first, second in combinations(pairable[-MAX_PANEL_CANDIDATES:], 2)
    )
    for column in chain(repeated, pairs):
        if (
            column.has_repeated_values
            and column.distinct_count >= MIN_CLUSTERS
            and is_constant_within_groups(column.codes, sample.d)
        ):
            return column
    return None
