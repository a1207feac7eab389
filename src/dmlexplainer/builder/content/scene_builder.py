"""Builds scenes from their directories, in reading order: simulate, render the text, compile the figure."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from dmlexplainer.builder.cache.jobs import Job, run_jobs
from dmlexplainer.builder.content.markdown import render_inline_markdown
from dmlexplainer.builder.content.scene import Exercise, Scene
from dmlexplainer.builder.content.scene_text import ReadoutNamespace, SceneTextRenderer, encode_query
from dmlexplainer.builder.content.scene_validation import validate_scene
from dmlexplainer.builder.content.simulation_job import (
    DEFAULT_RUN,
    EXERCISE_RUN,
    SHOWN_RUN,
    SettingValues,
    SimulationOutput,
    create_simulation_job,
    deserialize_readouts,
)
from dmlexplainer.builder.content.templating import read_front_matter, render_jinja
from dmlexplainer.builder.content.text_expressions import (
    TextExpressions,
    apply_expression_values,
    find_claim_queries,
    parse_settings_query,
)
from dmlexplainer.builder.figures.figure_compiler import create_figure_job
from dmlexplainer.builder.figures.name_checker import NameChecker
from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY

STORY_PAGES = ("index", "part-1", "part-2", "part-3", "part-4", "practice", "lab")
"""The pages that contain scenes, in reading order. Each is a Markdown file in templates/parts/."""


@cache
def get_scene_parts() -> dict[str, int]:
    """Map each built-in scene's slug, in reading order, to the index of its page in `STORY_PAGES`."""
    parts: dict[str, int] = {}
    for index, page_name in enumerate(STORY_PAGES):
        source = (TEMPLATES_DIRECTORY / "parts" / f"{page_name}.md").read_text("utf-8")
        parts |= dict.fromkeys(re.findall(r'\bscene\("(.+?)"', source), index)
    return parts


def sort_in_story_order(scene_directories: Mapping[str, Path]) -> dict[str, Path]:
    """Sort a mapping from slugs in reading order. Scenes that are not in the story come last."""
    slugs = [*get_scene_parts(), *scene_directories]
    return {slug: scene_directories[slug] for slug in slugs if slug in scene_directories}


def build_scenes(
    scene_directories: Mapping[str, Path], overrides: Mapping[str, Any] = {}, extra_jobs: Sequence[Job] = ()
) -> list[Scene]:
    """Build and validate scenes, and return them in reading order.

    Args:
        scene_directories: Each scene's directory, by slug.
        overrides: The settings at which to show every scene, where they differ from its defaults.
        extra_jobs: Unrelated jobs to run in the same worker pool as the simulations, to fill the cache.

    Raises:
        Refusal: For any error in a scene's files, with its file and line.
    """
    directories = sort_in_story_order(scene_directories)
    simulation_jobs = [
        create_simulation_job(directory, _find_run_overrides(directory / "scene.md", overrides))
        for directory in directories.values()
    ]
    simulations = run_jobs("Simulating", [*extra_jobs, *simulation_jobs])[len(extra_jobs) :]

    scenes = []
    for (slug, directory), simulation in zip(directories.items(), simulations, strict=True):
        scene = _render_scene_text(slug, directory, simulation)
        scene.exercise = _render_exercise(scene)
        scenes.append(scene)

    figure_jobs = [_create_scene_figure_job(scene, directories[scene.slug]) for scene in scenes]
    evaluation_jobs = [
        scene.text_renderer.expressions.create_evaluation_job(scene.simulation["runs"]) for scene in scenes
    ]
    outputs = run_jobs("Drawing", [*figure_jobs, *evaluation_jobs])
    figures, evaluations = outputs[: len(scenes)], outputs[len(scenes) :]
    for scene, figure, evaluation in zip(scenes, figures, evaluations, strict=True):
        scene.figure = figure
        _fill_expression_values(scene, scene.text_renderer.expressions.verify_claims(evaluation))
        validate_scene(scene)
    return scenes


def build_scene_from_result(directory: Path, settings: SettingValues, result: dict[str, Any]) -> Scene:
    """Build enough of a scene to draw an existing serialized `result`. Its text's claims are not checked."""
    simulation: SimulationOutput = {
        "settings": {},
        "runs": {SHOWN_RUN: (settings, result)},
        "readout_labels": {},
        "is_precomputed": False,
        "stored_runs": [],
    }
    scene = _render_scene_text(directory.name, directory, simulation)
    scene.figure = _create_scene_figure_job(scene, directory).get_result()
    _fill_expression_values(
        scene, scene.text_renderer.expressions.evaluate_live_expressions(settings, result)
    )
    return scene


def _find_run_overrides(text_file: Path, shown_overrides: SettingValues) -> dict[str, SettingValues]:
    """Return the overrides of each run that the scene.md `text_file` needs, by the run's name."""
    front_matter, _ = read_front_matter(text_file)
    claim_queries = find_claim_queries(text_file.read_text("utf-8-sig"))
    return {
        SHOWN_RUN: shown_overrides,
        DEFAULT_RUN: {},
        EXERCISE_RUN: front_matter.get("exercise", {}).get("settings", {}),
        **{query: parse_settings_query(query) for query in claim_queries},
    }


def _render_scene_text(slug: str, directory: Path, simulation: SimulationOutput) -> Scene:
    """Create a scene that has its steps and titles, but no exercise and no figure yet."""
    text_file = directory / "scene.md"
    front_matter, source = read_front_matter(text_file)
    settings, result = simulation["runs"][SHOWN_RUN]
    expressions = TextExpressions(NameChecker(text_file, list(settings), result))
    renderer = SceneTextRenderer(expressions, deserialize_readouts(result))
    steps, free_play_text = renderer.render_steps(source)
    titles = [step.title for step in steps]
    return Scene(
        slug=slug,
        part=get_scene_parts().get(slug),
        front_matter=front_matter,
        simulation=simulation,
        text_renderer=renderer,
        steps=steps,
        free_play_text=free_play_text,
        titles=titles or [renderer.render_inline(front_matter.get("finding", front_matter["title"]))],
        exercise=None,
    )


def _render_exercise(scene: Scene) -> Exercise | None:
    """Render the scene's exercise. Its answer quotes its own run as `r`, and the default as `usual`."""
    declaration = scene.front_matter.get("exercise")
    if not declaration:
        return None
    checker, runs = scene.text_renderer.checker, scene.simulation["runs"]
    # Blank lines put the answer at its line in the file, for error messages.
    preceding_line_count = checker.file.read_text("utf-8-sig").partition("\nanswer")[0].count("\n") + 1
    answer = render_jinja(
        checker.file,
        "\n" * preceding_line_count + declaration["answer"],
        r=ReadoutNamespace(deserialize_readouts(runs[EXERCISE_RUN][1])),
        usual=ReadoutNamespace(deserialize_readouts(runs[DEFAULT_RUN][1])),
    )
    step_count = len(scene.titles)
    step = declaration.get("step", step_count)
    if step not in range(1, step_count + 1):
        raise checker.create_refusal(f"the exercise’s step must be from 1 to {step_count}.", "step =")
    query = encode_query({**declaration.get("settings", {}), "step": step})
    return Exercise(
        question=render_inline_markdown(declaration["question"]),
        answer=scene.text_renderer.render_inline(answer.strip(), EXERCISE_RUN),
        url=f"scenes/{scene.slug}.html?{query}",
    )


def _create_scene_figure_job(scene: Scene, directory: Path) -> Job:
    step_views = [step.view for step in scene.steps]
    return create_figure_job(directory / "figure.py", scene.settings, scene.result, step_views)


def _fill_expression_values(scene: Scene, values: Sequence[Any]) -> None:
    """Write the live expressions' `values` into the text, so that it is correct without JavaScript."""
    scene.steps = [replace(step, body=apply_expression_values(step.body, values)) for step in scene.steps]
    scene.titles = [apply_expression_values(title, values) for title in scene.titles]
    scene.free_play_text = apply_expression_values(scene.free_play_text, values)
