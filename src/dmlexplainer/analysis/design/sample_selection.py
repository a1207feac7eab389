"""Selects the estimand, and the rows and controls that can be used. Each omission adds to `messages`."""

from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.config import ESTIMANDS, EstimationConfig
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.estimand import Estimand
from dmlexplainer.analysis.messages import Message, create_notice, create_refusal, create_warning
from dmlexplainer.analysis.table import Column, Contrast, Table
from dmlexplainer.arrays import Array
from dmlexplainer.errors import format_row_count, quote_value

MAX_REASONS_SHOWN = 3
"""A refusal is one line, so it explains only this many dropped controls."""


def select_sample(
    table: Table, contrast: Contrast, config: EstimationConfig, messages: list[Message]
) -> Sample:
    """Return the contrast's rows that have an outcome and every treatment.

    Raises:
        Refusal: If the estimand does not suit the treatment or the trim.
    """
    other_treatments = [column for column in table.treatments if column.name != contrast.column]
    config = replace(
        config,
        treatments=(contrast.column,),
        controls=(*config.controls, *(column.name for column in other_treatments)),
    )
    sample = Sample(
        config,
        _select_estimand(contrast.d, config),
        table.outcome,
        contrast.d,
        [*table.controls, *other_treatments],
        cluster=table.cluster,
        time=table.time,
        numeric_roles=table.numeric_roles,
        segments=table.segments,
        independence_warnings=table.independence_warnings,
    )
    is_usable = contrast.rows & ~np.isnan(sample.y) & ~np.isnan(sample.d)
    if (contrast.rows & ~is_usable).any():
        messages.append(_describe_missing_rows(sample, contrast.rows))
    for column in other_treatments:
        if missing_count := int((is_usable & column.missing_mask).sum()):
            messages.append(
                create_notice(
                    "other_treatment_missing",
                    "Dropped {count:rows} with {column:quoted} missing.",
                    count=missing_count,
                    column=column.name,
                )
            )
            is_usable &= ~column.missing_mask
    if not is_usable.all():
        sample = sample.select_rows(is_usable)
    return _select_complete_cases(sample, messages) if config.blanks == "unknown" else sample


def drop_unusable_controls(sample: Sample, messages: list[Message]) -> Sample:
    """Return `sample` without the controls that are constant, row identifiers or duplicates.

    Raises:
        Refusal: If no control remains.
    """
    usable: list[Column] = []
    first_by_hash: dict[int, Column] = {}
    for control in sample.controls:
        first = first_by_hash.setdefault(hash(control.values.tobytes()), control)
        if reason := _explain_unusable_control(control, first):
            messages.append(reason)
            continue
        usable.append(control)
        if control.missing_mask.any():
            messages.append(
                create_notice(
                    "control_has_missing_values",
                    "{column:quoted} is missing in {count:rows}: kept, and marked as missing.",
                    column=control.name,
                    count=int(control.missing_mask.sum()),
                )
            )
    if not usable:
        reasons = messages[-min(len(sample.controls), MAX_REASONS_SHOWN) :]
        raise create_refusal(
            "no_usable_control", "No usable control is left. {reasons}", reasons=" ".join(map(str, reasons))
        )
    return replace(sample, controls=usable)


def _select_estimand(d: Array, config: EstimationConfig) -> Estimand:
    is_treatment_binary = len(np.unique(d[~np.isnan(d)])) <= 2
    estimand = config.get_estimand(is_treatment_binary)
    if estimand.is_arm_contrast and not is_treatment_binary:
        raise create_refusal(
            "treatment_not_binary",
            "The {estimand} needs a two-valued treatment, and {treatment:quoted} is an amount. Use plr.",
            estimand=estimand.name.upper(),
            treatment=config.treatment,
        )
    if config.trim and not estimand.is_arm_contrast:
        raise create_refusal(
            "trim_without_propensity",
            "Trimming needs a propensity, so it works with {contrasts} but not with {estimand}.",
            contrasts=" and ".join(name for name, other in ESTIMANDS.items() if other.is_arm_contrast),
            estimand=estimand.name,
        )
    return estimand


def _describe_missing_rows(sample: Sample, rows: Array) -> Message:
    """Count the rows in the mask `rows` that lack the outcome, by arm, and those that lack the treatment."""
    y, d, config = sample.y[rows], sample.d[rows], sample.config
    lacks_treatment = np.isnan(d)
    lacks_outcome = np.isnan(y) & ~lacks_treatment
    counts = []
    if lacks_outcome.any():
        treated_count, untreated_count = ((lacks_outcome & (d == arm)).sum() for arm in (1, 0))
        by_arm = (
            f" ({treated_count:,} treated, {untreated_count:,} untreated)"
            if sample.estimand.is_arm_contrast
            else ""
        )
        counts.append(f"{format_row_count(lacks_outcome)} with {quote_value(config.outcome)} missing{by_arm}")
    if lacks_treatment.any():
        counts.append(f"{format_row_count(lacks_treatment)} with {quote_value(config.treatment)} missing")
    return create_warning(
        "outcome_or_treatment_missing",
        "Dropped {counts}. If rows go missing because of their outcome, that is a bias.",
        counts=" and ".join(counts),
    )


def _select_complete_cases(sample: Sample, messages: list[Message]) -> Sample:
    """Drop each row that lacks a control, ignoring controls that are missing throughout."""
    is_incomplete = np.zeros(len(sample.y), bool)
    for control in sample.controls:
        if not control.missing_mask.all():
            is_incomplete |= control.missing_mask
    if is_incomplete.any():
        messages.append(
            create_notice(
                "incomplete_cases_dropped",
                "Dropped {count:rows} in which a control is unknown. The result describes the others.",
                count=int(is_incomplete.sum()),
            )
        )
    return sample.select_rows(~is_incomplete)


def _explain_unusable_control(control: Column, first_with_same_values: Column) -> Message | None:
    """Return why `control` is dropped, or None if it is usable."""
    if control.distinct_count < 2:
        return create_notice(
            "constant_control", "Left out {column:quoted}: it is constant.", column=control.name
        )
    if control.kind == "category" and np.bincount(control.codes[~control.missing_mask]).max() == 1:
        return create_notice(
            "identifier_control",
            "Left out {column:quoted}: it identifies rows, like an ID.",
            column=control.name,
        )
    if first_with_same_values is not control and first_with_same_values.kind == control.kind:
        return create_notice(
            "duplicate_control",
            "Left out {column:quoted}: it repeats {original:quoted}.",
            column=control.name,
            original=first_with_same_values.name,
        )
    return None
