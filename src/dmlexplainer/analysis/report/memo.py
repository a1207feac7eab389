"""The plain-text memo with which a report opens, and other prose that the page and the terminal share."""

from dmlexplainer.analysis.effect import Holdout, Placebo
from dmlexplainer.analysis.effect_view import EffectView
from dmlexplainer.analysis.estimate_paragraph import describe_estimate
from dmlexplainer.analysis.results import Analysis
from dmlexplainer.analysis.units import PERCENTAGE_POINTS, attach_unit
from dmlexplainer.errors import format_quoted_list, format_significant, quote_value
from dmlexplainer.scene import percent

MAX_LISTED_FIXED_EFFECTS = 30
TRIAL_SIZE_DIGITS = 2
"""A larger trial's size is rounded to this many significant digits, since it rests on an estimate."""
ONE_DIGIT_SHARE_DIVISOR = 10
"""A share below 1/10 is written with a decimal, so that it has two significant digits."""


def build_memos(analysis: Analysis) -> list[dict[str, str]]:
    """Return each effect's memo, as paragraphs by heading."""
    return [
        {
            "Estimate": describe_estimate(view),
            "What it assumes": _describe_assumption(view),
            "Next": _describe_next_step(view),
        }
        for view in analysis.views
    ]


def describe_method(analysis: Analysis, effect_index: int = 0) -> str:
    """Return the paragraph that names an effect's estimator, fixed effects and variance estimator."""
    view = analysis.views[effect_index]
    method, sentences = view.effect.method, [view.presentation.method_description]
    if method.groups:
        sentences.append(
            "These were taken out exactly, as groups: "
            f"{format_quoted_list(method.groups, MAX_LISTED_FIXED_EFFECTS)}."
        )
    if method.cluster:
        sentences.append(f"The interval allows for rows that share {quote_value(method.cluster)}.")
    if method.time:
        sentences.append(f"The interval allows for rows that are close in {quote_value(method.time)}.")
    return " ".join(sentences)


def describe_placebo(view: EffectView, placebo: Placebo) -> tuple[str, str]:
    """Return the placebo test's verdict, and the text that continues it with the evidence."""
    name, formatter = quote_value(placebo.column), view.create_formatter(placebo.column, placebo.se)
    finding = (
        f"the effect on {name} should be zero, and comes out at {formatter(placebo.estimate)} "
        f"({formatter.format_interval(placebo.ci)})."
    )
    if not placebo.is_control:
        return "It passes" if placebo.passed else "It fails", f": {finding}"
    evidence = f": without {name} as a control, {finding} That tests only the other controls."
    if placebo.passed:
        return "The other controls would have sufficed", evidence
    return (
        "The other controls would not have sufficed",
        f"{evidence} The estimate itself does allow for {name}.",
    )


def _describe_assumption(view: EffectView) -> str:
    """State the identifying assumption and, for a significant estimate, its sensitivity."""
    sensitivity, formatter = view.effect.sensitivity, view.formatter
    assumption = view.presentation.assumption_template.format(
        treatment=quote_value(view.effect.treatment), outcome=quote_value(view.config.outcome)
    )
    sentences = [f"That {assumption}, which no test on these data can confirm."]
    if sensitivity.tipping_point:
        sentences.append(
            f"The tipping point is a hidden bias of {formatter(sensitivity.tipping_point)}: with that, we "
            "could no longer say that there is an effect."
        )
        if sensitivity.benchmarks:
            strongest = max(sensitivity.benchmarks, key=lambda benchmark: abs(benchmark.shift))
            control, shift = quote_value(strongest.control), formatter(abs(strongest.shift))
            sentences.append(f"For scale, hiding {control} would move the estimate by {shift}.")
    return " ".join(sentences)


def _describe_next_step(view: EffectView) -> str:
    placebo, holdout = view.effect.placebo, view.effect.holdout
    advice = _describe_holdout(view, holdout) if holdout else "Confirm it with a random holdout."
    if placebo and placebo.is_evidence_of_confounding:
        return f"The placebo fails, so do not act on this estimate. {advice}"
    return advice


def _describe_holdout(view: EffectView, holdout: Holdout) -> str:
    units = f"values of {quote_value(holdout.by)}" if holdout.by else "rows"
    action = "hold out"
    if holdout.change:
        if view.treatment_unit == "%":
            amount = attach_unit(format_significant(100 * holdout.change), PERCENTAGE_POINTS)
        else:
            amount = attach_unit(format_significant(holdout.change), view.treatment_unit)
        action = f"change {quote_value(view.effect.treatment)} by {amount} in"
    plan = f"For an 80% chance of confirming an effect of this size, {action} a random"
    if holdout.larger:
        size = round(holdout.of, TRIAL_SIZE_DIGITS - len(str(holdout.of)))
        return f"At this size, a trial would fall short. {plan} half of about {size:,} such {units}."
    has_one_digit = holdout.held_out < holdout.of / ONE_DIGIT_SHARE_DIVISOR
    share = percent(holdout.held_out / holdout.of, digits=int(has_one_digit))
    return f"Repeat it as a trial. {plan} {holdout.held_out:,} of {holdout.of:,} such {units}, or {share}."
