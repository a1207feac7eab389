"""Potential outcomes as split discs: a customer's outcome with ads on the left, and without on the right."""

from typing import Any

from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.expressions import Expr, either
from dmlexplainer.charts.marks import Data, Style

_LEFT_HALF_PATH = "'M0,-1A1,1 0 0 0 0,1Z'"
_RIGHT_HALF_PATH = "'M0,-1A1,1 0 0 1 0,1Z'"


def draw_outcome_discs(
    chart: Chart,
    data: Data,
    x: Expr,
    y: Expr,
    radius: Expr,
    half_opacities: tuple[Expr, Expr] = (1, 1),
    imputed_outcome: Expr = 0,
    **style: Any,
) -> None:
    """Draw a disc per row. A half is filled if the customer buys under that treatment.

    Args:
        chart: The chart to draw on.
        data: Rows with the binary columns `with_ads` and `without_ads`.
        x: The centre's x.
        y: The centre's y.
        radius: The radius in pixels.
        half_opacities: The opacities of the left and the right half. An unobserved outcome has 0.
        imputed_outcome: A predicted probability of buying without ads, drawn as that share of the right
            half's area.
        **style: The style of the dashed outline, which carries the tooltip.
    """
    chart.dots(data, x, y, radius, stroke="faint", fillOpacity=0, width=1, dash=[2, 2], opacity=0.9, **style)
    halves = ("with_ads", _LEFT_HALF_PATH, "exposed"), ("without_ads", _RIGHT_HALF_PATH, "unexposed")
    for (column, path, color), opacity in zip(halves, half_opacities, strict=True):
        half_style: Style = {"color": either(f"${column}", color, "paper"), "stroke": color, "tip": None}
        chart.dots(data, x, y, radius, shape=path, width=(1.25, 1), opacity=opacity, **half_style)
    if imputed_outcome:
        imputed_radius = f"{radius} * sqrt({imputed_outcome})"
        chart.dots(data, x, y, imputed_radius, shape=_RIGHT_HALF_PATH, color="model", opacity=1, tip=None)
