"""A built scene, and the views of it that the templates and the page's script need."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from dmlexplainer.builder.content.scene_text import SceneTextRenderer, Step
from dmlexplainer.builder.content.simulation_job import SHOWN_RUN, SimulationOutput, deserialize_readouts
from dmlexplainer.builder.figures.layout import FigureLayout, compute_figure_layout
from dmlexplainer.builder.figures.svg import create_thumbnail
from dmlexplainer.scene.readouts import Readout

_PAGE_CONTROL_KEYS = ("type", "label", "min", "max", "step", "options", "labels", "allowed", "unit", "scale")
"""The keys of a serialized setting that the page's script reads."""
_PAGE_PANEL_KEYS = ("kind", "tiles", "chartSpec")
"""The keys of a compiled panel that the page's script reads."""


@dataclass(frozen=True)
class Exercise:
    """A scene's exercise. `url` opens the scene at the exercise's settings and step."""

    question: Markup
    answer: Markup
    url: str


@dataclass
class Scene:
    """A scene's rendered text, simulation results and compiled figure.

    Attributes:
        slug: Its name in URLs and commands.
        part: The index of the story page that has it, or None for a user's scene.
        front_matter: The TOML of scene.md.
        simulation: The results of simulate.py.
        text_renderer: Renders more of its text, such as captions, and holds the text's expressions.
        steps: Its steps. A scene may have none.
        free_play_text: The text outside the steps, which introduces the controls.
        titles: The figure's title at each step. A scene without steps has one.
        exercise: Its exercise on the teaching page, if any.
        figure: The result of its figure job: see `create_figure_job`.
        initial_query: URL parameters, other than settings, with which an export opens.
    """

    slug: str
    part: int | None
    front_matter: dict[str, Any]
    simulation: SimulationOutput
    text_renderer: SceneTextRenderer
    steps: list[Step]
    free_play_text: Markup
    titles: list[Markup]
    exercise: Exercise | None
    figure: dict[str, Any] = field(default_factory=dict)
    initial_query: dict[str, str] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, Any]:
        """The setting values of the shown run."""
        return dict(self.simulation["runs"][SHOWN_RUN][0])

    @property
    def result(self) -> dict[str, Any]:
        """The serialized result of the shown run."""
        return dict(self.simulation["runs"][SHOWN_RUN][1])

    @property
    def readouts(self) -> dict[str, Readout]:
        return deserialize_readouts(self.result)

    @property
    def full_text(self) -> str:
        """The HTML of the free-play text and of every step."""
        return "".join([self.free_play_text, *(step.body for step in self.steps)])

    @property
    def panels(self) -> dict[str, dict[str, Any]]:
        return {panel["name"]: panel for slot in self.figure["slots"] for group in slot for panel in group}

    @property
    def charts(self) -> dict[str, dict[str, Any]]:
        return {name: panel for name, panel in self.panels.items() if panel["kind"] == "chart"}

    @property
    def figure_summary(self) -> str:
        """The charts' descriptions. The front matter's summary gives the conclusion, at the defaults only."""
        return " ".join(chart["summary"] for chart in self.charts.values())

    @property
    def tile_readout_names(self) -> set[str]:
        return {name for panel in self.panels.values() for name in panel.get("tiles", ())}

    @property
    def thumbnail(self) -> str:
        """The SVG of the chart that the front matter names, or else of the first, or "" if there is none."""
        chart = self.charts.get(self.front_matter.get("thumbnail", next(iter(self.charts), "")))
        return create_thumbnail(chart["static_svgs"][0]) if chart else ""

    @property
    def layout(self) -> FigureLayout:
        return compute_figure_layout(self.figure["slots"])

    @property
    def controls(self) -> dict[str, Any]:
        """The serialized declarations of the figure's view controls and of the simulation's settings."""
        return {**self.figure["controls"], **self.simulation["settings"]}

    @property
    def has_code_editor(self) -> bool:
        return bool(self.controls.get("code", {}).get("type") == "code")

    @property
    def guess_config(self) -> dict[str, Any] | None:
        """The page's configuration of the guess, or None if no guess has an answer. Steps count from 0."""
        control = self.controls.get("guess", {})
        if not control.get("answer"):
            return None
        question_index = next((index for index, step in enumerate(self.steps) if step.has_guess), 0)
        next_index = min(question_index + 1, len(self.titles) - 1)
        answer_index = next(
            (index for index, step in enumerate(self.steps) if step.reveals_answer), next_index
        )
        return {
            "step": question_index,
            "answerStep": answer_index,
            "hiddenSettings": control["hides"],
            "answerExpression": control["answer"],
        }

    @property
    def page_config(self) -> dict[str, Any]:
        """What the page's script needs before any asset has loaded. It is inlined as `data-config`."""
        controls_by_step = [step.controls for step in self.steps] or [list(self.figure["controls"])]
        # The page treats code as a view parameter: it is in the URL, but no ordinary run receives it.
        code_parameter = {"code": ""} if self.has_code_editor else {}
        return {
            "settings": {name: value for name, value in self.settings.items() if name not in code_parameter},
            "view": self.figure["view"] | code_parameter,
            "controls": {
                name: _select_keys(control, _PAGE_CONTROL_KEYS) for name, control in self.controls.items()
            },
            "steps": [
                state | {"controls": control_names}
                for state, control_names in zip(self.figure["states"], controls_by_step, strict=True)
            ],
            "precomputed": self.simulation["is_precomputed"],
            "hasStoredRuns": bool(self.simulation["stored_runs"]),
            "guess": self.guess_config,
            "initialQuery": self.initial_query,
        }

    @property
    def asset_data(self) -> dict[str, Any]:
        """What the page loads, as the scene's asset, to draw the live figure."""
        return {
            "panels": {name: _select_keys(panel, _PAGE_PANEL_KEYS) for name, panel in self.panels.items()},
            "textExpressions": self.text_renderer.expressions.live_expressions,
            "result": self.result,
            "storedRuns": self.simulation["stored_runs"],
        }

    def group_controls(self, control_names: Iterable[str]) -> dict[str, list[str]]:
        """Group `control_names` by their group's label, which is "" for ungrouped controls."""
        groups: dict[str, list[str]] = {}
        for name in control_names:
            groups.setdefault(self.controls[name].get("group", ""), []).append(name)
        return groups


def _select_keys(mapping: dict[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: mapping[key] for key in keys if key in mapping}
