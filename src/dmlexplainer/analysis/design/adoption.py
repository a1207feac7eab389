"""Detects staggered or simultaneous adoption, the design for difference in differences.

Units in a panel adopt the treatment in some period, and keep it. The user's documentation calls it a launch.
"""

from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.design.sample import Panel, Sample
from dmlexplainer.analysis.limits import MIN_CLUSTERS_PER_ARM, MIN_PERIODS
from dmlexplainer.analysis.messages import Message, create_notice, create_refusal, create_warning
from dmlexplainer.analysis.table import Column
from dmlexplainer.learners.groups import encode_groups

MIN_ROWS_PER_CELL = 5
"""With this many rows per (unit, period), a table is taken for repeated cross-sections."""
MAX_PERIOD_SIZE_RATIO = 3
"""Repeated cross-sections are similar in size, whereas a score's extreme values are rare."""
MIN_SCORE_VALUES = 3
"""A column with fewer distinct values is an indicator, such as before and after, and not a score."""


def is_adoption_panel(panel: Panel, sample: Sample) -> bool:
    """Whether the treatment is absorbing in `panel`, and its columns really are a unit and a period."""
    adoption = panel.build_adoption(sample.d)
    if not adoption.is_absorbing() or not (adoption.find_comparable_rows() & adoption.d).any():
        return False
    if sample.is_time_column(panel.period) or panel.unit is sample.cluster or panel.has_unique_cells():
        return True
    # Repeated cross-sections fill every cell about evenly. Two scores that set the treatment seldom do.
    cell_sizes = np.bincount(encode_groups(adoption.unit, adoption.period))
    period_sizes = np.bincount(adoption.period)
    unit_count, period_count = panel.unit.distinct_count, panel.period.distinct_count
    is_grid_full = len(cell_sizes) == unit_count * period_count and np.median(cell_sizes) >= MIN_ROWS_PER_CELL
    has_similar_periods = period_sizes.max() <= MAX_PERIOD_SIZE_RATIO * period_sizes.min()
    can_be_scores = (
        panel.unit.kind == "amount"
        and min(unit_count, period_count) >= MIN_SCORE_VALUES
        and np.ptp(cell_sizes) > 0
    )
    return bool(is_grid_full and has_similar_periods and not can_be_scores)


def apply_adoption_panel(sample: Sample, panel: Panel, messages: list[Message]) -> Sample:
    """Return `sample` with `panel` as its adoption panel, without the rows that follow a unit's reversal.

    Raises:
        Refusal: If the estimand is not the untrimmed ATT, or too few units adopt or wait.
    """
    if not sample.estimand.is_treated_only or sample.config.trim:
        raise create_refusal(
            "adoption_needs_att",
            "{treatment:quoted} switches on in each {unit:quoted} and stays on, so difference in differences "
            "gives the effect on the treated, and no other. Ask for the ATT, with no trim.",
            treatment=sample.config.treatment,
            unit=panel.unit.name,
        )
    sample = replace(sample, adoption_panel=panel)
    is_reverted = panel.build_adoption(sample.d).is_reverted
    if is_reverted.any():
        messages.append(
            create_notice(
                "reverted_rows_dropped",
                "Left out {count:rows} in which a {unit:quoted} is untreated again, since the effect may "
                "linger.",
                count=int(is_reverted.sum()),
                unit=panel.unit.name,
            )
        )
        sample = sample.select_rows(~is_reverted)
    return _select_dependence(sample, messages)


def cluster_by_unit(sample: Sample, unit: Column, messages: list[Message]) -> Sample:
    """Return `sample` clustered by a panel's `unit`, and add a notice to `messages`."""
    messages.append(
        create_notice(
            "panel_detected",
            "Each {unit:quoted} is followed over time, so the interval treats its rows as related.",
            unit=unit.name,
        )
    )
    return replace(sample, cluster=unit)


def _select_dependence(sample: Sample, messages: list[Message]) -> Sample:
    """Base inference on the units if there are enough, else on the periods, else on the rows."""
    panel = sample.adoption_panel
    assert panel
    adoption = panel.build_adoption(sample.d)
    adopters = np.unique(adoption.unit[adoption.d & adoption.find_comparable_rows()])
    waiting_count = int((adoption.adoption_period > adoption.adoption_period[adopters].min()).sum())
    if min(len(adopters), waiting_count) >= MIN_CLUSTERS_PER_ARM:
        return sample if sample.cluster else cluster_by_unit(sample, panel.unit, messages)
    shortage = (
        "Only {adopter_count:,} of the values of {unit:quoted} switch on, against {waiting_count:,} that wait"
    )
    parameters = {"adopter_count": len(adopters), "unit": panel.unit.name, "waiting_count": waiting_count}
    has_enough_periods = panel.period.distinct_count >= MIN_PERIODS
    cell_count = encode_groups(adoption.unit, adoption.period).max() + 1
    if sample.cluster or (not has_enough_periods and len(sample.y) < MIN_ROWS_PER_CELL * cell_count):
        raise create_refusal(
            "too_few_adopters",
            shortage + ". An interval needs at least {limit} of each.",
            limit=MIN_CLUSTERS_PER_ARM,
            **parameters,
        )
    messages.append(
        create_warning(
            "few_adopters",
            shortage + ", so the interval cannot allow for a lasting shock to one of them.",
            **parameters,
        )
    )
    return replace(sample, time=panel.period if has_enough_periods else None)
