"""Minifies Vega's SVG output for inlining in a page."""

import re
from xml.etree import ElementTree

_UNUSED_ATTRIBUTES = {
    "class",
    "role",
    "aria-label",
    "aria-hidden",
    "aria-roledescription",
    "pointer-events",
    "version",
}
_GEOMETRY_ATTRIBUTES = {"d", "transform", "x2", "y2"}
_MIN_VISIBLE_OPACITY = 0.01
_DECIMAL_NUMBER = re.compile(r"\d+\.\d+(e-\d+)?")


def minify_svg(svg: str, id_prefix: str) -> str:
    """Remove invisible elements, unused attributes and the fixed size, and round the coordinates.

    Args:
        svg: Vega's output.
        id_prefix: A string that is unique in the page, for the ids of the clip paths.
    """
    old_ids = re.findall(r'id="(clip\d+)"', svg)
    new_ids = {old_id: f"clip-id-{id_prefix}-{index}" for index, old_id in enumerate(old_ids)}
    svg = re.sub(r' xmlns\S*="[^"]*"', "", svg)
    root = ElementTree.fromstring(re.sub(r"clip\d+", lambda match: new_ids.get(match[0], match[0]), svg))
    _minify_element(root)
    del root.attrib["width"], root.attrib["height"]
    return ElementTree.tostring(root, encoding="unicode").replace(" />", "/>")


def create_thumbnail(minified_svg: str) -> str:
    """Remove the text, which would be too small to read, and give the clip paths ids of their own."""
    return re.sub(r"<text.*?</text>", "", minified_svg).replace("clip-id-", "thumbnail-")


def _minify_element(element: ElementTree.Element) -> None:
    for child in list(element):
        _minify_element(child)
        if _is_invisible(child):
            element.remove(child)
    for name, value in list(element.attrib.items()):
        if name in _UNUSED_ATTRIBUTES or (name, value) == ("opacity", "1"):
            del element.attrib[name]
        elif name in _GEOMETRY_ATTRIBUTES:
            is_dot_position = name == "transform" and "A" in element.get("d", "")  # "A" draws an arc
            element.set(name, _round_numbers(value, decimal_places=0 if is_dot_position else 1))


def _is_invisible(element: ElementTree.Element) -> bool:
    is_empty = element.tag in ("g", "text") and not len(element) and not element.text
    is_unpainted = element.tag == "path" and not {"fill", "stroke"} & element.attrib.keys()
    is_transparent = (
        float(element.get("opacity", 1)) < _MIN_VISIBLE_OPACITY or element.get("fill") == "transparent"
    )
    return is_empty or is_unpainted or is_transparent


def _round_numbers(text: str, decimal_places: int) -> str:
    return _DECIMAL_NUMBER.sub(lambda match: f"{round(float(match[0]), decimal_places):g}", text)
