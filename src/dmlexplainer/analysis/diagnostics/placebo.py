"""The placebo (negative control outcome) test."""

from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.diagnostics.refit import refit_effect, select_fitted_rows
from dmlexplainer.analysis.effect import IntervalEstimate, Placebo
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.messages import Message, create_refusal, create_warning
from dmlexplainer.analysis.steps import Steps


def run_placebo_test(sample: Sample, fit: Fit) -> Steps[Placebo]:
    """Estimate the effect on the placebo column, which is not used as a control for this.

    Raises:
        Refusal: If that column is constant or mostly missing.
    """
    name, sample = sample.config.placebo, select_fitted_rows(sample, fit)
    assert name
    values = sample.numeric_roles["placebo"]
    is_observed = ~np.isnan(values)
    if not sample.can_estimate_on(is_observed) or np.ptp(values[is_observed]) == 0:
        raise create_refusal(
            "unusable_placebo",
            "The placebo {column:quoted} is constant, or is missing in too many rows.",
            column=name,
        )
    estimate = yield from refit_effect(replace(sample.drop_control(name), y=values).select_rows(is_observed))
    return Placebo(
        column=name,
        **IntervalEstimate.from_estimate(estimate),
        passed=bool(estimate.covers(0)),
        is_control=name in sample.config.controls,
    )


def check_placebo(placebo: Placebo | None) -> list[Message]:
    """Warn if the placebo test is evidence against the estimate."""
    if not placebo or not placebo.is_evidence_of_confounding:
        return []
    return [
        create_warning(
            "placebo_failed",
            "The placebo fails: the treatment seems to affect {column:quoted}, which it cannot. Something is "
            "still confounding. Add that column to the controls, or look for what else is missing.",
            column=placebo.column,
        )
    ]
