"""Construction of the contrasts that a treatment column defines: a slope, one comparison, or one per arm."""

from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.io.arms import MAX_ARMS, Arms, encode_arms, find_untreated_label
from dmlexplainer.analysis.io.parsing.parsed_column import ParsedColumn
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.text import make_comparison_key
from dmlexplainer.analysis.limits import MIN_ROWS_PER_ARM
from dmlexplainer.analysis.messages import (
    Message,
    OptionReference,
    create_error,
    create_notice,
    create_refusal,
)
from dmlexplainer.analysis.table import Contrast
from dmlexplainer.errors import format_quoted_list

MAX_STRAY_ROWS = 3
"""A column that is 0 or 1 in all but this many rows is more likely binary with typos than an amount."""
PLAUSIBLE_COUNTS = (0, 1, 2, 3, 4, 5)
"""Those few rows are accepted if they hold small integers, as a count of rare events does."""


def build_contrasts(
    raw: RawColumn, parsed: ParsedColumn, config: EstimationConfig, warnings: list[Message]
) -> list[Contrast]:
    """Return the contrasts of one treatment column, and append its coding to `warnings` if not obvious.

    With several treatments, `config.treated` and `config.untreated` apply only to category columns.

    Raises:
        Refusal: If the column holds dates or too many arms, or its baseline arm is ambiguous.
    """
    if parsed.kind == "date":
        template = "The treatment {column:quoted} holds dates. It must be yes or no, arms, or an amount."
        raise create_refusal("date_treatment", template, column=raw.name)
    if len(config.treatments) > 1 and parsed.kind != "category":
        config = replace(config, treated=None, untreated=None)
    has_named_arm = config.treated is not None or config.untreated is not None
    is_numeric = parsed.kind in ("amount", "duration")

    unique_count = len(np.unique(parsed.observed_values))
    is_slope_requested = not config.get_estimand(is_treatment_binary=True).is_arm_contrast
    is_continuous = is_numeric and (unique_count > 2 or is_slope_requested)
    if is_continuous and not config.get_declared_kind(raw.name):
        _check_stray_values(raw, parsed)
    # A single label such as a coupon's name, with blanks in the other rows, is binary and not constant.
    is_single_label = len(parsed.levels) == 1 and find_untreated_label(parsed.levels) is None
    is_constant = unique_count < 2 and not is_single_label
    if (is_continuous or is_constant) and not has_named_arm:
        return [Contrast(raw.name, raw.name, parsed.values, np.ones(raw.row_count, bool))]

    arms = encode_arms(raw, parsed, config.treated, config.untreated)
    _check_arm_count(arms, needs_named_baseline=is_numeric and config.untreated is None)
    treated_index = None if config.treated is None else arms.find_index(config.treated)
    if config.untreated is None:
        baseline_index = arms.infer_baseline_index(treated_index)
    else:
        baseline_index = arms.find_index(config.untreated)
    compared_indices = [
        index
        for index in range(len(arms.labels))
        if index != baseline_index and treated_index in (None, index)
    ]
    if not compared_indices:
        template = "In {column:quoted}, nothing is left to compare with {baseline:quoted}."
        raise create_refusal(
            "no_arm_to_compare", template, column=raw.name, baseline=arms.labels[baseline_index]
        )

    if len(arms.labels) == 2:
        warnings += _describe_binary_coding(arms, baseline_index, is_guess=is_numeric and not has_named_arm)
        d = np.where(np.isnan(arms.codes), np.nan, arms.codes != baseline_index)
        return [Contrast(raw.name, raw.name, d, np.ones(raw.row_count, bool))]
    name_prefix = f"{raw.name}: " if len(config.treatments) > 1 else ""
    return [_build_arm_contrast(raw, arms, index, baseline_index, name_prefix) for index in compared_indices]


def _check_stray_values(raw: RawColumn, parsed: ParsedColumn) -> None:
    """Raise a refusal if the column is binary apart from a few implausible values."""
    observed_mask = ~np.isnan(parsed.values)
    non_binary_count = (observed_mask & ~np.isin(parsed.values, (0, 1))).sum()
    stray_mask = observed_mask & ~np.isin(parsed.values, PLAUSIBLE_COUNTS)
    if stray_mask.any() and non_binary_count <= MAX_STRAY_ROWS:
        reason = create_error(
            "stray_treatment_value",
            "while the others are 0 or 1. Correct it, or read the column as amounts {option}",
            option=OptionReference("amounts"),
        )
        raise raw.create_cell_refusal(stray_mask, reason)


def _check_arm_count(arms: Arms, needs_named_baseline: bool) -> None:
    """Raise a refusal for more than `MAX_ARMS` arms, or for more than two if `needs_named_baseline`."""
    arm_count = len(arms.labels)
    if arm_count > MAX_ARMS:
        advice = create_error("too_many_arms", "The limit is {limit}", limit=MAX_ARMS)
    elif arm_count > 2 and needs_named_baseline:
        advice = create_error(
            "unnamed_numeric_baseline",
            "Name the untreated value too {option}",
            option=OptionReference("untreated"),
        )
    else:
        return
    raise create_refusal(
        advice.code,
        "As arms, the treatment {column:quoted} has {count:,} values: {labels}. {advice}.",
        column=arms.column_name,
        count=arm_count,
        labels=format_quoted_list(arms.labels),
        advice=advice,
    )


def _describe_binary_coding(arms: Arms, baseline_index: int, is_guess: bool) -> list[Message]:
    """Return a notice of which arm is treated, unless 1 is treated and 0 is not."""
    if baseline_index == 0 and [make_comparison_key(label) for label in arms.labels] == ["0", "1"]:
        return []
    template = "In {column:quoted}, {treated:quoted} is read as treated and {untreated:quoted} as untreated."
    if is_guess:
        template += " If it is the other way round, name the treated value {option}."
    notice = create_notice(
        "treatment_coding",
        template,
        column=arms.column_name,
        treated=arms.labels[1 - baseline_index],
        untreated=arms.labels[baseline_index],
        option=OptionReference("treated"),
    )
    return [notice]


def _build_arm_contrast(
    raw: RawColumn, arms: Arms, arm_index: int, baseline_index: int, name_prefix: str
) -> Contrast:
    """Return one arm's contrast with the baseline. Rows with a missing arm stay in, to be reported later."""
    arm_mask = arms.codes == arm_index
    if arm_mask.sum() < MIN_ROWS_PER_ARM:
        reason = create_error(
            "small_arm",
            "an arm of only {count:rows}, where {minimum} are needed. "
            "Correct it, or leave it out by naming it as missing {option}",
            count=int(arm_mask.sum()),
            minimum=MIN_ROWS_PER_ARM,
            option=OptionReference("missing"),
        )
        raise raw.create_cell_refusal(arm_mask, reason)
    missing_mask = np.isnan(arms.codes)
    return Contrast(
        name=name_prefix + arms.labels[arm_index],
        column=raw.name,
        d=np.where(missing_mask, np.nan, arm_mask),
        rows=arm_mask | (arms.codes == baseline_index) | missing_mask,
        arm=arms.labels[arm_index],
        baseline=arms.labels[baseline_index],
    )
