"""The chart panel that figures draw on. It adds lines and annotations to the marks of `Canvas`.

An annotation declares only its anchor and a preferred placement. The layout pass in
site/src/charts/label_layout.ts keeps annotations inside the chart, and clear of each other and of lines.
"""

from collections.abc import Mapping
from typing import Any

from dmlexplainer.charts.canvas import Canvas
from dmlexplainer.charts.expressions import (
    BOTTOM,
    HEADER_Y,
    LEFT,
    OUTER_LEFT,
    RIGHT,
    TOP,
    Expr,
    Px,
    is_in_data_units,
    to_pixels,
)
from dmlexplainer.charts.marks import Data, Style, with_defaults
from dmlexplainer.charts.theme import BASE_FONT_SIZE, SMALL_FONT_SIZE
from dmlexplainer.errors import format_unknown_name

_SIDES = ("above", "below", "right", "left", "on")
_CORNERS = ("top left", "top right", "bottom left", "bottom right")
_SHARED_PROPERTIES = ("color", "opacity", "where", "transform")
"""The properties that apply to every mark of a compound annotation, such as a label and its leader line."""
_CALLOUT_GAP_PIXELS = 30
_BRACKET_TICK_PIXELS = 5
_LEGEND_LINE_HEIGHT_PIXELS = 17


class Chart(Canvas):
    """A panel with marks and annotations. `Canvas` documents the constructor; docs/scenes.md the usage."""

    def line(self, data: Data, x: Expr, y: Expr, **style: Any) -> None:
        """Add a polyline through the rows, in their order.

        Like a rule, it takes a `label`, which is placed on `side` of it near the fraction `at` of its length.
        """
        label = style.get("label")
        wide_label = label[0] if isinstance(label, tuple) else label
        tooltip = ""
        if is_in_data_units(x, y):
            tooltip = "\n".join(filter(None, (wide_label, self._format_position_tooltip(x, y))))
        style = with_defaults(style, width=2.25, strokeJoin="round", tip=tooltip)
        self._add_stroke("line", data, x=x, y=y, **style)

    def rule(self, data: Data, x: Expr, y: Expr, x2: Expr, y2: Expr, **style: Any) -> None:
        """Add a segment from (x, y) to (x2, y2) per row."""
        self._add_stroke("rule", data, x=x, y=y, x2=x2, y2=y2, **with_defaults(style, width=1.5))

    def across(self, y: Expr, **style: Any) -> None:
        """Add a horizontal line over the full width of the plot area."""
        self.rule(None, LEFT, y, RIGHT, y, **style)

    def upright(self, x: Expr, label: Any = None, **style: Any) -> None:
        """Add a vertical line over the full height of the plot area, with `label` above it."""
        self.rule(None, x, TOP, x, BOTTOM, **style)
        if label:
            label_style = _select_shared_style(style)
            if style.get("color") == "faint":  # too little contrast for text
                label_style["color"] = "muted"
            self.label(label, x, TOP, gap=4, **label_style)

    def curve(self, knots: Mapping[float, str], freehand: bool = False, **style: Any) -> None:
        """Add a curve through draggable knots.

        Args:
            knots: For each knot's x, the name of the setting that holds its y.
            freehand: Whether one drag stroke sets every knot that it passes.
            **style: The line's style.
        """
        rows = [{"i": index, "x": x, "name": setting} for index, (x, setting) in enumerate(knots.items())]
        knot_y = f"[{', '.join(knots.values())}][$i]"
        interpolation = "linear" if freehand else "monotone"
        self.line(rows, "$x", knot_y, **with_defaults(style, interpolate=interpolation, tip=None))
        knot_style = _select_shared_style(style)
        if freehand:
            knot_style |= {"radius": (3.8, 3.2), "width": 0.75, "role": {"isFreehand": True}}
        self.point("$x", knot_y, data=rows, drag={"$name": "pointer.y"}, **knot_style)

    def label(
        self,
        text: Any,
        x: Expr,
        y: Expr,
        data: Data = None,
        side: str = "above",
        gap: float = 7,
        **style: Any,
    ) -> None:
        """Add text `gap` pixels from (x, y), on `side` if it fits there.

        If the point is outside an axis's domain, the label stays at the edge and gains an arrow.
        """
        _check_option("side", side, _SIDES)
        placement = {"side": side, "gap": gap, "inDataUnits": is_in_data_units(x, y)}
        placement |= style.pop("placement", {})
        self._add_annotation(text, x, y, data, placement, **style)

    def callout(
        self, text: Any, x: Expr, y: Expr, data: Data = None, side: str = "above", **style: Any
    ) -> None:
        """Add a label at a distance from (x, y), with a leader line to that point."""
        leader_style = {"width": 1, "role": {"isLeader": True}, **_select_shared_style(style)}
        leader_name = self._add_mark("rule", data, "stroke", x=x, y=y, x2=x, y2=y, **leader_style)
        gap = style.pop("gap", _CALLOUT_GAP_PIXELS)
        self.label(text, x, y, data, side, gap, placement={"leaderMark": leader_name}, **style)

    def bracket(self, text: Any, x: Expr, x2: Expr, y: Expr, side: str = "above", **style: Any) -> None:
        """Add a labelled bracket from `x` to `x2` at height `y`. Its end ticks point away from the text."""
        line_style = _select_shared_style(style)
        self.rule(None, x, y, x2, y, strokeCap="square", **line_style)
        tick_offset = _BRACKET_TICK_PIXELS if side == "above" else -_BRACKET_TICK_PIXELS
        tick_end_y = Px(f"{to_pixels('y', y)} + {tick_offset}")
        for end_x in (x, x2):
            self.rule(None, end_x, y, end_x, tick_end_y, **line_style)
        self.label(text, f"(({x}) + ({x2})) / 2", y, side=side, gap=3, **style)

    def note(self, text: Any, corner: str = "top right", **style: Any) -> None:
        """Add text in a corner of the plot area. Notes in the same corner are stacked."""
        _check_option("corner", corner, _CORNERS)
        x = LEFT if corner.endswith("left") else RIGHT
        y = TOP if corner.startswith("top") else BOTTOM
        self._add_annotation(text, x, y, None, {"corner": corner}, **style)

    def key(self, entries: Mapping[str, str], line: int = 1, **style: Any) -> None:
        """Add a right-aligned legend on `line` of the top margin. `entries` maps each text to its colour."""
        y = Px(f"{HEADER_Y} + {_LEGEND_LINE_HEIGHT_PIXELS * (line - 1)}")
        for text, color in reversed(list(entries.items())):  # the layout pass fills the row from the right
            entry_style = with_defaults(style, color=color, size=SMALL_FONT_SIZE)
            self._add_annotation(text, RIGHT, y, None, {"corner": "legend"}, **entry_style)

    def add_row_labels(self, text: Any, y: Expr, data: Data, **style: Any) -> None:
        """Add a label per row in the left margin."""
        self.text(text, OUTER_LEFT, y, data, **with_defaults(style, size=(BASE_FONT_SIZE, SMALL_FONT_SIZE)))

    def _add_stroke(
        self, mark_type: str, data: Data, label: Any = None, at: float = 1, side: str = "above", **style: Any
    ) -> None:
        """Add a line or a rule, with its label.

        Args:
            mark_type: "line" or "rule".
            data: The rows.
            label: The label's text template, if any.
            at: The label's position, as a fraction of the line's length.
            side: The side of the line on which to put the label.
            **style: The mark's style. `grip` is the drag handle's position, as a fraction of the length,
                and `label_opacity` overrides `opacity` for the label.
        """
        role = {"handleFraction": style.pop("grip")} if "grip" in style else {}
        label_opacity = style.pop("label_opacity", None)
        mark_name = self._add_mark(mark_type, data, "stroke", **with_defaults(style, role=role))
        if not label:
            return
        _check_option("side", side, _SIDES)
        label_style = {name: style[name] for name in ("color", "opacity") if name in style}
        if label_opacity:
            label_style["opacity"] = label_opacity
        placement = {"alongMark": mark_name, "lineFraction": at, "side": side}
        self._add_annotation(label, LEFT, TOP, None, placement, **label_style)

    def _add_annotation(
        self, text: Any, x: Expr, y: Expr, data: Data, placement: dict[str, Any], **style: Any
    ) -> None:
        """Add text for the layout pass to move. `placement` is a `LabelPlacement` of charts/types.ts."""
        style = with_defaults(style, halo=True, weight=600, size=(BASE_FONT_SIZE, SMALL_FONT_SIZE))
        self.text(text, x, y, data, align="center", role={"placement": placement}, **style)


def _select_shared_style(style: Style) -> Style:
    return {name: style[name] for name in _SHARED_PROPERTIES if name in style}


def _check_option(parameter: str, value: str, options: tuple[str, ...]) -> None:
    if value not in options:
        raise NameError(format_unknown_name(parameter, value, options))
