"""Checks the names in a scene's text that can be verified only after its figure is compiled."""

import html
import re
from dataclasses import replace

from dmlexplainer.builder.content.glossary import find_linked_terms, load_glossary
from dmlexplainer.builder.content.scene import Scene
from dmlexplainer.builder.content.text_expressions import parse_settings_query
from dmlexplainer.builder.figures.name_checker import NameChecker
from dmlexplainer.errors import Refusal
from dmlexplainer.scene.settings import deserialize_setting, resolve_settings


def validate_scene(scene: Scene) -> None:
    """Raise a `Refusal`, with its file and line, for the first unknown name or invalid value in `scene`."""
    checker = scene.text_renderer.checker
    for step in scene.steps:
        for name in step.controls:
            checker.check_name("control", name, scene.controls)
    for name in re.findall(r'data-play="(\w*)"', scene.full_text):
        checker.check_name("view parameter", name, scene.figure["view"])
    _check_presets(scene, checker)
    for entry_id in find_linked_terms(scene.full_text):
        checker.check_name("glossary entry", entry_id, load_glossary())
    _check_front_matter(scene, checker)
    _check_guess(scene, replace(checker, file=checker.file.with_name("figure.py")))


def _check_presets(scene: Scene, checker: NameChecker) -> None:
    for query in re.findall(r'data-set="([^"]*)"', scene.full_text):
        for name, value in parse_settings_query(html.unescape(query)).items():
            checker.check_name("control", name, scene.controls)
            try:
                resolve_settings({name: deserialize_setting(scene.controls[name])}, {name: value})
            except Refusal as refusal:
                raise checker.create_refusal(str(refusal), f"{name}=") from None


def _check_front_matter(scene: Scene, checker: NameChecker) -> None:
    step_count = len(scene.titles)
    if scene.front_matter.get("preview", 1) not in range(1, step_count + 1):
        raise checker.create_refusal(f"preview must be a step from 1 to {step_count}.", "preview =")
    if "thumbnail" in scene.front_matter:
        checker.check_name("chart", scene.front_matter["thumbnail"], scene.charts)


def _check_guess(scene: Scene, figure_checker: NameChecker) -> None:
    if scene.guess_config:
        for name in scene.guess_config["hiddenSettings"].split():
            figure_checker.check_name("parameter", name)
        for name in re.findall(r"\{(.*?)\}", scene.controls["guess"]["because"]):
            figure_checker.check_name("readout", name)
