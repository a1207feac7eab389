"""Displays scene runs, fits and analyses in a notebook. This module implements `display.Renderer`."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dmlexplainer.analysis.report.chart_data import build_summary_figure
from dmlexplainer.analysis.report.memo import build_memos
from dmlexplainer.analysis.results import Analysis
from dmlexplainer.builder.atomic_write import write_file_atomically
from dmlexplainer.builder.content.scene_builder import build_scene_from_result
from dmlexplainer.builder.output.images import (
    convert_svg_to_png,
    get_figure_state,
    get_final_animation_values,
    render_figure_svg,
)
from dmlexplainer.builder.output.report import create_report_charts_job
from dmlexplainer.display import Displayable
from dmlexplainer.errors import Refusal
from dmlexplainer.estimators.results import DoublyRobustFit, PartiallyLinearFit
from dmlexplainer.inference.balance import compute_overlap_histogram
from dmlexplainer.scene import Html, Readout, Result, Table, el, table
from dmlexplainer.scene.html import join_html
from dmlexplainer.scene.settings import Number, resolve_settings
from dmlexplainer.scene.simulation import SceneRun

_MAX_SCATTER_POINTS = 2000
_DISPLAY_WIDTH_PIXELS = 720


@dataclass(frozen=True, repr=False)
class FigureImage:
    """A rendered figure, as the `chart` method of a result returns it."""

    title: str
    svg: str

    def save(self, path: str | Path) -> None:
        """Write the figure to `path`, which must end in .svg or .png."""
        path = Path(path)
        extension = path.suffix.lower()
        if extension not in (".svg", ".png"):
            raise Refusal(f"Cannot write {path.name}: it must end in .svg or .png.")
        write_file_atomically(
            path, self.svg.encode() if extension == ".svg" else convert_svg_to_png(self.svg)
        )

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_html_(self) -> Html:
        """Embed the figure as a PNG, which every notebook viewer renders alike."""
        url = f"data:image/png;base64,{base64.b64encode(convert_svg_to_png(self.svg)).decode()}"
        return Html(
            el("img", src=url, alt=self.title, width=str(_DISPLAY_WIDTH_PIXELS)).removesuffix("</img>")
        )


def render_chart(result: Displayable, step: int | None = None) -> FigureImage:
    """Draw the figure of `result`. For a scene, `step` counts from 1 and defaults to the last."""
    match result:
        case SceneRun():
            return _render_scene_figure(result, step)
        case PartiallyLinearFit():
            return _render_residual_plot(result)
        case DoublyRobustFit():
            return _render_overlap_plot(result)
        case Analysis():
            return _render_report_charts(*build_summary_figure(result))
    raise NotImplementedError(f"No chart is defined for {type(result).__name__}.")


def render_html(result: Displayable) -> Html:
    """Return HTML with the figure of `result`, or the reason why it cannot be drawn, and a text summary."""
    try:
        figure = result.chart()._repr_html_()
    except Refusal as refusal:
        figure = el("p", f"The figure could not be drawn. {refusal}")
    return el("div", figure, _render_summary(result), style=f"max-width: {_DISPLAY_WIDTH_PIXELS}px")


def _render_summary(result: Displayable) -> Html:
    match result:
        case SceneRun():
            return _render_readout_table(result)
        case Analysis():
            return _render_memos(result)
    return el("p", repr(result))


def _render_readout_table(run: SceneRun) -> Html:
    rows = [(el("code", name), readout.text, readout.label) for name, readout in run.readouts.items()]
    return el(
        "details",
        el("summary", f"{run.heading}: its numbers"),
        table(("Readout", "Value", ""), rows),
        el("p", f"Tables: {', '.join(run.tables)}."),
    )


def _render_memos(analysis: Analysis) -> Html:
    sections = [section for memo in build_memos(analysis) for section in memo.items()]
    sections += [("Note", warning) for warning in analysis.warnings]
    return join_html([el("p", el("b", f"{heading}."), f" {text}") for heading, text in sections])


def _render_scene_figure(run: SceneRun, step: int | None) -> FigureImage:
    scene = build_scene_from_result(run.directory, run.settings, run.to_dict())
    step_count = len(scene.titles)
    declarations = {"step": Number("Step", step_count, 1, step_count, 1)}
    step_number = resolve_settings(declarations, {} if step is None else {"step": step})["step"]
    figure_state = get_figure_state(scene, step_number, get_final_animation_values(scene))
    return FigureImage(figure_state["title"], render_figure_svg(scene.asset_data, figure_state))


def _render_residual_plot(fit: PartiallyLinearFit) -> FigureImage:
    treatment_residuals, outcome_residuals = fit.residuals
    stride = 1 + (len(treatment_residuals) - 1) // _MAX_SCATTER_POINTS
    residuals = {"treatment": treatment_residuals[::stride], "outcome": outcome_residuals[::stride]}
    slope = Readout(fit.value, "", fit.format_value(fit.value))
    title = f"With both predictions subtracted, the slope is {slope}"
    return _render_report_charts(title, {"residuals": residuals}, slope)


def _render_overlap_plot(fit: DoublyRobustFit) -> FigureImage:
    effect = Readout(fit.value, "", fit.format_value(fit.value))
    title = f"The effect on the treated, {effect}, rests on untreated rows with the same propensity"
    return _render_report_charts(
        title, {"bins": compute_overlap_histogram(fit.propensity, fit.treated)}, effect
    )


def _render_report_charts(title: str, tables: Mapping[str, Table], estimate: Readout) -> FigureImage:
    """Draw each of `tables` with the report's chart of the same name."""
    chart_specs = create_report_charts_job().get_result()
    panels = {name: {"kind": "chart", "chartSpec": chart_specs[name]} for name in tables}
    result = Result(tables, {"estimate": estimate}).to_dict()
    figure_state = {"title": title, "show": list(tables), "values": {}, "result": result}
    return FigureImage(title, render_figure_svg({"panels": panels}, figure_state))
