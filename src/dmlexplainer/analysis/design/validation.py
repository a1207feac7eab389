"""Checks that refuse a sample before any model is fitted. Each `check_` function raises `Refusal`."""

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.limits import (
    MIN_CLUSTERS,
    MIN_CLUSTERS_PER_ARM,
    MIN_PERIODS,
    MIN_ROWS,
    MIN_ROWS_PER_ARM,
)
from dmlexplainer.analysis.messages import OptionReference, create_refusal
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array

MIN_OUTCOME_EVENTS = 10
"""Rows whose outcome differs from the mode: the usual minimum for a normal approximation to a count."""
MIN_COPY_CORRELATION = 0.99995
"""An R² of 0.9999, above which a control is the same column up to rounding."""
MIN_ROUNDED_COPY_STEPS = 10
"""A control that is a step function of the target is a rounded copy only if it has this many steps."""
MIN_TIED_SHARE = 0.5
"""A category with fewer ties than this is nearly an identifier, and determines any column trivially."""
MIN_OBSERVED_SHARE = 0.5
"""A control that is missing in most rows cannot determine the treatment or the outcome."""


def check_variation(sample: Sample) -> None:
    """Refuse too few rows, a nearly constant treatment or outcome, or an outcome that the treatment fixes."""
    names = {"outcome": sample.config.outcome, "treatment": sample.config.treatment}
    if len(sample.y) < MIN_ROWS:
        raise create_refusal(
            "too_few_rows",
            "Only {count} rows have both {outcome:quoted} and {treatment:quoted}. At least {limit} are "
            "needed.",
            count=len(sample.y),
            limit=MIN_ROWS,
            **names,
        )
    _check_column_varies(sample.d, "treatment", sample.config.treatment, MIN_ROWS_PER_ARM)
    _check_column_varies(sample.y, "outcome", sample.config.outcome, MIN_OUTCOME_EVENTS)
    if _is_monotonic_function(sample.d, sample.y):
        raise create_refusal(
            "outcome_copies_treatment",
            "The outcome {outcome:quoted} is a copy of the treatment {treatment:quoted}, or is fixed by it.",
            **names,
        )


def check_leakage(sample: Sample) -> None:
    """Refuse a control that by itself determines the treatment or the outcome."""
    for control in sample.controls:
        _check_not_determined_by(control, sample.d, "treatment", sample.config.treatment)
        _check_not_determined_by(control, sample.y, "outcome", sample.config.outcome)


def check_cluster_counts(sample: Sample) -> None:
    """Refuse too few clusters, or else periods, in all or in an arm. They are the effective sample size."""
    column, min_count = (sample.cluster, MIN_CLUSTERS) if sample.cluster else (sample.time, MIN_PERIODS)
    if column is None:
        return
    if column.distinct_count < min_count:
        raise create_refusal(
            "too_few_clusters",
            "{column:quoted} has only {count} different values. An interval needs at least {limit}.",
            column=column.name,
            count=column.distinct_count,
            limit=min_count,
        )
    values, counts = np.unique(sample.d, return_counts=True)
    is_mode = sample.d == values[counts.argmax()]
    arms = [~is_mode, is_mode] if len(values) == 2 else [~is_mode]
    if min(len(np.unique(column.codes[arm])) for arm in arms) < MIN_CLUSTERS_PER_ARM:
        raise create_refusal(
            "too_few_clusters_in_arm",
            "One value of {treatment:quoted} occurs in fewer than {limit} values of {column:quoted}, "
            "which is too few.",
            treatment=sample.config.treatment,
            limit=MIN_CLUSTERS_PER_ARM,
            column=column.name,
        )


def _check_column_varies(values: Array, role: str, name: str, min_count: int) -> None:
    """Refuse unless at least `min_count` of `values` differ from their mode."""
    distinct, counts = np.unique(values, return_counts=True)
    off_mode = values[values != distinct[counts.argmax()]]
    if not len(off_mode):
        raise create_refusal(
            "constant_column",
            "The {role} {column:quoted} is constant{detail}. There is nothing to compare.",
            role=role,
            column=name,
            detail=": everyone is treated, or no one is" if role == "treatment" else "",
        )
    if len(off_mode) < min_count:
        raise create_refusal(
            "too_little_variation",
            "Only {count} rows {condition} in {column:quoted}, which is too few. At least {limit} are "
            "needed.",
            count=len(off_mode),
            condition="are treated"
            if role == "treatment" and (off_mode == 1).all()
            else "differ from the rest",
            column=name,
            limit=min_count,
        )


def _check_not_determined_by(control: Column, target: Array, role: str, name: str) -> None:
    """Refuse if `target`, the column `name`, is a copy, monotonic transform or threshold of `control`."""
    is_observed = ~control.missing_mask
    if (
        is_observed.sum() < max(MIN_ROWS, MIN_OBSERVED_SHARE * len(is_observed))
        or np.ptp(target[is_observed]) == 0
    ):
        return
    order = np.argsort(control.values[is_observed], kind="stable")
    x, target = control.values[is_observed][order], target[is_observed][order]
    changes, is_tie = np.diff(target), np.diff(x) == 0
    if is_tie.all():
        return
    is_category = control.kind == "category"
    if is_category:
        is_determined = not changes[is_tie].any() and is_tie.mean() > MIN_TIED_SHARE
    else:
        is_determined = (
            _is_monotonic_function(x, target)
            or ((~is_tie).sum() >= MIN_ROUNDED_COPY_STEPS and _is_monotonic_function(target, x))
            or abs(np.corrcoef(x, target)[0, 1]) > MIN_COPY_CORRELATION
        )
    if not is_determined:
        return
    names = {"column": name, "control": control.name}
    if role == "treatment" and not is_category and np.count_nonzero(changes) == 1 and (~is_tie).sum() > 1:
        raise create_refusal(
            "treatment_set_by_threshold",
            "The treatment {column:quoted} is set by a threshold on {control:quoted}, near "
            "{threshold:significant}, so there is no overlap: no treated row has an untreated look-alike. "
            "A regression discontinuity would suit.",
            threshold=float(x[changes.nonzero()[0][0]]),
            **names,
        )
    if role == "treatment" and is_category and control.distinct_count >= MIN_CLUSTERS:
        raise create_refusal(
            "treatment_constant_within_control",
            "The treatment {column:quoted} never varies within {control:quoted}, so that cannot be a "
            "control. Name it as the cluster only {option}.",
            option=OptionReference("cluster"),
            **names,
        )
    raise create_refusal(
        "control_copies_column",
        "The control {control:quoted} is a copy of the {role} {column:quoted}, or fixes it exactly. "
        "Leave it out.",
        role=role,
        **names,
    )


def _is_monotonic_function(x: Array, y: Array) -> bool:
    """Whether `y` is a non-decreasing or non-increasing function of `x`."""
    order = np.argsort(x, kind="stable")
    changes = np.diff(y[order])
    is_function = not changes[np.diff(x[order]) == 0].any()
    return bool(is_function and ((changes >= 0).all() or (changes <= 0).all()))
