"""Checks of a fitted model that apply to every estimator. Each returns its warnings or raises `Refusal`."""

import numpy as np

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.effect import MIN_R_SQUARED, FitQuality
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.messages import (
    TIME_COLUMN_ADVICE,
    Message,
    OptionReference,
    create_refusal,
    create_warning,
)
from dmlexplainer.analysis.models.base import Model
from dmlexplainer.errors import format_significant
from dmlexplainer.estimators.doubly_robust import difference
from dmlexplainer.estimators.estimate import Estimate

MAX_CONTROLS_CHECKED_FOR_MISSINGNESS = 10
"""Only those with the most missing values, which bounds both the time and the false alarms."""
MIN_MISSING_ROWS_CHECKED = 10
"""With fewer, the difference that they make is too far from normal to test."""
MISSINGNESS_REFUSAL_Z, MISSINGNESS_REFUSAL_SHIFT = 3, 1
"""To refuse, the complete-case estimate must differ significantly (z) and materially (in the overall se)."""
MISSINGNESS_WARNING_Z, MISSINGNESS_WARNING_SHIFT = 1.5, 0.5
"""Half of each gives a warning."""
MIN_AUTOCORRELATION, MIN_AUTOCORRELATION_Z = 0.1, 3
"""Lag-1 autocorrelation is reported if it would widen the interval by a tenth, and is significant."""
MAX_SPLIT_RANGE = 1.5
"""In standard errors. A wider range means that the splits add noise comparable to the sampling error."""


def check_fit(model: Model, fit: Fit) -> list[Message]:
    """Run the model's own checks, and then those of missing controls and of unmodelled dependence."""
    messages = model.check_fit(fit)
    if model.sample.config.blanks is None:
        messages += _check_missing_controls(model.sample, fit)
    return messages + _check_dependence(model.sample, fit)


def check_fit_quality(quality: FitQuality, config: EstimationConfig) -> list[Message]:
    """Warn about each nuisance function whose R² is negative."""
    return [
        create_warning(
            "negative_r_squared",
            "A check fails: the model of {column:quoted} predicts worse than its mean does (R² of "
            "{percent}%). "
            "Look for extreme values, and leave out controls that cannot matter or that have many rare "
            "values.",
            column=name,
            percent=format_significant(100 * r_squared, 2),
        )
        for name, r_squared in (
            (config.treatment, quality.treatment_r2),
            (config.outcome, quality.outcome_r2),
        )
        if r_squared < MIN_R_SQUARED
    ]


def check_split_stability(split_estimates: list[Estimate], estimate: Estimate) -> list[Message]:
    """Warn if the estimates from the random splits differ by much of a standard error."""
    if np.ptp([split.value for split in split_estimates]) > MAX_SPLIT_RANGE * estimate.se:
        template = (
            "The estimate moves a good deal with the random split, so the models are unsteady on these data."
        )
        return [create_warning("unstable_splits", template)]
    return []


def _check_missing_controls(sample: Sample, fit: Fit) -> list[Message]:
    """Compare the estimate with that on the rows that have each control, using the same nuisance fits."""
    solve, messages = fit.scores[0].solve, []
    overall = solve(fit.rows)
    controls = sorted(sample.controls, key=lambda control: -control.missing_mask.sum())
    for control in controls[:MAX_CONTROLS_CHECKED_FOR_MISSINGNESS]:
        complete_rows = fit.rows & ~control.missing_mask
        if (fit.rows & control.missing_mask).sum() < MIN_MISSING_ROWS_CHECKED or not sample.can_estimate_on(
            complete_rows
        ):
            continue
        shift = fit.variance.adjust_se(difference(solve(complete_rows), overall))
        overall_se = fit.variance.adjust_se(overall).se
        parameters = {
            "column": control.name,
            "complete_case_effect": float(overall.value + shift.value),
            "unknown_option": OptionReference("blanks", "unknown"),
        }
        if abs(shift.value) > max(MISSINGNESS_REFUSAL_Z * shift.se, MISSINGNESS_REFUSAL_SHIFT * overall_se):
            raise create_refusal(
                "missingness_changes_estimate",
                "{column:quoted} is blank in {count:rows}, and that matters: the effect is "
                "{effect:significant} with them and {complete_case_effect:significant} without. Does blank "
                "mean that there is none {none_option}, or that it is unknown {unknown_option}?",
                count=int(control.missing_mask.sum()),
                effect=float(overall.value),
                none_option=OptionReference("blanks", "none"),
                **parameters,
            )
        if abs(shift.value) > max(MISSINGNESS_WARNING_Z * shift.se, MISSINGNESS_WARNING_SHIFT * overall_se):
            messages.append(
                create_warning(
                    "missingness_may_change_estimate",
                    "Without the rows in which {column:quoted} is blank, the effect is "
                    "{complete_case_effect:significant}. If blank means unknown, prefer that "
                    "{unknown_option}.",
                    **parameters,
                )
            )
    return messages


def _check_dependence(sample: Sample, fit: Fit) -> list[Message]:
    """Warn about dynamics or dependence that the model and its interval do not allow for."""
    if sample.adoption_panel:
        return []
    if sample.time:
        messages = [
            create_warning(
                "no_carryover", "Carry-over between periods and diminishing returns are not modelled."
            )
        ]
        if sample.is_treatment_monotonic:
            template = (
                "{treatment:quoted} only ever moves one way in time, so any trend is mistaken for its effect."
            )
            messages.append(
                create_warning("monotonic_treatment", template, treatment=sample.config.treatment)
            )
        return messages
    if fit.variance.cluster:
        return []
    influence = fit.scores[0].solve(fit.rows).influence
    if influence is None or not influence.any():
        return []
    autocorrelation = np.corrcoef(influence[1:], influence[:-1])[0, 1]
    if autocorrelation <= max(MIN_AUTOCORRELATION, MIN_AUTOCORRELATION_Z / np.sqrt(len(influence))):
        return list(sample.independence_warnings)
    warning = create_warning(
        "autocorrelated_rows",
        "Neighbouring rows are alike, even after the controls. If they come in groups, name the cluster "
        "{option}. {advice}",
        option=OptionReference("cluster"),
        advice=TIME_COLUMN_ADVICE,
    )
    return [*sample.independence_warnings, warning]
