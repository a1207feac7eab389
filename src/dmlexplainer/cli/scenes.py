"""The subcommands `scenes` and `run`. Their docstrings are their help text."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dmlexplainer.builder.source_errors import attach_source_location
from dmlexplainer.cli.options import JsonOption, ScenesOption, SetOption, parse_assignments
from dmlexplainer.scene.settings import resolve_settings, serialize_setting
from dmlexplainer.scene.simulation import Simulation, find_scene_directories, find_scene_directory


def list_scenes(as_json: JsonOption = False, extra_scenes_directory: ScenesOption = None) -> None:
    """List the scenes and their settings."""
    from dmlexplainer.builder.content.scene_builder import get_scene_parts, sort_in_story_order

    descriptions = []
    for slug, directory in sort_in_story_order(find_scene_directories(extra_scenes_directory)).items():
        descriptions.append(_describe_scene(slug, directory, get_scene_parts().get(slug)))
        if not as_json:
            _print_description(descriptions[-1])
    if as_json:
        print(json.dumps(descriptions, indent=2))


def run_scene(
    slug: str,
    assignments: SetOption = None,
    as_json: JsonOption = False,
    extra_scenes_directory: ScenesOption = None,
) -> None:
    """Run one scene and print its readouts."""
    directory = find_scene_directory(slug, extra_scenes_directory)
    with attach_source_location(directory / "simulate.py"):
        simulation = Simulation(directory)
        settings = resolve_settings(simulation.settings, parse_assignments(assignments))
        result = simulation.run(settings)
        readout_values = {name: readout["value"] for name, readout in result.to_dict()["readouts"].items()}
    if as_json:
        print(json.dumps({"settings": settings, "readouts": readout_values}, indent=2))
        return
    print(f"{slug}: {', '.join(f'{name}={value}' for name, value in settings.items())}")
    name_width = max(map(len, result.readouts), default=0)
    for name, readout in result.readouts.items():
        print(f"  {name:<{name_width}}  {readout.text:>10}  {readout.label}")


def _describe_scene(slug: str, directory: Path, part: int | None) -> dict[str, Any]:
    """Return a scene's entry in the output of `scenes --json`."""
    from dmlexplainer.builder.content.templating import read_front_matter

    with attach_source_location(directory / "simulate.py"):
        simulation = Simulation(directory)
    front_matter, _ = read_front_matter(directory / "scene.md")
    return {
        "slug": slug,
        "title": front_matter["title"],
        "part": part,
        "precomputed": simulation.is_precomputed,
        "settings": {name: serialize_setting(setting) for name, setting in simulation.settings.items()},
    }


def _print_description(description: Mapping[str, Any]) -> None:
    suffix = " (precomputed)" if description["precomputed"] else ""
    print(f"{description['slug']}: {description['title']}{suffix}")
    for name, setting in description["settings"].items():
        print(f"    {name} = {setting['default']}  ({setting['allowed']})")
