"""Reads the front matter of Markdown sources, and renders Jinja: in those sources and in templates/."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, FunctionLoader, StrictUndefined
from markupsafe import Markup

from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.builder.source_errors import attach_source_location
from dmlexplainer.errors import Refusal

_FRONT_MATTER = re.compile(r"\+\+\+(?P<toml>.*?\n)\+\+\+(?P<body>.*)", re.DOTALL)
_REQUIRED_KEYS = ("title", "summary")


def read_front_matter(file: Path) -> tuple[dict[str, Any], str]:
    """Split a Markdown file into its TOML front matter, between two lines of `+++`, and its body.

    Returns:
        The parsed front matter, and the body with a blank line for each line of front matter, so that errors
        report the file's own line numbers.

    Raises:
        Refusal: If the front matter is missing, is invalid, or lacks a required key.
    """
    with attach_source_location(file):
        match = _FRONT_MATTER.match(file.read_text("utf-8-sig"))
        front_matter = tomllib.loads(match["toml"]) if match else {}
    if not match or not all(key in front_matter for key in _REQUIRED_KEYS):
        raise Refusal(f"{file}, line 1: begin with {' and '.join(_REQUIRED_KEYS)}, between two lines of +++.")
    return front_matter, "\n" * match["toml"].count("\n") + match["body"]


def render_jinja(file: Path, source: str, **context: Any) -> str:
    """Render the Jinja in the Markdown `source`. An error becomes a `Refusal` that names a line of `file`."""
    environment = Environment(
        loader=FunctionLoader(lambda _: (source, str(file), None)),
        autoescape=True,
        undefined=StrictUndefined,
        comment_start_string="{##",  # in Markdown, "{#" begins an id attribute
    )
    with attach_source_location(file):
        return environment.get_template(file.name).render(context)


def render_template(template_name: str, **context: Any) -> Markup:
    """Render the file `template_name` in templates/."""
    return Markup(_get_template_environment().get_template(template_name).render(context))


@cache
def _get_template_environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
