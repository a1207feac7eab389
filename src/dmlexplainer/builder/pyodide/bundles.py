"""Which Python modules go to the browser, and in which bundle.

A bundle is the import closure of its entry module, less the modules of the bundles before it. The closure
follows every import statement, with one exception: in this package, an import inside a function is not
followed if it names the entry of a lazy bundle or one of `EXCLUDED_MODULES`.
"""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from dmlexplainer.builder.imports import ImportStatement, find_imports, find_module_files
from dmlexplainer.builder.paths import PACKAGE_DIRECTORY
from dmlexplainer.builder.pyodide.libraries import LIBRARIES
from dmlexplainer.builder.source_errors import attach_source_location
from dmlexplainer.errors import Refusal

APP_ENTRY_MODULE = "dmlexplainer.worker.session"
"""The entry of the bundle "app", which every worker loads at start-up, with the live scenes."""

LAZY_BUNDLES = {
    "tables": "dmlexplainer.analysis.page",
    "workbooks": "dmlexplainer.analysis.io.formats.workbook",
}
"""The entry module of each bundle that the page loads only for a reader's own file, in loading order."""

EXCLUDED_MODULES = (
    "dmlexplainer.analysis.fitting.sklearn_learners",
    "dmlexplainer.analysis.io.formats.parquet",
    "dmlexplainer.builder",
    "difflib",
    "narwhals",
    "pandas",
    "pyarrow",
    "sklearn",
    "threadpoolctl",
)
"""Modules that browser code may import inside a function, on a code path that only CPython needs."""

LAB_PACKAGES = ("learners", "estimators", "inference", "worlds")
"""The subpackages that the lab's bundle "library" completes, so that a reader's code can import any part."""

BundleFiles = dict[str, Path]
"""Source files, by their path relative to the worker's `sys.path` entry."""

_PRECOMPUTED_FLAG = re.compile(rb"^PRECOMPUTED\b.*= True", re.MULTILINE)


def find_bundle_files(scene_files: Mapping[str, Path]) -> dict[str, BundleFiles]:
    """Find the source files of "app" and of each lazy bundle.

    Args:
        scene_files: Each scene's simulate.py, by slug. Precomputed scenes are left out of the bundles.
    """
    live_files = {
        slug: path for slug, path in scene_files.items() if not _PRECOMPUTED_FLAG.search(path.read_bytes())
    }
    for path in live_files.values():
        with attach_source_location(path):
            find_imports(path)  # reports a syntax error with its file and line

    bundles: dict[str, BundleFiles] = {}
    bundled_files = list(live_files.values())
    for bundle_name, entry_module in {"app": APP_ENTRY_MODULE, **LAZY_BUNDLES}.items():
        entry_files = find_module_files(PACKAGE_DIRECTORY.parent, entry_module)
        new_files = _find_import_closure([*bundled_files, *entry_files])[len(bundled_files) :]
        bundles[bundle_name] = _index_by_browser_path(new_files)
        bundled_files += new_files
    scenes = {f"dmlexplainer/bundled/scenes/{slug}/simulate.py": path for slug, path in live_files.items()}
    return bundles | {"app": scenes | bundles["app"]}


def find_lab_files(scene_files: Mapping[str, Path]) -> BundleFiles:
    """Find the source files of `LAB_PACKAGES`, and of their imports, that "app" does not already have."""
    app_files = find_bundle_files(scene_files)["app"]
    package_files = sorted(file for name in LAB_PACKAGES for file in (PACKAGE_DIRECTORY / name).rglob("*.py"))
    lab_files = _index_by_browser_path(_find_import_closure(package_files))
    return {name: path for name, path in lab_files.items() if name not in app_files}


def find_external_modules(paths: Iterable[Path]) -> list[str]:
    """List, sorted, the dotted names outside this package that the files `paths` import in the browser.

    Raises:
        Refusal: If one belongs to neither NumPy, the standard library nor `LIBRARIES`.
    """
    available_packages = {"numpy", *sys.stdlib_module_names, *LIBRARIES}
    module_names = set()
    for path in paths:
        for name, line_number in _iter_browser_imports(path):
            package_name = name.partition(".")[0] or name
            if package_name in available_packages:
                module_names.add(name)
            elif package_name != PACKAGE_DIRECTORY.name:
                raise Refusal(
                    f"{path}, line {line_number}: the browser has no {package_name}. A live scene can "
                    "import NumPy, the standard library and dmlexplainer; set PRECOMPUTED = True to use "
                    "anything else."
                )
    return sorted(module_names)


def _find_import_closure(entry_files: Iterable[Path]) -> list[Path]:
    """List `entry_files`, and then every file of this package that they import in the browser."""
    files = list(dict.fromkeys(entry_files))
    visited_files = set(files)
    for path in files:  # grows as imports are found
        for name, _ in _iter_browser_imports(path):
            if name.partition(".")[0] == PACKAGE_DIRECTORY.name:
                module_files = find_module_files(PACKAGE_DIRECTORY.parent, name)
                files += [file for file in module_files if file not in visited_files]
                visited_files.update(module_files)
    return files


def _iter_browser_imports(path: Path) -> Iterator[tuple[str, int]]:
    """Yield the dotted name and line number of each import in `path` that the bundler follows."""
    is_scene = path.name == "simulate.py"
    for statement in find_imports(path):
        if is_scene or not _is_bundle_boundary(statement):
            yield from ((name, statement.line_number) for name in statement.module_names)


def _is_bundle_boundary(statement: ImportStatement) -> bool:
    boundary_modules = (*LAZY_BUNDLES.values(), *EXCLUDED_MODULES)
    return statement.is_deferred and any(map(statement.can_load, boundary_modules))


def _index_by_browser_path(paths: Iterable[Path]) -> BundleFiles:
    return {path.relative_to(PACKAGE_DIRECTORY.parent).as_posix(): path for path in paths}
