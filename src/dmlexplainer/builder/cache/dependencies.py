"""The files on which a job's result depends, for its cache key."""

import importlib.util
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.imports import find_imports, find_module_files
from dmlexplainer.builder.paths import BUILDER_DIRECTORY, PACKAGE_DIRECTORY

_SCENE_FILE_NAMES = ("simulate.py", "figure.py", "scene.md")


def hash_files(paths: Iterable[Path]) -> str:
    """Hash the files' contents and last two path components, which are equal in a checkout and a wheel."""
    return compute_digest(*(compute_digest(path.parent.name, path.name, path.read_bytes()) for path in paths))


def list_files(directory: Path) -> list[Path]:
    """List `directory` recursively, following symlinks, without hidden files, backups and bytecode."""
    files: list[Path] = []
    for path in sorted(directory.iterdir()):
        if path.name.startswith(".") or path.name.endswith("~") or path.name == "__pycache__":
            continue
        if path.is_file():
            files.append(path)
        elif path.is_dir() and not directory.resolve().is_relative_to(path.resolve()):
            files += list_files(path)
    return files


def find_scene_dependencies(scene_file: Path, builder_file: Path) -> list[Path]:
    """Find the dependencies of a scene's simulate.py or figure.py, and of the `builder_file` that runs it.

    Any additional file in the scene's directory is assumed to be data or a module that `scene_file` reads.
    """
    excluded = {scene_file.with_name(name) for name in _SCENE_FILE_NAMES}
    additional_files = (path for path in list_files(scene_file.parent) if path not in excluded)
    return find_dependencies([scene_file, builder_file, *additional_files])


@cache
def find_builder_dependencies(module_file: Path) -> list[Path]:
    """Find `module_file` and the builder's modules and the patches that it imports, even indirectly."""
    directories = (BUILDER_DIRECTORY, PACKAGE_DIRECTORY / "patches")
    return [
        path
        for path in find_dependencies([module_file])
        if path == module_file or any(map(path.is_relative_to, directories))
    ]


def find_dependencies(entry_files: Iterable[Path]) -> list[Path]:
    """Find `entry_files` and every module that they import, directly or indirectly.

    The standard library and installed distributions are omitted: every cache key includes their versions.
    """
    files = list(dict.fromkeys(entry_files))
    visited = set(files)
    for path in files:
        if path.suffix == ".py":
            for dependency in _find_direct_dependencies(path, path.read_bytes()):
                if dependency not in visited:
                    visited.add(dependency)
                    files.append(dependency)
    return files


@lru_cache(maxsize=1024)
def _find_direct_dependencies(path: Path, source: bytes) -> list[Path]:
    """Find the files that the imports in `path` execute. `source`, its content, only keys the memoization."""
    files: list[Path] = []
    with suppress(SyntaxError):  # the job reports it, if the module is imported
        for statement in find_imports(path):
            # The package root imports the builder only to display a finished result. Following that import
            # would invalidate every simulation whenever a chart or a builder module changes.
            if path == PACKAGE_DIRECTORY / "__init__.py" and statement.can_load("dmlexplainer.builder"):
                continue
            for name in statement.module_names:
                if root := _find_source_root(name.partition(".")[0]):
                    files += find_module_files(root, name)
    return list(dict.fromkeys(files))


@cache
def _find_source_root(top_level_name: str) -> Path | None:
    """Find the directory that contains a top-level module, unless it is standard, installed or missing."""
    if top_level_name == PACKAGE_DIRECTORY.name:
        return PACKAGE_DIRECTORY.parent
    if not top_level_name or top_level_name in {*sys.stdlib_module_names, "__main__"}:
        return None
    spec = importlib.util.find_spec(top_level_name)
    location = spec and next(iter(spec.submodule_search_locations or []), spec.origin)
    if not location or any(Path(location).parent.glob("*.*-info")):
        return None
    return Path(location).parent
