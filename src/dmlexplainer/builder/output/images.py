"""Renders a figure as a standalone SVG or PNG image."""

import re
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from dmlexplainer.builder.content.scene import Scene
from dmlexplainer.builder.figures.fonts import create_font_css, write_truetype_fonts
from dmlexplainer.builder.figures.node_renderer import run_node_command
from dmlexplainer.builder.paths import SITE_DIRECTORY

_DEFAULT_PIXEL_RATIO = 2


def load_export_style() -> dict[str, str]:
    """Return the CSS of the palette and the fonts, which an image must embed to render without the page."""
    return {
        "palette": (SITE_DIRECTORY / "css" / "palette.css").read_text("utf-8"),
        "fonts": create_font_css("sans"),
    }


def get_figure_state(scene: Scene, step_number: int, overrides: Mapping[str, Any] = {}) -> dict[str, Any]:
    """Return the state that site/src/export/figure_svg.ts draws: title, panels, parameters and result.

    Args:
        scene: The scene to draw.
        step_number: The step, counting from 1.
        overrides: Parameter values that take precedence over the step's and the scene's.
    """
    step_state = scene.figure["states"][step_number - 1]
    parameters = scene.figure["view"] | step_state["view"] | scene.settings | dict(overrides)
    title = _extract_visible_text(ElementTree.fromstring(f"<p>{scene.titles[step_number - 1]}</p>"))
    return {"title": title, "show": step_state["show"], "values": parameters, "result": scene.result}


def get_final_animation_values(scene: Scene) -> dict[str, int]:
    """Return the final value of each view parameter that a Play button in the free-play text animates."""
    return dict.fromkeys(re.findall(r'data-play="(\w+)"', scene.free_play_text), 1)


def render_figure_svg(
    asset_data: Mapping[str, Any], figure_state: Mapping[str, Any], is_dark: bool = False
) -> str:
    """Render the panels in `asset_data` (see `Scene.asset_data`) in a state from `get_figure_state`."""
    style = load_export_style() | {"dark": is_dark}
    return str(run_node_command("renderFigureSvg", asset_data, figure_state, style))


def convert_svg_to_png(svg: str, pixel_ratio: float = _DEFAULT_PIXEL_RATIO) -> bytes:
    """Rasterize `svg` at `pixel_ratio` image pixels per SVG pixel."""
    import vl_convert

    _register_fonts()
    return vl_convert.svg_to_png(svg, scale=pixel_ratio)


def _extract_visible_text(element: ElementTree.Element) -> str:
    text = element.text or ""
    for child in element:
        if "hidden" not in child.attrib:
            text += _extract_visible_text(child)
        text += child.tail or ""
    return text


@cache
def _register_fonts() -> tempfile.TemporaryDirectory[str]:
    """Register the fonts once. The rasterizer reads them lazily, so the cache keeps their directory alive."""
    import vl_convert

    directory = tempfile.TemporaryDirectory()
    write_truetype_fonts(Path(directory.name))
    vl_convert.register_font_directory(directory.name)
    return directory
