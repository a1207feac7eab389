"""Exports one file: a scene as live HTML, an image or CSV, or the whole explainer as live HTML."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dmlexplainer.builder.atomic_write import write_file_atomically
from dmlexplainer.builder.content.scene import Scene
from dmlexplainer.builder.content.scene_builder import build_scenes
from dmlexplainer.builder.figures.node_renderer import run_node_command
from dmlexplainer.builder.output.images import convert_svg_to_png, get_figure_state, render_figure_svg
from dmlexplainer.builder.output.single_file import render_explainer_file, render_scene_file
from dmlexplainer.builder.output.site import build_site
from dmlexplainer.builder.source_errors import attach_source_location
from dmlexplainer.errors import Refusal, format_quoted_list, format_unknown_name
from dmlexplainer.scene.settings import Choice, Code, Number, deserialize_setting, resolve_settings
from dmlexplainer.scene.simulation import Simulation, find_scene_directories, find_scene_directory

_MAX_PROBLEM_NUMBER = 999
_MAX_LISTED_TABLES = 20


def export_file(
    slug: str | None,
    output_path: Path,
    parameters: Mapping[str, str],
    extra_scenes_directory: Path | None = None,
    table_name: str | None = None,
    include_solutions: bool = True,
) -> str:
    """Write `output_path` in the format of its extension: .html, .svg, .png or .csv.

    Args:
        slug: The scene to export, or None for the whole explainer.
        output_path: The file to create or replace.
        parameters: Any parameters of the scene's URL: settings, view parameters, step, theme and mode.
        extra_scenes_directory: A directory of the user's own scenes.
        table_name: The table for a .csv file. The default is the first that the step shows.
        include_solutions: Whether the whole explainer keeps the answers to its problems and exercises.

    Returns:
        A note for the user, with a leading space, or "".
    """
    extension = output_path.suffix.lower()
    if extension not in (".html", ".svg", ".png", ".csv"):
        raise Refusal(f"Cannot write {output_path.name}: --out must end in .html, .svg, .png or .csv.")
    if table_name and extension != ".csv":
        raise Refusal("--table is for a .csv file.")

    note = ""
    if slug is None:
        if extension != ".html" or parameters:
            raise Refusal("Name a scene: the whole explainer exports only as .html, and takes no --set.")
        site = build_site(find_scene_directories(extra_scenes_directory))
        data = render_explainer_file(site, include_solutions).encode()
    else:
        exporter = _SceneExporter(slug, find_scene_directory(slug, extra_scenes_directory), parameters)
        if extension == ".html":
            data = exporter.render_html().encode()
        elif extension == ".csv":
            csv, note = exporter.render_csv(table_name)
            data = csv.encode()
        else:
            svg = exporter.render_svg()
            data = convert_svg_to_png(svg) if extension == ".png" else svg.encode()
    write_file_atomically(output_path, data)
    return note


class _SceneExporter:
    """Renders one scene, in each format, in the state that its URL `parameters` describe."""

    def __init__(self, slug: str, directory: Path, parameters: Mapping[str, str]) -> None:
        with attach_source_location(directory / "simulate.py"):
            self._simulation = Simulation(directory)
        self._scene_directories = {slug: directory}
        self._parameters = parameters
        self._settings = {
            name: value for name, value in parameters.items() if name in self._simulation.settings
        }

    def render_html(self) -> str:
        settings = dict(self._settings)
        if isinstance(self._simulation.settings.get("code"), Code):
            settings.pop("code", None)  # as in a link, the code runs only when the reader asks
        site = build_site(self._scene_directories, settings, include_articles=False)
        (scene,) = site.scenes
        self._resolve_parameters(scene)
        scene.initial_query = {
            name: value for name, value in self._parameters.items() if name not in settings
        }
        return render_scene_file(site)

    def render_svg(self) -> str:
        (scene,) = build_scenes(self._scene_directories, self._settings)
        values = self._resolve_parameters(scene)
        figure_state = get_figure_state(
            scene, values["step"], {name: values[name] for name in self._parameters}
        )
        return render_figure_svg(scene.asset_data, figure_state, is_dark=values["theme"] == "dark")

    def render_csv(self, table_name: str | None) -> tuple[str, str]:
        """Return every row of a table as CSV, and a note that lists the other tables."""
        (scene,) = build_scenes(self._scene_directories, self._settings)
        shown_panels = scene.figure["states"][self._resolve_parameters(scene)["step"] - 1]["show"]
        result = self._simulation.run(self._settings).to_dict(include_all_rows=True)
        table_names = run_node_command("listTableNames", scene.asset_data, shown_panels, result)
        table_name = table_name or table_names[0]
        if table_name not in table_names:
            raise Refusal(format_unknown_name("table", table_name, table_names))
        note = ""
        if other_names := [name for name in table_names if name != table_name]:
            listed_names = format_quoted_list(other_names, _MAX_LISTED_TABLES)
            note = f" It holds the table “{table_name}”; --table also takes {listed_names}."
        return str(run_node_command("formatCsv", result, table_name)), note

    def _resolve_parameters(self, scene: Scene) -> dict[str, Any]:
        """Validate and parse the parameters, and add the defaults. The default step is the last."""
        step_count = len(scene.figure["states"])
        declarations: dict[str, Any] = {
            **{name: deserialize_setting(control) for name, control in scene.controls.items()},
            "step": Number("Step", step_count, 1, step_count, 1),
            "theme": Choice("Theme", "light", {"light": "", "dark": ""}),
            "mode": Choice("Mode", "alone", {"alone": "", "slide": ""}),
        }
        if scene.has_code_editor:
            declarations["problem"] = Number("Problem", 1, 1, _MAX_PROBLEM_NUMBER, 1)
        return resolve_settings(declarations, self._parameters)
