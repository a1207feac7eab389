"""The whole HTML report, as a `Result` whose fragments have placeholders for charts of its tables."""

from dataclasses import fields

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.effect_view import EffectView
from dmlexplainer.analysis.messages import OptionFormatter, format_command_option
from dmlexplainer.analysis.report.chart_data import build_chart_tables
from dmlexplainer.analysis.report.evidence import Section, generate_evidence_sections
from dmlexplainer.analysis.report.memo import build_memos
from dmlexplainer.analysis.results import Analysis
from dmlexplainer.scene import Html, Result, Table, count, el, number, table, tone
from dmlexplainer.scene.html import join_html


def build_report(
    analysis: Analysis, file_name: str, format_option: OptionFormatter = format_command_option
) -> Result:
    """Return the report.

    Args:
        analysis: The result to report.
        file_name: The data file, as the code that reproduces the analysis names it.
        format_option: Words the references to options in the warnings.

    Returns:
        The fragment `report`, which links to the scenes, and `saved`, which stands alone and only names them.
        A chart draws the table and the `estimate` readout whose names end in its effect's index.
    """
    fragments = {
        name: _render_document(analysis, file_name, format_option, is_standalone=name == "saved")
        for name in ("report", "saved")
    }
    tables: dict[str, Table] = {}
    readouts = {}
    for index, view in enumerate(analysis.views):
        tables |= {f"{chart}{index}": data for chart, data in build_chart_tables(view).items()}
        readouts[f"estimate{index}"] = view.formatter(view.effect.estimate)
    readouts |= {"estimate": number(analysis.estimate), "se": number(analysis.se), "n": count(analysis.n)}
    return Result(tables, readouts, fragments)


def _render_document(
    analysis: Analysis, file_name: str, format_option: OptionFormatter, is_standalone: bool
) -> Html:
    parts = [
        _render_memo(view, memo) for view, memo in zip(analysis.views, build_memos(analysis), strict=True)
    ]
    parts.append(_render_section(_build_checks_section(analysis, format_option), is_standalone))
    parts.append(_render_section(_build_columns_section(analysis), is_standalone))
    if len(analysis.effects) == 1:
        parts += [
            _render_section(section, is_standalone) for section in generate_evidence_sections(analysis, 0)
        ]
    else:
        parts += [
            _render_collapsible_evidence(analysis, index, is_standalone)
            for index in range(len(analysis.effects))
        ]
    code = el("pre", el("code", _generate_python_code(analysis.question, file_name)), tabindex="0")
    parts.append(_render_section(Section("To reproduce it", "", [code]), is_standalone))
    return join_html(parts)


def _render_section(section: Section, is_standalone: bool, heading_tag: str = "h2") -> Html:
    links = [_render_scene_link(section.scene, is_standalone)] if section.scene else []
    return el("section", el("header", el(heading_tag, section.title), *links), *section.parts)


def _render_scene_link(slug: str, is_standalone: bool) -> Html:
    if is_standalone:
        return el("small", f"Explained in the explainer’s scenes/{slug}.html")
    return el("a", "How to read this", href=f"scenes/{slug}.html", target="_blank", data_scene=slug)


def _render_collapsible_evidence(analysis: Analysis, effect_index: int, is_standalone: bool) -> Html:
    """Return one of several effects' evidence, which is collapsed on the page and open in a saved report."""
    return el(
        "details",
        el("summary", f"The evidence for “{analysis.effects[effect_index].name}”"),
        *(
            _render_section(section, is_standalone, "h3")
            for section in generate_evidence_sections(analysis, effect_index)
        ),
        class_="evidence",
        **({"open": ""} if is_standalone else {}),
    )


def _render_memo(view: EffectView, paragraphs: dict[str, str]) -> Html:
    effect, formatter = view.effect, view.formatter
    if effect.arm is None:
        title = f"What {effect.name} did to {view.config.outcome}"
    else:
        title = f"{effect.treatment}: {effect.arm} against {effect.baseline}"
    detail = f"95% interval {formatter.format_interval(effect.ci)}"
    if not view.estimand.is_arm_contrast and effect.arm is None:
        detail = f"per {view.increment_label} · {detail}"
    signed_estimate = f"{'+' if effect.estimate > 0 else ''}{formatter(effect.estimate)}"
    return el(
        "section",
        el("h2", title),
        el("p", tone("target", signed_estimate), el("small", detail), class_="headline"),
        *(el("p", el("b", f"{heading}."), f" {text}") for heading, text in paragraphs.items()),
        class_="memo",
    )


def _build_checks_section(analysis: Analysis, format_option: OptionFormatter) -> Section:
    passed = "Treatment and outcome both vary enough, and no control is a copy of either."
    items = [el("li", message.render(format_option)) for message in analysis.messages]
    parts = (
        [el("p", passed, " Take note:"), el("ul", *items)]
        if items
        else [el("p", passed, " Nothing else stood out.")]
    )
    return Section("Checks", "bad-controls", parts)


def _build_columns_section(analysis: Analysis) -> Section:
    body = [
        (
            column["name"],
            ", ".join(column["roles"]),
            column["kind"],
            column["values"] + (f"; {column['missing']:,} missing" if column["missing"] else ""),
        )
        for column in analysis.columns
    ]
    columns_table = table(("Column", "Role", "Read as", "Values"), body)
    return Section(
        "How the columns were read", "", [el("div", columns_table, class_="read-as", tabindex="0")]
    )


def _generate_python_code(config: EstimationConfig, file_name: str) -> str:
    """Return a program that repeats the analysis, naming only the options that differ from their defaults."""
    defaults = {declared.name: declared.default for declared in fields(config)}
    arguments = "".join(
        f"    {keyword}={value!r},\n"
        for keyword, value in config.to_keywords().items()
        if value != [] and value != defaults.get(keyword)
    )
    return (
        "from dmlexplainer.analysis import estimate\n\nresult = estimate(\n    "
        f"{file_name!r},\n{arguments})\n"
        "print(result.estimate, result.ci)\n"
    )
