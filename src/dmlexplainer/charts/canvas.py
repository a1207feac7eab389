"""The base class of `Chart`: axes, size, filled marks and text, and conversion to Vega-Lite."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import altair as alt

from dmlexplainer.charts.axes import NO_AXIS, Axis
from dmlexplainer.charts.expressions import (
    BOTTOM,
    FOOTER_Y,
    HEADER_Y,
    OUTER_LEFT,
    RIGHT,
    TOP,
    Expr,
    compile_template,
    is_in_data_units,
    to_expression,
)
from dmlexplainer.charts.marks import (
    Data,
    Layer,
    Style,
    create_base_chart,
    create_layer,
    find_caller_line,
    with_defaults,
)
from dmlexplainer.charts.theme import BASE_FONT_SIZE, SMALL_FONT_SIZE
from dmlexplainer.resources import FIGURE_WIDTHS

Margin = tuple[int, int, int, int]
"""Top, right, bottom and left, in pixels."""
NO_MARGIN = (0, 0, 0, 0), (0, 0, 0, 0)

_HALO_STYLE: Style = {"stroke": "paper", "width": 4, "strokeJoin": "round"}
_INSET_LEGEND = {"orient": "top-right", "offset": 4, "padding": 4, "fillColor": "var(--paper)", "zindex": 1}


@dataclass
class Canvas:
    """A plot area with two axes and a list of layers.

    Each mark method takes `**style`: the keyword arguments of `marks.create_layer`, and a palette `color`.
    A mark whose row has a column `set`, such as "name=value", applies that setting when it is clicked.

    Attributes:
        name: The panel's name, unique in its figure.
        summary: The text alternative: a description of what is drawn.
        x: The horizontal axis.
        y: The vertical axis.
        height: The (wide, narrow) height in pixels, including the margin.
        width: The (wide, narrow) width in pixels, including the margin.
        margin: The (wide, narrow) space around the plot area.
    """

    name: str
    summary: str
    x: Axis = NO_AXIS
    y: Axis = NO_AXIS
    _: KW_ONLY
    height: tuple[int, int] = (300, 200)
    width: tuple[int, int] = FIGURE_WIDTHS
    margin: tuple[Margin, Margin] = ((26, 12, 42, 40), (24, 8, 38, 34))

    def __post_init__(self) -> None:
        self.signals = {
            "x_domain": self.x.build_domain_expression(),
            "y_domain": self.y.build_domain_expression(),
        }
        self.line_number = find_caller_line()
        self._layers: list[Layer] = []
        self._channels_from_layers: set[str] = set()
        """The channels, of "x" and "y", whose scale comes from an added Altair layer and not an `Axis`."""
        if self.x.title:
            self.text(self.x.title, RIGHT, FOOTER_Y, align="right", color="muted", size=SMALL_FONT_SIZE)
        if self.y.title:
            self.add_heading(self.y.title, color="muted", size=SMALL_FONT_SIZE, weight=400)

    def define_signals(self, **signals: Expr) -> None:
        """Define Vega signals, which this chart's expressions can then use by name."""
        self.signals |= {name: to_expression(value) for name, value in signals.items()}

    def add(self, layer: Any) -> None:
        """Add an Altair chart, which may be layered. It shares each axis that this chart defines."""
        self._layers.append(Layer("", layer))
        for channel in "xy":
            if getattr(self, channel) is NO_AXIS and _has_encoding(layer, channel):
                self._channels_from_layers.add(channel)

    def dots(self, data: Data, x: Expr, y: Expr, radius: Expr = (2.8, 2.1), **style: Any) -> None:
        """Add a dot per row. Dots outside an axis's domain are not drawn, but counted at that edge."""
        squared_diameter = f"pow(2 * ({to_expression(radius)}), 2)"
        style = with_defaults(style, opacity=0.75, width=1.5, size=squared_diameter, filled=True)
        has_axis = self.x is not NO_AXIS or self.y is not NO_AXIS
        if has_axis and is_in_data_units(x, y):
            role = {"countsOverflow": "drag" not in style}
            style = with_defaults(style, role=role, tip=self._format_position_tooltip(x, y))
        self._add_mark("point", data, "fill", x=x, y=y, **style)

    def point(self, x: Expr, y: Expr, radius: Expr = 6, data: Data = None, **style: Any) -> None:
        """Add a large opaque dot, outlined in the background colour."""
        self.dots(data, x, y, radius, **with_defaults(style, stroke="paper", opacity=1))

    def area(self, data: Data, x: Expr, y: Expr, y2: Expr, **style: Any) -> None:
        """Fill the area between `y` and `y2`, joining the rows in their order."""
        style = with_defaults(style, opacity=0.18, orient="vertical")
        self._add_mark("area", data, "fill", x=x, y=y, y2=y2, **style)

    def rect(self, data: Data, x: Expr, y: Expr, x2: Expr, y2: Expr, **style: Any) -> None:
        """Add a rectangle per row, with opposite corners at (x, y) and (x2, y2)."""
        self._add_mark("rect", data, "fill", x=x, y=y, x2=x2, y2=y2, **style)

    def band(self, x: Expr, x2: Expr, data: Data = None, **style: Any) -> None:
        """Add a rectangle from `x` to `x2`, over the full height of the plot area."""
        self.rect(data, x, TOP, x2, BOTTOM, **style)

    def text(self, text: Any, x: Expr, y: Expr, data: Data = None, halo: bool = False, **style: Any) -> str:
        """Add a text template at a fixed position, and return the mark's name.

        `halo` outlines the glyphs in the background colour, so that they are legible over other marks.
        """
        font_size = style.pop("size", BASE_FONT_SIZE)
        style = with_defaults(style, align="left", baseline="middle", fontSize=font_size)
        if halo:
            style |= _HALO_STYLE
        return self._add_mark(
            "text", data, "fill", x=x, y=y, text=compile_template(text), lineHeight=16, **style
        )

    def add_heading(self, text: Any, **style: Any) -> None:
        """Add text in the top left corner of the chart."""
        self.text(text, OUTER_LEFT, HEADER_Y, **with_defaults(style, weight=600))

    def get_view_size(self, narrow: bool) -> dict[str, Any]:
        """Return the top-level Vega properties that differ between the wide and the narrow layout."""
        top, right, bottom, left = self.margin[narrow]
        return {
            "width": self.width[narrow] - left - right,
            "height": self.height[narrow] - top - bottom,
            "padding": {"top": top, "right": right, "bottom": bottom, "left": left},
        }

    def get_layers(self) -> list[Layer]:
        """Return the layers in drawing order: an invisible one that defines the axes, marks, then text."""
        encodings = {
            channel: getattr(self, channel).build_encoding(channel)
            for channel in "xy"
            if channel not in self._channels_from_layers
        }
        axes_chart = create_base_chart(None).mark_point(opacity=0).encode(**encodings)
        layers = [Layer("", axes_chart, line_number=self.line_number)]
        layers += sorted(self._layers, key=lambda layer: layer.is_text)
        if any(layer.role.get("countsOverflow") for layer in layers):
            layers.append(_create_overflow_count_layer())
        return layers

    def to_vega_lite(self, layers: list[Layer]) -> dict[str, Any]:
        """Combine the result of `get_layers` into one spec. `get_view_size` later overrides its size."""
        charts = [layer.chart.copy(deep=False) for layer in layers]
        for chart, layer in zip(charts, layers, strict=True):
            chart.name = layer.name or alt.Undefined
            chart.width = chart.height = alt.Undefined
        spec: dict[str, Any] = alt.layer(*charts).to_dict(validate=False)
        for layer_spec, layer in zip(spec["layer"], layers, strict=True):
            if not layer.name:
                _clip_marks(layer_spec)
        spec["config"] |= {"legend": spec["config"]["legend"] | _INSET_LEGEND}
        return spec | {"width": 100, "height": 100, "autosize": "none"}

    def _add_mark(
        self, mark_type: str, data: Data, color_property: str, color: Any = "ink", **style: Any
    ) -> str:
        """Add a layer and return its mark's name. `color_property`, "fill" or "stroke", receives `color`."""
        layer = create_layer(f"m{len(self._layers)}", mark_type, data, **{color_property: color} | style)
        self._layers.append(layer)
        return layer.mark_name

    def _format_position_tooltip(self, x: Expr, y: Expr) -> str:
        """Build the default tooltip's template, with a line for each axis that has a title."""
        return "\n".join(filter(None, (self.x.format_tooltip_line(x), self.y.format_tooltip_line(y))))


def _create_overflow_count_layer() -> Layer:
    """Create an empty label for each edge. The page fills in the number of dots beyond that edge."""
    edges = [{"side": side} for side in range(4)]
    style: Style = {"fill": "muted", **_HALO_STYLE}
    style |= {"x": TOP, "y": TOP, "text": "''", "fontSize": SMALL_FONT_SIZE, "baseline": "middle"}
    return create_layer("overflow_counts", "text", edges, **style)


def _clip_marks(spec: dict[str, Any]) -> None:
    """Clip the marks in a Vega-Lite `spec` to the plot area, in place, unless they set `clip` themselves."""
    if "mark" in spec:
        spec["mark"] = {"clip": True} | spec["mark"]
    for sublayer in spec.get("layer", []):
        _clip_marks(sublayer)


def _has_encoding(chart: Any, channel: str) -> bool:
    """Return whether an Altair chart, or any of its layers, encodes `channel`."""
    if getattr(chart.encoding, channel, alt.Undefined) is not alt.Undefined:
        return True
    return any(_has_encoding(layer, channel) for layer in getattr(chart, "layer", []))
