"""Parts that the scenes' scatter plots share: axes, colours, legends and straight lines."""

from typing import Any

import altair as alt

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.expressions import HEADER_Y, RIGHT, Expr, Px, quantize_color, to_expression
from dmlexplainer.charts.marks import Data, Style, with_defaults
from dmlexplainer.charts.theme import SMALL_FONT_SIZE

_DEMAND_COLOR_COUNT = 7

DEMAND_COLOR = quantize_color("demand", "$demand", -3.15, 3.15, _DEMAND_COLOR_COUNT)
DEMAND_AXIS = Axis("Demand", (-3.2, 3.2), ticks={-2.8: "low", 0: "average", 2.8: "high"})
RECENCY_AXIS = Axis(
    "Time since last order", (-3.15, 3.15), ticks={-2.6: "fresh", 0: "average", 2.6: "lapsed"}
)
INTENT_AXIS = Axis("Intent to buy", (-3.15, 3.15), ticks={-2: "low", 2: "high"})
EXPOSURE_LEGEND = {"Exposed": "exposed", "Unexposed": "unexposed"}
"""The entries for `Chart.key`."""


def draw_demand_legend(chart: Chart, opacity: Expr = 1) -> None:
    """Draw the legend for `DEMAND_COLOR` in the top right corner."""
    swatches = [{"i": step} for step in range(1, _DEMAND_COLOR_COUNT + 1)]
    chart.dots(swatches, Px("width - 96 + 9 * $i"), HEADER_Y, 4, color="'demand-' + $i", opacity=opacity)
    style: Style = {"align": "right", "color": "muted", "size": SMALL_FONT_SIZE, "opacity": opacity}
    chart.text("Demand: low", Px("width - 96"), HEADER_Y, **style)
    chart.text("high", RIGHT, HEADER_Y, **style)


def sloped(
    chart: Chart, slope: Expr, through: tuple[Expr, Expr] = (0, 0), data: Data = None, **style: Any
) -> None:
    """Draw a straight line over the full width of the plot area.

    Args:
        chart: The chart to draw on.
        slope: The slope, in data units.
        through: A point (x, y) on the line.
        data: Rows, for one line each.
        **style: The line's style. `tilts` names a setting that dragging the line sets to the new slope.
    """
    pivot_x, pivot_y = through
    start, end = ((x, f"{pivot_y} + ({slope}) * ({x} - ({pivot_x}))") for x in ("x_domain[0]", "x_domain[1]"))
    if slope_setting := style.pop("tilts", None):
        dragged_slope = f"(pointer.y - ({pivot_y})) / (pointer.x - ({pivot_x}))"
        style = with_defaults(style, drag={slope_setting: dragged_slope}, grip=0.9)
    chart.rule(data, *start, *end, **with_defaults(style, width=2.5, clip=True))


def draw_regression_line(chart: Chart, table: str, x: str, y: str, **style: Any) -> None:
    """Draw the least-squares line of the expression `y` on `x`. Vega refits it in every animation frame."""

    def fit_coefficients(layer: alt.Chart) -> alt.Chart:
        points = layer.transform_calculate(u=to_expression(x), v=to_expression(y))
        return points.transform_regression("u", "v", params=True)

    sloped(chart, "$coef[1]", (0, "$coef[0]"), table, transform=fit_coefficients, **style)
