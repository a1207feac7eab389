"""Creates the assets that make up the browser's Python: the worker, Pyodide, NumPy and our own bundles."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dmlexplainer.builder.assets import format_asset_script
from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.esbuild import bundle_with_esbuild
from dmlexplainer.builder.pyodide.archives import create_archive, encode_gzip_base64
from dmlexplainer.builder.pyodide.bundles import (
    LAZY_BUNDLES,
    find_bundle_files,
    find_external_modules,
    find_lab_files,
)
from dmlexplainer.builder.pyodide.packaging import PRUNE_SCRIPT, package_dependencies, package_sources
from dmlexplainer.builder.toolchain import compute_lock_key

_CHUNK_LENGTH = 400_000
"""A script reports no download progress, so the runtime is split into assets of this many characters."""


class RuntimeJobs(NamedTuple):
    """The two jobs that run Pyodide. They are separate because the first is slow and seldom invalidated.

    Attributes:
        dependencies: Prunes the standard library, NumPy and the other libraries to what our code imports.
        sources: Compiles our own modules.
    """

    dependencies: Job
    sources: Job


def create_runtime_jobs(scene_files: Mapping[str, Path]) -> RuntimeJobs:
    """Create the packaging jobs for `scene_files`, which has each scene's simulate.py by slug."""
    bundles = find_bundle_files(scene_files)
    external_modules = {name: find_external_modules(files.values()) for name, files in bundles.items()}
    file_names = {name: sorted(files) for name, files in bundles.items()}
    source_files = [path for files in bundles.values() for _, path in sorted(files.items())]
    dependencies_key = compute_digest(compute_lock_key(), json.dumps(external_modules))
    sources_key = compute_digest(compute_lock_key(), json.dumps(file_names))
    return RuntimeJobs(
        dependencies=Job(dependencies_key, package_dependencies, (external_modules,), [PRUNE_SCRIPT]),
        sources=Job(sources_key, package_sources, (bundles,), [PRUNE_SCRIPT, *source_files]),
    )


def create_runtime_assets(scene_files: Mapping[str, Path], include_lazy_bundles: bool) -> dict[str, str]:
    """Return the asset scripts of the worker and of all that it loads, by name, in download order."""
    dependencies, sources = (job.get_result() for job in create_runtime_jobs(scene_files))
    startup_parts = {
        "glue": encode_gzip_base64(bundle_with_esbuild("src/runtime/pyodide_glue.ts").encode()),
        "wasm": dependencies["wasm"],
        "stdlib": dependencies["stdlib"],
        "numpy": dependencies["numpy"],
        "app": sources["app"],
    }
    values: dict[str, str | list[str]] = {"worker": bundle_with_esbuild("src/runtime/worker/main.ts")}
    for part_name, text in startup_parts.items():
        for index, start in enumerate(range(0, len(text), _CHUNK_LENGTH)):
            values[f"{part_name}-{index}"] = text[start : start + _CHUNK_LENGTH]
    if include_lazy_bundles:
        values |= {name: [dependencies[name], sources[name]] for name in LAZY_BUNDLES}
    return {name: format_asset_script(name, value) for name, value in values.items()}


def create_lab_assets(scene_files: Mapping[str, Path]) -> dict[str, str]:
    """Return the scripts of "lab", the editor, and of "library", all else that a reader's code may import."""
    dependencies = create_runtime_jobs(scene_files).dependencies.get_result()
    sources = {name: path.read_bytes() for name, path in find_lab_files(scene_files).items()}
    archives = [dependencies["library"], encode_gzip_base64(create_archive(sources))]
    return {
        "lab": bundle_with_esbuild("src/lab/main.ts"),
        "library": format_asset_script("library", archives),
    }
