"""Subplots within one chart. They share its pixel coordinates, so a mark can move from one to another."""

from dataclasses import dataclass
from typing import Any

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.expressions import Expr, Px, mix, select_by_layout
from dmlexplainer.charts.marks import Style, with_defaults
from dmlexplainer.charts.theme import SMALL_FONT_SIZE

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""
Position = tuple[Px, Px]


@dataclass
class Pane:
    """A subplot. Creating one draws its axes, and defines the domain signals `NAME_x` and `NAME_y`.

    Attributes:
        chart: The chart to draw on, which should have no axes and no margin.
        name: The prefix of the domain signals, unique in the chart.
        x: The horizontal axis. Ticks are drawn only if it lists them.
        y: The vertical axis, likewise.
        box: The subplot's (wide, narrow) bounds. The attributes `left`, `top`, `right` and `bottom` hold
            them as expressions.
        opacity: The opacity of the axes.
    """

    chart: Chart
    name: str
    x: Axis
    y: Axis
    box: tuple[Box, Box]
    opacity: Expr = 1

    def __post_init__(self) -> None:
        self.left, self.top, self.right, self.bottom = (
            Px(select_by_layout(wide, narrow)) for wide, narrow in zip(*self.box, strict=True)
        )
        self._x_domain, self._y_domain = f"{self.name}_x", f"{self.name}_y"
        self.chart.define_signals(
            **{
                self._x_domain: self.x.build_domain_expression(),
                self._y_domain: self.y.build_domain_expression(),
            }
        )
        self._draw_axes()

    def at(self, x: Expr, y: Expr) -> Position:
        """Convert a point in this pane's data units to the chart's pixels."""
        return (
            _scale_linearly(x, self._x_domain, self.left, self.right),
            _scale_linearly(y, self._y_domain, self.bottom, self.top),
        )

    def contains(self, x: Expr, y: Expr) -> str:
        """Build an expression for whether (x, y) is inside both domains."""
        return f"inrange({x}, {self._x_domain}) && inrange({y}, {self._y_domain})"

    def add_origin_line(self, slope: Expr, **style: Any) -> None:
        """Add the longest line with `slope` that is centred on the origin and stays inside the pane."""
        x_domain, y_domain = self._x_domain, self._y_domain
        max_y = f"min({y_domain}[1], -{y_domain}[0])"
        max_x = f"min({x_domain}[1], -{x_domain}[0], {max_y} / (abs({slope}) + 1e-9))"
        start, end = (self.at(f"{sign}{max_x}", f"{sign}{max_x} * ({slope})") for sign in "-+")
        self.chart.rule(None, *start, *end, **with_defaults(style, width=2.5))

    def _draw_axes(self) -> None:
        chart = self.chart
        text_style: Style = {"color": "muted", "size": SMALL_FONT_SIZE, "opacity": self.opacity}
        line_style: Style = {"width": 1, "opacity": self.opacity}
        x_ticks, y_ticks = _build_tick_rows(self.x), _build_tick_rows(self.y)
        tick_x, tick_y = self.at("$at", "$at")
        x_labels_y = Px(f"{self.bottom} + 11")
        if y_ticks:
            chart.rule(y_ticks, self.left, tick_y, self.right, tick_y, color="grid", **line_style)
            chart.text("{$label}", Px(f"{self.left} - 5"), tick_y, y_ticks, align="right", **text_style)
        if x_ticks:
            chart.text("{$label}", tick_x, x_labels_y, x_ticks, align="center", **text_style)
        chart.rule(None, self.left, self.bottom, self.right, self.bottom, color="faint", **line_style)
        if self.x.title:
            title_y = Px(f"{x_labels_y} + {16 if x_ticks else 0}")
            chart.text(self.x.title, self.right, title_y, align="right", **text_style)
        if self.y.title:
            title_x = Px(f"{self.left} - {20 if y_ticks else 0}")
            chart.text(self.y.title, title_x, Px(f"{self.top} - 9"), **text_style)


def between(start: Position, end: Position, share: str) -> Position:
    """Interpolate linearly from `start` to `end` as the expression `share` goes from 0 to 1."""
    return Px(mix(start[0], end[0], share)), Px(mix(start[1], end[1], share))


def _scale_linearly(value: Expr, domain_signal: str, start: Px, end: Px) -> Px:
    """Map `value` from the domain in `domain_signal` to the pixel range from `start` to `end`."""
    return Px(f"({start} + ({end} - {start}) * (({value}) - {domain_signal}[0]) / span({domain_signal}))")


def _build_tick_rows(axis: Axis) -> list[dict[str, Any]]:
    """Build a row with `at` and `label` for each tick that `axis` lists."""
    if isinstance(axis.ticks, int):
        return []
    if isinstance(axis.ticks, dict):
        return [{"at": value, "label": label} for value, label in axis.ticks.items()]
    return [{"at": value, "label": f"{value:g}".replace("-", "−")} for value in axis.ticks]
