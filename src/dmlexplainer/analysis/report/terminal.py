"""An analysis as plain text, which `dmlexplainer estimate` prints."""

from collections.abc import Sequence

from dmlexplainer.analysis.report.memo import build_memos, describe_method, describe_placebo
from dmlexplainer.analysis.results import Analysis
from dmlexplainer.errors import quote_value


def format_analysis(analysis: Analysis) -> str:
    """Return the memos, the warnings, each effect's evidence, and how the columns were read."""
    blocks = []
    for effect, memo in zip(analysis.effects, build_memos(analysis), strict=True):
        if len(analysis.effects) > 1:
            blocks.append(f"== {quote_value(effect.name)} ==")
        blocks += [f"{heading}. {text}" for heading, text in memo.items()]
    if analysis.warnings:
        blocks.append("\n".join(f"Note: {warning}" for warning in analysis.warnings))
    blocks += [_format_evidence(analysis, index) for index in range(len(analysis.effects))]
    columns = [
        (quote_value(column["name"]), ", ".join(column["roles"]), column["kind"], column["values"])
        for column in analysis.columns
    ]
    blocks.append(_format_table([("Column", "Role", "Read as", "Values"), *columns]))
    return "\n\n".join(blocks)


def _format_evidence(analysis: Analysis, effect_index: int) -> str:
    view = analysis.views[effect_index]
    effect, formatter = view.effect, view.formatter
    estimates: dict[str, tuple[float, Sequence[float]]] = {
        f"Double ML ({effect.estimand})": (effect.estimate, effect.ci),
        "Raw": (effect.raw.estimate, effect.raw.ci),
        "Plain regression": (effect.regression.estimate, effect.regression.ci),
        **{
            f"Segment {quote_value(segment.segment)}": (segment.estimate, segment.ci)
            for segment in effect.segments
        },
    }
    rows = [
        (label, str(formatter(value)), f"({formatter.format_interval(ci)})")
        for label, (value, ci) in estimates.items()
    ]
    lines = [f"For {quote_value(effect.name)}:"] if len(analysis.effects) > 1 else []
    lines.append(_format_table(rows))
    if effect.placebo:
        lines.append("Placebo. " + "".join(describe_placebo(view, effect.placebo)))
    return "\n".join([*lines, describe_method(analysis, effect_index)])


def _format_table(rows: Sequence[Sequence[str]]) -> str:
    """Return `rows` as left-aligned columns, two spaces apart."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
