"""The overlap (positivity) assumption for a binary treatment: its checks, its summary, and trimming."""

import numpy as np

from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.design.terms import generate_labelled_terms
from dmlexplainer.analysis.effect import Overlap
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.limits import MIN_ROWS_PER_ARM
from dmlexplainer.analysis.messages import (
    AnalysisRefusal,
    Message,
    OptionReference,
    create_error,
    create_notice,
    create_warning,
)
from dmlexplainer.arrays import Array
from dmlexplainer.errors import format_significant
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.inference.balance import compute_effective_sample_size
from dmlexplainer.learners.preprocessing import standardize_values

EXTREME_PROPENSITY = 0.02
"""A row whose probability of the other arm is below this would weigh as much as 50 rows."""
RARE_ARM_DIVISOR = 10
"""For a rare arm, a probability is extreme only below the arm's overall share divided by this."""
MAX_EXTREME_SHARE_ATT, MAX_EXTREME_SHARE_ATE = 0.25, 0.15
"""Beyond this share of the target population with extreme propensities, the estimate is an extrapolation."""
WARNING_EXTREME_SHARE = 0.03
"""A smaller share can arise from noise in the fitted propensities alone."""
MIN_EFFECTIVE_UNTREATED, WARNING_EFFECTIVE_UNTREATED = 5, 50
"""Kish's effective sample size below which no variance can be estimated, and below which it is imprecise."""
SUGGESTED_TRIM = OptionReference("trim", "0.05")


class NoOverlapError(AnalysisRefusal):
    """The arms do not overlap. `estimate` is the withheld result, if one was computed."""

    def __init__(self, message: Message, estimate: Estimate | None = None) -> None:
        super().__init__(message)
        self.estimate = estimate


def check_arm_sizes(sample: Sample, rows: Array) -> None:
    """Raise `NoOverlapError` if either arm has too few rows in the mask `rows`."""
    is_treated = sample.d[rows] == 1
    if min(is_treated.sum(), (~is_treated).sum()) < MIN_ROWS_PER_ARM:
        raise NoOverlapError(
            create_error(
                "arm_too_small",
                "Fewer than {limit} rows with look-alikes are left in one arm of {treatment:quoted}: "
                "there is no overlap.",
                limit=MIN_ROWS_PER_ARM,
                treatment=sample.config.treatment,
            )
        )


def check_overlap(sample: Sample, fit: Fit, propensity: Array) -> list[Message]:
    """Return warnings if some target rows have an extreme `propensity`, or the weights are concentrated.

    Raises:
        NoOverlapError: If either condition is severe.
    """
    if sample.estimand.is_treated_only:
        max_share, finding = MAX_EXTREME_SHARE_ATT, "treated rows have almost no untreated look-alikes"
        remedy = "Trim those rows {option}."
    else:
        max_share, finding = MAX_EXTREME_SHARE_ATE, "rows have almost no look-alikes in the other arm"
        remedy = "Trim those rows {option}, or ask for the ATT."
    share, effective_size = (
        _compute_extreme_share(sample, fit.rows, propensity),
        _compute_effective_untreated(sample, fit),
    )
    parameters = {"treatment": sample.config.treatment, "option": SUGGESTED_TRIM}
    if share > max_share:
        template = "The {estimand} of {treatment:quoted} lacks overlap: {share:.0%} of {finding}. " + remedy
        error = create_error(
            "extreme_propensities",
            template,
            estimand=sample.estimand.name.upper(),
            share=share,
            finding=finding,
            **parameters,
        )
        raise NoOverlapError(error, fit.estimate_effect())
    if effective_size < MIN_EFFECTIVE_UNTREATED:
        template = (
            "{treatment:quoted} lacks overlap: the comparison would rest on about {size:.0f} untreated rows. "
        )
        error = create_error("too_few_effective_rows", template + remedy, size=effective_size, **parameters)
        raise NoOverlapError(error, fit.estimate_effect())
    messages = []
    if share > WARNING_EXTREME_SHARE:
        template = "Overlap is thin: {share:.0%} of {finding}, so the estimate leans on extrapolation."
        messages.append(create_warning("thin_overlap", template, share=share, finding=finding))
    if effective_size < WARNING_EFFECTIVE_UNTREATED:
        template = "The comparison rests on only about {size:.0f} effective untreated rows."
        messages.append(create_warning("few_effective_rows", template, size=effective_size))
    return messages


def summarize_overlap(sample: Sample, fit: Fit) -> Overlap:
    """Return the result's `overlap` field."""
    is_treated = sample.d[fit.rows] == 1
    untreated_weights = -fit.scores[0].riesz_representer[sample.d == 0]
    return Overlap(
        treated=int(is_treated.sum()),
        untreated=int((~is_treated).sum()),
        effective_untreated=_compute_effective_untreated(sample, fit),
        largest_weight=float(untreated_weights.max() / untreated_weights.sum()),
        trimmed=int((~fit.rows).sum()),
    )


def find_rows_within_trim(sample: Sample, propensity: Array) -> Array:
    """Return the mask of the rows that `trim` keeps. The ATT needs no lower bound on the `propensity`."""
    assert sample.config.trim
    margin = min(sample.config.trim, 1 - sample.config.trim)
    return np.asarray((propensity <= 1 - margin) & ((propensity >= margin) | sample.estimand.is_treated_only))


def describe_trimmed_rows(design: Design, rows_before: Array, rows_after: Array) -> list[Message]:
    """Return a notice of how trimming changed the target population, naming the term that moved most."""
    sample, trimmed_count = design.sample, int((rows_before & ~rows_after).sum())
    if not trimmed_count:
        return []
    target_rows = sample.target_rows
    is_kept = rows_after[target_rows]
    template = (
        "Trimmed {count:rows} without look-alikes. The result describes the {share:.0%} of {population} "
        "that remain"
    )
    parameters = {
        "count": trimmed_count,
        "share": float(is_kept.mean()),
        "population": sample.estimand.population_label,
    }
    controls = [
        control
        for control in sample.controls
        if control.kind == "category" or control.name not in design.fixed_effects
    ]
    if is_kept.all() or not is_kept.any() or not any(generate_labelled_terms(controls)):
        return [create_notice("rows_trimmed", template + ".", **parameters)]
    most_changed = max(
        generate_labelled_terms(controls),
        key=lambda term: abs(standardize_values(term.values[target_rows])[is_kept].mean()),
    )
    values = most_changed.values[target_rows]
    return [
        create_notice(
            "rows_trimmed",
            template
            + ", among whom {term:quoted} averages {kept_mean}, against {dropped_mean} among those dropped.",
            term=most_changed.label,
            kept_mean=format_significant(values[is_kept].mean(), 3),
            dropped_mean=format_significant(values[~is_kept].mean(), 3),
            **parameters,
        )
    ]


def _compute_extreme_share(sample: Sample, rows: Array, propensity: Array) -> float:
    """Return the share of the target population, within the mask `rows`, whose propensity is extreme."""
    is_treated, propensity = sample.d[rows] == 1, propensity[rows]
    is_high = propensity > 1 - min(EXTREME_PROPENSITY, (~is_treated).mean() / RARE_ARM_DIVISOR)
    if sample.estimand.is_treated_only:
        return float(is_high[is_treated].mean())
    is_low = propensity < min(EXTREME_PROPENSITY, is_treated.mean() / RARE_ARM_DIVISOR)
    return float((is_high | is_low).mean())


def _compute_effective_untreated(sample: Sample, fit: Fit) -> float:
    """Return Kish's effective size of the untreated arm, under the splits' mean Riesz representer."""
    weights = np.mean([score.riesz_representer for score in fit.scores], axis=0)
    return compute_effective_sample_size(weights[sample.d == 0])
