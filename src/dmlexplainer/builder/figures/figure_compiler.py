"""The job that validates a scene's figure.py, compiles its charts to Vega, and renders them as static SVG.

A figure is a list of slots. A slot is a list of groups of panels, of which each step shows one group.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dmlexplainer.builder.cache.dependencies import find_scene_dependencies
from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.figures.chart_compiler import compile_charts
from dmlexplainer.builder.figures.expression_parser import parse_expressions
from dmlexplainer.builder.figures.name_checker import NameChecker, read_palette_colours
from dmlexplainer.builder.figures.node_renderer import compute_renderer_key, run_node_command
from dmlexplainer.builder.figures.svg import minify_svg
from dmlexplainer.builder.source_errors import attach_source_location
from dmlexplainer.scene.settings import Setting, serialize_setting
from dmlexplainer.scene.simulation import load_module

JsonObject = Mapping[str, Any]


def create_figure_job(
    figure_file: Path, settings: JsonObject, result: JsonObject, step_views: Sequence[JsonObject]
) -> Job:
    """Create the job that compiles a scene's figure.

    Args:
        figure_file: The scene's figure.py.
        settings: The setting values at which `result` was simulated.
        result: The serialized result to draw.
        step_views: The view parameters that each step sets, with its panels' names under "show".

    Returns:
        A job whose result has "slots", the compiled panels by slot and group; "states", each step's "view"
        and "show" in full; "view", the view parameters' defaults; and "controls", the serialized declarations
        of the view parameters that the reader can change.
    """
    inputs = json.dumps([settings, result, step_views, read_palette_colours()])
    input_key = compute_digest(compute_renderer_key(), inputs)
    with attach_source_location(figure_file):
        input_files = find_scene_dependencies(figure_file, Path(__file__))
        return Job(input_key, _compile_figure, (figure_file, settings, result, step_views), input_files)


def _compile_figure(
    figure_file: Path, settings: JsonObject, result: JsonObject, step_views: Sequence[JsonObject]
) -> dict[str, Any]:
    from dmlexplainer.charts import Tiles, Words  # deferred, since Altair is slow to import

    with attach_source_location(figure_file):
        figure = load_module(figure_file).FIGURE
        controls = {
            name: serialize_setting(value)
            for name, value in figure.view.items()
            if isinstance(value, Setting)
        }
        view_defaults = {name: getattr(value, "default", value) for name, value in figure.view.items()}
        checker = NameChecker(figure_file, [*settings, *view_defaults], result)
        if answer := controls.get("guess", {}).get("answer"):  # it is evaluated without view parameters
            NameChecker(figure_file, list(settings), result).check_references(
                parse_expressions([answer])[answer]
            )

        compiled_panels, charts = {}, {}
        for panel in (panel for slot in figure.slots for group in slot for panel in group):
            if isinstance(panel, Tiles):
                _check_tiles(panel.tiles, checker)
                compiled_panels[panel.name] = {"kind": "tiles", **vars(panel)}
            elif isinstance(panel, Words):
                checker.check_name("fragment", panel.name)
                compiled_panels[panel.name] = {"kind": "words", **vars(panel)}
            else:
                charts[panel.name] = panel

        slot_names = [[[panel.name for panel in group] for group in slot] for slot in figure.slots]
        text_checker = NameChecker(figure_file.with_name("scene.md"), [], result)
        states = _resolve_step_states(step_views or [{}], view_defaults, slot_names, text_checker)
        compiled_panels |= _compile_chart_panels(charts, states, {**settings, **view_defaults}, checker)
        slots = [[[compiled_panels[name] for name in group] for group in slot] for slot in slot_names]
        return {"slots": slots, "states": states, "view": view_defaults, "controls": controls}


def _check_tiles(tiles: Mapping[str, tuple[str, str]], checker: NameChecker) -> None:
    for readout_name, (caption, colour) in tiles.items():
        checker.check_name("colour", colour)
        for name in (readout_name, *re.findall(r"\{(.*?)\}", caption)):
            checker.check_name("readout", name)


def _resolve_step_states(
    step_views: Sequence[JsonObject],
    view_defaults: JsonObject,
    slot_names: list[list[list[str]]],
    checker: NameChecker,
) -> list[JsonObject]:
    """Make each step a complete state: it sets every parameter that any step sets, and fills every slot."""
    panel_names = [name for slot in slot_names for group in slot for name in group]
    stepped_parameters = [
        name for name in view_defaults if any(name in step_view for step_view in step_views)
    ]
    states: list[JsonObject] = []
    for step_view in step_views:
        requested_panels = step_view.get("show", "").split()
        for name in step_view.keys() - {"show"}:
            checker.check_name("view parameter", name, view_defaults)
        for name in requested_panels:
            checker.check_name("panel", name, panel_names)
        shown_panels = []
        for slot in slot_names:
            shown_panels += next((group for group in slot if set(group) & set(requested_panels)), slot[0])
        view = {name: step_view.get(name, view_defaults[name]) for name in stepped_parameters}
        states.append({"view": view, "show": shown_panels})
    return states


def _compile_chart_panels(
    charts: Mapping[str, Any],
    states: Sequence[JsonObject],
    default_parameters: JsonObject,
    checker: NameChecker,
) -> dict[str, Any]:
    """Compile `charts`, and render each at every step that shows it, since a computed name fails only then.

    The static SVG is that of the last such step, where the chart makes its point.
    """
    chart_specs = dict(zip(charts, compile_charts(list(charts.values()), checker), strict=True))
    render_requests = []
    for name, chart_spec in chart_specs.items():
        visible_states = [state for state in states if name in state["show"]] or states
        parameters_by_step = [{**default_parameters, **state["view"]} for state in visible_states]
        render_requests.append([chart_spec, parameters_by_step, checker.result])
    renderings = run_node_command("renderStaticCharts", render_requests, read_palette_colours())

    panels = {}
    for (name, chart), rendering in zip(charts.items(), renderings, strict=True):
        if error := rendering.get("error"):
            lines_by_mark = {f"{layer.name}_marks": layer.line_number for layer in chart.get_layers()}
            line_number = lines_by_mark.get(error["mark"], chart.line_number)
            raise checker.with_context(line_number).create_refusal(error["reason"], error["sourceText"])
        id_prefix = f"{checker.file.parent.name}-{name}"
        svgs = [minify_svg(svg, f"{id_prefix}-{index}") for index, svg in enumerate(rendering["svgs"])]
        panels[name] = {
            "kind": "chart",
            "name": name,
            "summary": chart.summary,
            "width": chart.width,
            "height": [
                _compute_scaled_height(svg, width) for svg, width in zip(svgs, chart.width, strict=True)
            ],
            "chartSpec": chart_specs[name],
            "static_svgs": svgs,
        }
    return panels


def _compute_scaled_height(svg: str, width: float) -> int:
    """Return the height, in pixels, of `svg` when it is scaled to `width`."""
    box_width, box_height = re.findall(r'viewBox="0 0 (\S+) (\S+)"', svg)[0]
    return round(float(box_height) * width / float(box_width))
