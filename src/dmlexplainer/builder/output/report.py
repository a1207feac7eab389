"""Renders the report on a reader's data as one HTML file, and supplies the page with the same parts."""

import re
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from dmlexplainer.builder.cache.dependencies import find_dependencies
from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.figures.chart_compiler import compile_charts
from dmlexplainer.builder.figures.node_renderer import run_node_command
from dmlexplainer.builder.figures.svg import minify_svg
from dmlexplainer.builder.paths import SITE_DIRECTORY, TEMPLATES_DIRECTORY
from dmlexplainer.scene.result import Result

_STYLE_SHEETS = ("palette.css", "prose.css", "figure.css", "report.css")
_CHART_PLACEHOLDER = re.compile(r'<div class="chart" data-chart="(\w+)" data-effect="(\d+)">')
"""The opening tag of a chart in the report's HTML, with the chart's name and the index of its effect."""


def create_report_charts_job() -> Job:
    """Create the job whose result is each report chart's compiled spec and "summary", by the chart's name."""
    return Job("", _compile_report_charts, input_files=find_dependencies([Path(__file__)]))


def create_report_shell() -> str:
    """Return an HTML document with the report's styles, and the comment `<!-- report -->` for its content."""
    css = "".join((SITE_DIRECTORY / "css" / name).read_text("utf-8") for name in _STYLE_SHEETS)
    return (TEMPLATES_DIRECTORY / "report.html").read_text("utf-8").replace("/* styles */", css)


def render_report_file(result: Result) -> str:
    """Render a report as a self-contained document, with its charts as static SVG.

    Args:
        result: The report. Its fragment "saved" is the HTML. The chart NAME of effect I draws the table
            NAME+I and the readout "estimate"+I.
    """
    serialized_result = result.to_dict()
    body = serialized_result["fragments"]["saved"]
    chart_specs = create_report_charts_job().get_result()
    render_requests: list[Any] = [
        [chart_specs[chart_name], [{}], _select_chart_data(serialized_result, chart_name, effect_index)]
        for chart_name, effect_index in _CHART_PLACEHOLDER.findall(body)
    ]
    renderings = iter(run_node_command("renderStaticCharts", render_requests))

    def fill_placeholder(match: re.Match[str]) -> str:
        chart_name, effect_index = match.groups()
        wide_svg, narrow_svg = (
            minify_svg(svg, f"{chart_name}{effect_index}-{index}")
            for index, svg in enumerate(next(renderings)["svgs"])
        )
        return (
            f'<div class="chart" role="img" aria-label="{escape(chart_specs[chart_name]["summary"])}">'
            f'<div class="wide">{wide_svg}</div><div class="narrow">{narrow_svg}</div>'
        )

    return create_report_shell().replace("<!-- report -->", _CHART_PLACEHOLDER.sub(fill_placeholder, body))


def _select_chart_data(result: Mapping[str, Any], chart_name: str, effect_index: str) -> dict[str, Any]:
    return {
        "tables": {chart_name: result["tables"][chart_name + effect_index]},
        "readouts": {"estimate": result["readouts"][f"estimate{effect_index}"]},
    }


def _compile_report_charts() -> dict[str, Any]:
    from dmlexplainer.charts.report import create_report_charts  # deferred, since Altair is slow to import

    charts = create_report_charts()
    specs = compile_charts(charts)
    return {chart.name: spec | {"summary": chart.summary} for chart, spec in zip(charts, specs, strict=True)}
