"""Finds scenes on disk, and loads and runs their simulate.py."""

import importlib.util
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from dmlexplainer.display import Displayable, load_renderer
from dmlexplainer.errors import Refusal
from dmlexplainer.resources import get_content_directory
from dmlexplainer.scene.result import Result
from dmlexplainer.scene.settings import Setting, resolve_settings


@cache
def load_module(path: Path) -> ModuleType:
    """Import one of a scene's files, once. Loading by path treats built-in scenes and a user's alike."""
    spec = importlib.util.spec_from_file_location(f"scene_{path.parent.name}_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Simulation:
    """The simulate.py in a scene's `directory`.

    In each method, `overrides` holds the settings that differ from their defaults, as text or as values.

    Attributes:
        settings: The module's `SETTINGS`.
        is_precomputed: Its `PRECOMPUTED`: whether the build runs every combination of settings, because the
            scene cannot run in the browser.
        stored_settings: Its `STORED`: overrides of a slow scene that the build runs in advance, so that the
            page simulates only for other settings.
    """

    def __init__(self, directory: Path) -> None:
        self._module = load_module(directory / "simulate.py")
        self.settings: Mapping[str, Setting] = self._module.SETTINGS
        self.is_precomputed: bool = getattr(self._module, "PRECOMPUTED", False)
        self.stored_settings: Sequence[Mapping[str, Any]] = getattr(self._module, "STORED", [])

    def iter_results(self, overrides: Mapping[str, Any], **inputs: Any) -> Iterator[Result]:
        """Return the increasingly complete results of `simulate`. `inputs` are its further arguments."""
        output = self._module.simulate(**resolve_settings(self.settings, overrides), **inputs)
        return iter([output] if isinstance(output, Result) else output)

    def run(self, overrides: Mapping[str, Any], **inputs: Any) -> Result:
        """Run `simulate` to completion, and return its last result."""
        return deque(self.iter_results(overrides, **inputs), maxlen=1)[0]

    def run_user_code(self, overrides: Mapping[str, Any]) -> Iterator[Any]:
        """Yield the output so far of the scene's `Code` setting, which `simulate` takes as an input."""
        yield from self._module.run_user_code(**resolve_settings(self.settings, overrides))


def find_scene_directories(extra_root: Path | None = None) -> dict[str, Path]:
    """Map each slug to its directory, for the built-in scenes and those under `extra_root`.

    Raises:
        Refusal: `extra_root` has no scenes, or two scenes have the same slug.
    """
    if extra_root and not any(extra_root.glob("*/simulate.py")):
        raise Refusal(
            f"{extra_root} holds no scenes. Each needs a directory of its own with a simulate.py in it."
        )
    directories: dict[str, Path] = {}
    for root in filter(None, (get_content_directory() / "scenes", extra_root)):
        for path in sorted(root.resolve().glob("*/simulate.py")):
            slug = _to_slug(path.parent)
            if slug in directories:
                raise Refusal(f"{path.parent}: there is already a scene called {slug}. Rename the directory.")
            directories[slug] = path.parent
    return directories


def find_scene_directory(slug: str, extra_root: Path | None = None) -> Path:
    """Return the directory of the scene `slug`, or raise a `Refusal` that lists the known slugs."""
    directories = find_scene_directories(extra_root)
    if slug not in directories:
        raise Refusal(f"There is no scene {slug[:40]!r}. The scenes are: {', '.join(directories)}.")
    return directories[slug]


@dataclass(frozen=True, kw_only=True, repr=False)
class SceneRun(Result, Displayable):
    """A complete result, with the scene's `directory` and resolved `settings`, from which it can be drawn."""

    directory: Path
    settings: Mapping[str, Any]

    @property
    def heading(self) -> str:
        return f"{_to_slug(self.directory)}, {self.note or 'one run'}"

    def chart(self, step: int | None = None) -> Any:
        """Draw the scene's figure at `step`, which counts from 1 and defaults to the last."""
        return load_renderer().render_chart(self, step)

    def __repr__(self) -> str:
        readouts = ", ".join(f"{name} {readout}" for name, readout in self.readouts.items())
        return f"{self.heading}.\nReadouts: {readouts}.\nTables: {', '.join(self.tables)}."


def run(slug: str, /, scenes: str | Path | None = None, **settings: Any) -> SceneRun:
    """Run a scene to completion.

    Args:
        slug: The scene's name, such as "slope-morph".
        scenes: A directory of further scenes.
        **settings: The settings that differ from their defaults.

    Raises:
        Refusal: The scene or a setting is unknown, or a value is invalid.
    """
    directory = find_scene_directory(slug, Path(scenes) if scenes else None)
    simulation = Simulation(directory)
    result = simulation.run(settings)
    return SceneRun(
        **vars(result), directory=directory, settings=resolve_settings(simulation.settings, settings)
    )


def _to_slug(directory: Path) -> str:
    return directory.name.replace("_", "-")
