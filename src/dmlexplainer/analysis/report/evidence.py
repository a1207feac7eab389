"""The HTML sections that give the evidence for one effect. Charts are placeholders that the page fills."""

from collections.abc import Iterator
from dataclasses import dataclass

from dmlexplainer.analysis.effect import MIN_R_SQUARED, FitQuality
from dmlexplainer.analysis.effect_view import EffectView
from dmlexplainer.analysis.report.memo import describe_method, describe_placebo
from dmlexplainer.analysis.results import Analysis
from dmlexplainer.scene import Html, el, percent, table, tone
from dmlexplainer.scene.html import join_html

IMBALANCE_THRESHOLD = 0.1
"""The customary limit for a standardised difference (Austin 2009)."""
LOW_R_SQUARED = 0.05
"""Below this, the report explains that a low R² need not be a fault."""


@dataclass(frozen=True)
class Section:
    """A titled part of the report. `scene` is the slug of the scene that explains it, or empty."""

    title: str
    scene: str
    parts: list[Html]


def generate_evidence_sections(analysis: Analysis, effect_index: int) -> Iterator[Section]:
    """Yield the sections for one effect, in reading order."""
    view = analysis.views[effect_index]
    plot = view.presentation.plot
    yield _build_comparison_section(view, effect_index)
    yield Section(
        "The method", view.presentation.method_scene, [el("p", describe_method(analysis, effect_index))]
    )
    yield Section(plot.title, plot.scene, [_render_chart(plot.chart, effect_index), el("p", plot.caption)])
    yield _build_balance_section(view, effect_index)
    yield _build_fit_quality_section(view.effect.fit)
    yield _build_placebo_section(view)
    if view.effect.segments:
        yield _build_segment_section(view)
    yield _build_sensitivity_section(view)


def _render_chart(name: str, effect_index: int) -> Html:
    return el("div", class_="chart", data_chart=name, data_effect=str(effect_index))


def _build_comparison_section(view: EffectView, effect_index: int) -> Section:
    effect = view.effect
    split_estimates = ", ".join(str(view.formatter(value)) for value in effect.splits)
    text = (
        f"The estimate is the {view.presentation.estimand_label}, from {effect.n:,} rows. It is the median "
        f"over {len(effect.splits)} random splits, which gave {split_estimates}."
    )
    parts = [_render_chart("answers", effect_index), el("p", text)]
    return Section("Beside simpler answers", view.presentation.comparison_scene, parts)


def _build_balance_section(view: EffectView, effect_index: int) -> Section:
    terms = view.effect.balance
    imbalanced_count = sum(term.after > IMBALANCE_THRESHOLD for term in terms)
    text = (
        f"Each control’s {view.presentation.balance_measure}, squares included. After adjustment, "
        f"{imbalanced_count} of {len(terms)} exceed {IMBALANCE_THRESHOLD}; in small samples some will by "
        "chance."
    )
    charts = [_render_chart("balance", effect_index)] if terms else []
    return Section("Balance", "matching", [*charts, el("p", text)])


def _build_fit_quality_section(quality: FitQuality) -> Section:
    summary: list[object] = [
        f"Together the models explain {percent(quality.treatment_r2)} of the variation in the treatment and "
        f"{percent(quality.outcome_r2)} of that in the outcome. "
    ]
    lowest_r_squared = min(quality.treatment_r2, quality.outcome_r2)
    if lowest_r_squared < MIN_R_SQUARED:
        summary += [
            tone("biased", "This check fails"),
            ": a figure below zero is worse than guessing the mean.",
        ]
    elif lowest_r_squared < LOW_R_SQUARED:
        summary.append("A figure near zero is no fault if the controls have little to do with that column.")
    caption = (
        "Here is what each learner explains out of fold, added alone to the lines and groups, "
        "and any weight that it earned. The outcome’s figures set the treatment’s effect aside."
    )
    learner_names = dict.fromkeys(name for scores in quality.scores.values() for name in scores)
    header = ("Learner", *(f"Of the {role}" for role in quality.scores))
    body = [
        (
            name.capitalize() if name.islower() else name,
            *(_render_learner_cell(quality, role, name) for role in quality.scores),
        )
        for name in learner_names
    ]
    return Section(
        "How well the models predict", "learners", [el("p", *summary), el("p", caption), table(header, body)]
    )


def _render_learner_cell(quality: FitQuality, role: str, learner_name: str) -> Html:
    """Return one learner's R² for one nuisance function, with its stacking weight if that is positive."""
    r_squared, weight = quality.scores[role].get(learner_name), quality.learners[role].get(learner_name)
    score = "–" if r_squared is None else percent(r_squared, digits=1)
    return join_html([score, *([" ", el("small", f"weight\u00a0{weight:.2f}")] if weight else [])])


def _build_placebo_section(view: EffectView) -> Section:
    if placebo := view.effect.placebo:
        verdict, evidence = describe_placebo(view, placebo)
        verdict_tone = "target" if placebo.passed else "biased" if placebo.is_evidence_of_confounding else ""
        paragraph = el("p", tone(verdict_tone, verdict), evidence)
    else:
        paragraph = el("p", view.presentation.no_placebo_text)
    return Section("Placebo", view.presentation.placebo_scene, [paragraph])


def _build_segment_section(view: EffectView) -> Section:
    formatter = view.formatter
    body = [
        (
            segment.segment,
            f"{segment.n:,}",
            formatter(segment.estimate),
            formatter.format_interval(segment.ci),
        )
        for segment in view.effect.segments
    ]
    return Section(
        "By segment", "who-responds", [table((view.config.by, "Rows", "Effect", "95% interval"), body)]
    )


def _build_sensitivity_section(view: EffectView) -> Section:
    sensitivity = view.effect.sensitivity
    text = (
        f"A confounder that explained {sensitivity.robustness_value:.1%} of what is left in both treatment "
        "and outcome could erase the estimate."
    )
    parts = [el("p", text)]
    if body := [(benchmark.control, view.formatter(benchmark.shift)) for benchmark in sensitivity.benchmarks]:
        caption = (
            "For scale, here is what hiding a measured control would do; a hidden one need not resemble it."
        )
        parts += [el("p", caption), table(("Without", "The estimate moves by"), body)]
    return Section("Sensitivity", "sensitivity", parts)
