"""Finds Node, and fetches the npm packages and NumPy's WebAssembly wheel once, into the user's cache."""

import platform
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from dmlexplainer.builder.cache.store import compute_digest, ensure_directory
from dmlexplainer.builder.paths import SITE_DIRECTORY
from dmlexplainer.builder.processes import create_process_group
from dmlexplainer.errors import Refusal

_MIN_NODE_VERSION = 20
_NUMPY_REQUIREMENT = (
    "numpy==2.6.0 --hash=sha256:25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
)
_PIP_WASM_OPTIONS = [
    "--only-binary=:all:",
    "--platform",
    "pyemscripten_2026_0_wasm32",
    "--python-version",
    "3.14",
]
_MAX_STDERR_LINES = 8
_MAX_STDERR_LENGTH = 600


def run_program(purpose: str, *command: str | Path, stdin: bytes = b"", cwd: Path | None = None) -> bytes:
    """Run `command` and return its standard output. The program and its children exit with this process.

    Raises:
        Refusal: "Could not PURPOSE", with the end of standard error, if the exit status is not 0.
    """
    with create_process_group("KILL") as group_id:
        process = subprocess.run(
            command, input=stdin, capture_output=True, cwd=cwd, check=False, process_group=group_id
        )
    if process.returncode:
        last_lines = process.stderr.decode(errors="replace").strip().splitlines()[-_MAX_STDERR_LINES:]
        raise Refusal(f"Could not {purpose}: {' '.join(last_lines)[-_MAX_STDERR_LENGTH:]}")
    return process.stdout


@cache
def find_node() -> str:
    """Return the path of the Node executable. Raise `Refusal` if it is missing or too old."""
    path = shutil.which("node")
    if not path or int(_query_version(path).removeprefix("v").split(".")[0]) < _MIN_NODE_VERSION:
        raise Refusal(f"Building and drawing need Node {_MIN_NODE_VERSION} or later, with npm, on the PATH.")
    return path


def get_node_version() -> str:
    """Return the output of `node --version`."""
    return _query_version(find_node())


def compute_lock_key() -> str:
    """Hash the pinned versions of the npm packages and of the browser's NumPy."""
    return compute_digest((SITE_DIRECTORY / "package-lock.json").read_bytes(), _NUMPY_REQUIREMENT)


def ensure_node_modules(pattern: str = "*") -> Path:
    """Return the npm packages' directory, after verifying its files whose relative paths match `pattern`."""
    key = compute_digest(
        compute_lock_key(), sys.platform, platform.machine()
    )  # esbuild is a native executable
    return ensure_directory(f"npm-{key}", _install_npm_packages, f"node_modules/{pattern}") / "node_modules"


def ensure_numpy_wheel() -> Path:
    """Return the path of NumPy's wheel for Pyodide, downloading it if it is missing or damaged."""
    key = compute_digest(_NUMPY_REQUIREMENT, *_PIP_WASM_OPTIONS)
    return next(ensure_directory(f"numpy-{key}", _download_numpy_wheel).glob("*.whl"))


@cache
def _query_version(node_path: str) -> str:
    return run_program("start Node", node_path, "--version").decode()


def _install_npm_packages(directory: Path) -> None:
    find_node()  # a missing Node is reported before a missing npm
    npm_path = shutil.which("npm")
    if not npm_path:
        raise Refusal("Building needs npm, which comes with Node, on the PATH.")
    for name in ("package.json", "package-lock.json"):
        shutil.copy(SITE_DIRECTORY / name, directory)
    options = ["--omit=dev", "--no-audit", "--no-fund"]
    run_program("install the npm packages", npm_path, "ci", *options, cwd=directory)


def _download_numpy_wheel(directory: Path) -> None:
    (directory / "pinned.txt").write_text(
        _NUMPY_REQUIREMENT
    )  # pip accepts --hash only in a requirements file
    command = [sys.executable, "-m", "pip", "download", "--no-deps", *_PIP_WASM_OPTIONS, "-r", "pinned.txt"]
    run_program("download NumPy for the browser", *command, cwd=directory)
