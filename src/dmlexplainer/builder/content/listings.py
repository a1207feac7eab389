"""Runs the code listings in templates/listings/, so that the pages show their real output."""

import sys
from pathlib import Path

from dmlexplainer.builder.cache.dependencies import find_dependencies, list_files
from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.builder.toolchain import run_program

_LISTINGS_DIRECTORY = TEMPLATES_DIRECTORY / "listings"
_RUNNER_SCRIPT = (
    "import runpy, sys; sys.stdout.reconfigure(encoding='utf-8', newline=''); runpy.run_path(sys.argv[1])"
)
"""Without `reconfigure`, the output would have the platform's encoding and line endings."""


def find_listing_files() -> list[Path]:
    return sorted(_LISTINGS_DIRECTORY.glob("*.py"))


def read_listing(file_name: str) -> str:
    return (_LISTINGS_DIRECTORY / file_name).read_text("utf-8")


def create_listing_job(file_name: str) -> Job:
    """Create the job whose result is the standard output of the listing `file_name`."""
    return Job(file_name, _run_listing, (file_name,), find_dependencies(list_files(_LISTINGS_DIRECTORY)))


def _run_listing(file_name: str) -> str:
    path = _LISTINGS_DIRECTORY / file_name
    return run_program(f"run {file_name}", sys.executable, "-c", _RUNNER_SCRIPT, path).decode()
