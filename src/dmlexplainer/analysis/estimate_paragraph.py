"""The memo's first paragraph, which is also the `repr` of an analysis: the effect, its lift and its total."""

from dmlexplainer.analysis.effect import Lift, Total
from dmlexplainer.analysis.effect_view import EffectView
from dmlexplainer.analysis.limits import MAX_TREATMENTS
from dmlexplainer.analysis.units import PERCENTAGE_POINTS, EffectFormatter
from dmlexplainer.errors import format_quoted_list, quote_value
from dmlexplainer.scene import change, percent

LIFT_SE_THRESHOLDS = (0.02, 0.002)
"""A lift gets one more decimal for each of these that its standard error is below."""
MIN_COUNT_SE = 10
"""A total number of rows is formatted as if its standard error were at least this, so that it is whole."""


def describe_estimate(view: EffectView) -> str:
    """Return the paragraph as plain text."""
    effect = view.effect
    is_significant = not effect.ci[0] <= 0 <= effect.ci[1]
    sentences = [_describe_claim(view, is_significant)]
    if other_treatments := [name for name in view.config.treatments if name != effect.treatment]:
        sentences.append(f"This holds {format_quoted_list(other_treatments, MAX_TREATMENTS)} fixed.")
    if not is_significant:
        sentences.append("The interval includes zero, so these data do not show an effect.")
    if effect.lift:
        sentences.append(_describe_lift(view, effect.lift))
    # A sum of percentages has no meaning, whereas a sum of yes/no outcomes is a count.
    is_summable = view.is_outcome_binary or view.formatter.unit != PERCENTAGE_POINTS
    if effect.total and is_significant and is_summable:
        sentences.append(_describe_total(view, effect.total))
    return " ".join(sentences)


def _describe_claim(view: EffectView, is_significant: bool) -> str:
    """Fill in the model's claim template, and append the baseline arm and the interval."""
    effect, formatter = view.effect, view.formatter
    outcome = ("the rate of " if view.is_outcome_binary else "") + quote_value(view.config.outcome)
    size = str(formatter(abs(effect.estimate))).replace(f"\u00a0{PERCENTAGE_POINTS}", " percentage points")
    if is_significant:
        outcome_change = f"{'raised' if effect.estimate >= 0 else 'lowered'} {outcome} by {size}"
    else:
        outcome_change = f"changed {outcome} by an estimated {'+' if effect.estimate >= 0 else '−'}{size}"
    treatment = _format_arm(view, effect.arm) if effect.arm else quote_value(effect.treatment)
    claim = view.presentation.claim_template.format(
        treatment=treatment,
        increment=treatment if effect.arm else f"each extra {view.increment_label} of {treatment}",
        change=outcome_change,
        on_average="" if view.is_outcome_binary else " on average",
    )
    comparison = f", compared with {_format_arm(view, effect.baseline)}" if effect.arm else ""
    return f"{claim}{comparison} (95% interval for the effect: {formatter.format_interval(effect.ci)})."


def _format_arm(view: EffectView, arm: str | None) -> str:
    """Quote an arm's label or, if it is a bare number, name its column too."""
    if any(map(str.isalpha, arm or "")):
        return quote_value(arm)
    return f"{quote_value(view.effect.treatment)} at {arm}"


def _describe_lift(view: EffectView, lift: Lift) -> str:
    digits = sum(lift.se < threshold for threshold in LIFT_SE_THRESHOLDS)
    estimate, low, high = (change(value, digits=digits) for value in (lift.estimate, *lift.ci))
    base = (
        percent(lift.base, digits=1)
        if view.formatter.unit == PERCENTAGE_POINTS
        else view.formatter(lift.base)
    )
    return f"It is a lift of {estimate} ({low} to {high}) on the {base} that they would have had anyway."


def _describe_total(view: EffectView, total: Total) -> str:
    if view.is_outcome_binary:
        formatter, decrease, relation = EffectFormatter(max(total.se, MIN_COUNT_SE)), "fewer", "rows with"
    else:
        formatter, decrease, relation = EffectFormatter(total.se, view.formatter.unit), "less", "in"
    amount = f"{formatter(abs(total.estimate))} {'more' if view.effect.estimate >= 0 else decrease}"
    outcome, interval = quote_value(view.config.outcome), formatter.format_interval(total.ci)
    return f"{view.presentation.total_lead} {amount} {relation} {outcome} ({interval})."
