"""The directories from which the builder reads its inputs."""

from pathlib import Path

from dmlexplainer.resources import get_content_directory

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
"""The directory of the `dmlexplainer` package."""
BUILDER_DIRECTORY = PACKAGE_DIRECTORY / "builder"
SITE_DIRECTORY = get_content_directory() / "site"
"""The TypeScript and CSS sources, and the npm lock file."""
TEMPLATES_DIRECTORY = get_content_directory() / "templates"
NOTEBOOKS_DIRECTORY = get_content_directory() / "notebooks"
