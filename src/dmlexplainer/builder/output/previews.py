"""The Open Graph image that a shared link shows: the page's title beside a scene's figure."""

import base64
import json
import textwrap
from collections.abc import Mapping
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup

from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.content.scene import Scene
from dmlexplainer.builder.content.templating import render_template
from dmlexplainer.builder.figures.node_renderer import compute_renderer_key
from dmlexplainer.builder.output.images import (
    convert_svg_to_png,
    get_figure_state,
    get_final_animation_values,
    load_export_style,
    render_figure_svg,
)
from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.builder.toolchain import compute_lock_key

# The figure's box in templates/preview.svg, in pixels.
_FIGURE_CENTRE_X, _FIGURE_CENTRE_Y = 810, 315
_MAX_FIGURE_WIDTH, _MAX_FIGURE_HEIGHT = 770, 610

_TITLE_LINE_LENGTH = 13
_MAX_TITLE_LINES = 7


def create_preview_job(title: str, kicker: str, scene: Scene) -> Job:
    """Create the job whose result is the preview, as a PNG in base64.

    Args:
        title: The page's title.
        kicker: The line of small text above it.
        scene: The scene to draw, at its front matter's `preview` step or else its last, after any animation.
    """
    step_number = scene.front_matter.get("preview", len(scene.titles))
    figure_state = get_figure_state(scene, step_number, get_final_animation_values(scene))
    arguments = (title, kicker, scene.asset_data, figure_state)
    input_key = compute_digest(
        compute_renderer_key(), compute_lock_key(), json.dumps([arguments, load_export_style()])
    )
    return Job(input_key, _render_preview, arguments, [TEMPLATES_DIRECTORY / "preview.svg"])


def _render_preview(
    title: str, kicker: str, asset_data: Mapping[str, Any], figure_state: Mapping[str, Any]
) -> str:
    figure_svg = render_figure_svg(asset_data, figure_state)
    attributes = ElementTree.fromstring(figure_svg).attrib
    width, height = int(attributes["width"]), int(attributes["height"])
    scale = min(_MAX_FIGURE_WIDTH / width, _MAX_FIGURE_HEIGHT / height)
    preview_svg = render_template(
        "preview.svg",
        title_lines=textwrap.wrap(title, _TITLE_LINE_LENGTH, max_lines=_MAX_TITLE_LINES, placeholder="…"),
        kicker=kicker,
        figure_svg=Markup(figure_svg),
        figure_scale=scale,
        figure_origin=(_FIGURE_CENTRE_X - scale * width / 2, _FIGURE_CENTRE_Y - scale * height / 2),
    )
    return base64.b64encode(convert_svg_to_png(preview_svg, pixel_ratio=1)).decode()
