"""Bundles the TypeScript and CSS under site/ with esbuild, and caches the bundles."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dmlexplainer.builder.cache.dependencies import list_files
from dmlexplainer.builder.cache.store import compute_digest, get_or_create_entry
from dmlexplainer.builder.paths import SITE_DIRECTORY
from dmlexplainer.builder.toolchain import compute_lock_key, ensure_node_modules, find_node, run_program

_BUILD_SCRIPT = """
    const [nodeModules, entry, ...target] = process.argv.slice(1);
    const { outputFiles } = require(nodeModules + "/esbuild").buildSync({
        entryPoints: [entry], nodePaths: [nodeModules], bundle: true, minify: true, write: false,
        format: "iife", charset: "utf8", external: ["node:*", "ws"], legalComments: "none",
        define: { "import.meta.url": '"file:///runtime/"' }, target,
    });
    process.stdout.write(outputFiles[0].text);
"""


def read_browser_targets() -> dict[str, str]:
    """Read the oldest supported version of each browser, by the browser's name in esbuild."""
    return dict(json.loads((SITE_DIRECTORY / "package.json").read_bytes())["browsers"])


def bundle_with_esbuild(entry: str) -> str:
    """Bundle and minify a file with all that it imports, for the oldest supported browsers.

    Args:
        entry: A path relative to site/, such as "src/main.ts". The cache key covers every file, at any depth,
            in its top-level directory.
    """
    source_directory = SITE_DIRECTORY / Path(entry).parts[0]
    paths = [*list_files(source_directory), SITE_DIRECTORY / "package.json", SITE_DIRECTORY / "tsconfig.json"]
    sources = {path.relative_to(SITE_DIRECTORY).as_posix(): path.read_bytes() for path in paths}
    key = compute_digest(entry, compute_lock_key(), Path(__file__).read_bytes(), *sources, *sources.values())
    return get_or_create_entry("bundles", key, lambda: _run_esbuild(entry, sources)).decode()


def _run_esbuild(entry: str, sources: Mapping[str, bytes]) -> bytes:
    """Run esbuild on a copy of `sources`, so that it cannot read a file that the cache key omits."""
    targets = [name + version for name, version in read_browser_targets().items()]
    with tempfile.TemporaryDirectory() as directory:
        for name, data in sources.items():
            Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, name).write_bytes(data)
        arguments = [str(ensure_node_modules()), f"./{entry}", *targets]
        return run_program(
            f"bundle {entry}", find_node(), "-e", _BUILD_SCRIPT, *arguments, cwd=Path(directory)
        )
