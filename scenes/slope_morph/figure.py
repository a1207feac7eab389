"""Partialling out as an animation, which follows one week through both subtractions.

Panels:
    revenue_model: Revenue against demand, with its prediction. It shares the y axis of `weeks`.
    weeks: Revenue against spend, with the fitted line and a true line that sets `theta`.
    spend_model: Demand against spend, with spend's prediction. It shares the x axis of `weeks`.
    ledger: The highlighted week's two subtractions, as numbers. These four panels read `weeks`.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters, each from 0 to 1:
    coloured: Colours the weeks by demand, and reveals both predictions.
    less_revenue, less_spend: Subtracts the prediction from that variable.
    zoom: Fits the axes to the residuals, and reveals the slope's interval.
"""

from typing import Any

from dmlexplainer.charts import (
    DEMAND_COLOR,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Px,
    dot_plot,
    draw_break_even_line,
    draw_regression_line,
    either,
    extent,
    mix,
    pinned,
    sloped,
)

SIDE_WIDTH = (262, 124)
MAIN_WIDTH = (418, 204)
UPPER_HEIGHT = (300, 215)
LOWER_HEIGHT = (200, 165)
IS_HIGHLIGHTED = f"$week == {pinned('week', 'r.week - 1')}"
DOT_COLOR = either("coloured > 0.5", DEMAND_COLOR, "faint")


def create_variable_axis(name: str, limit: float, zoomed_limit: float, has_title: bool) -> Axis:
    """Create the axis of the variable `name`, which spans ±`limit`, or ±`zoomed_limit` when zoomed."""
    title = f"{{less_{name} > 0.5 ? '{name.title()} residual' : '{name.title()}'}}"
    domain = mix(-limit, -zoomed_limit, "zoom"), mix(limit, zoomed_limit, "zoom")
    data_extent = [
        mix(raw_limit, residual_limit, "zoom")
        for raw_limit, residual_limit in zip(
            extent("weeks", name), extent("weeks", f"{name}_left"), strict=True
        )
    ]
    return Axis(title if has_title else None, domain, ticks=4, hold=data_extent)


def interpolate_residual(name: str) -> str:
    """Return the variable `name`, interpolated from its observed value to its residual."""
    return mix(f"${name}", f"${name}_left", f"less_{name}")


def interpolate_prediction(name: str) -> str:
    """Return the prediction of the variable `name`, which falls to zero as it is subtracted."""
    return f"(${name} - ${name}_left) * (1 - less_{name})"


def draw_weeks(chart: Chart, x: str, y: str, residual_segments: dict[str, tuple[str, str, str, str]]) -> None:
    """Draw every week at (x, y), and the highlighted week's residuals.

    `residual_segments` maps "spend" or "revenue" to the (x, y, x2, y2) of that residual.
    """
    value_tooltip = f"Spend: {{format({x}, '.2f')}}\nRevenue: {{format({y}, '.2f')}}"
    tooltip = (
        value_tooltip if chart.name == "weeks" else "Week {$week + 1}"
    )  # a long one would hide the residual
    chart.dots("weeks", x, y, (2.5, 1.7), color=DOT_COLOR, opacity=0.6, key="week", tip=tooltip)
    for name, segment in residual_segments.items():
        opacity = "coloured" if chart.name != "weeks" else f"less_{name}"
        chart.rule("weeks", *segment, color="paper", width=(7, 6), opacity=opacity, where=IS_HIGHLIGHTED)
        chart.rule("weeks", *segment, color="guess", width=(4, 3), opacity=opacity, where=IS_HIGHLIGHTED)
    chart.point(x, y, (6.5, 5), "weeks", color="guess", where=IS_HIGHLIGHTED, tip=None)


x, y = interpolate_residual("spend"), interpolate_residual("revenue")
# The dashed lines that connect the highlighted week across panels.
CONNECTOR_STYLE = {"color": "guess", "width": 1, "dash": [2, 3], "where": IS_HIGHLIGHTED}
demand_axis_options: dict[str, Any] = {"domain": (-3.25, 3.25), "ticks": {-2.6: "low", 2.6: "high"}}
revenue_chart = Chart(
    "revenue_model",
    "Revenue against demand, with its fitted curve. One week's residual is a vertical stick.",
    Axis("Demand", **demand_axis_options),
    create_variable_axis("revenue", 7.1, 3.9, has_title=True),
    width=SIDE_WIDTH,
    height=UPPER_HEIGHT,
    margin=((26, 8, 40, 28), (24, 4, 38, 22)),
)
revenue_chart.line(
    "weeks",
    "$demand",
    interpolate_prediction("revenue"),
    color="model",
    width=3,
    opacity="coloured",
    tip=None,
)
revenue_chart.rule("weeks", "$demand", y, Px("width + 8"), y, **CONNECTOR_STYLE)
draw_weeks(
    revenue_chart, "$demand", y, {"revenue": ("$demand", interpolate_prediction("revenue"), "$demand", y)}
)
revenue_chart.note("Prediction", "bottom right", color="model", opacity="coloured")

regression_chart = Chart(
    "weeks",
    "Revenue against spend, with its fitted line. The followed week's two sticks become its two coordinates.",
    create_variable_axis("spend", 4.5, 2.9, has_title=True),
    create_variable_axis("revenue", 7.1, 3.9, has_title=False),
    width=MAIN_WIDTH,
    height=UPPER_HEIGHT,
    margin=((26, 8, 40, 8), (24, 4, 38, 4)),
)
regression_chart.across(0, color="grid", width=1)
regression_chart.upright(0, color="grid", width=1)
regression_chart.rule("weeks", Px(-8), y, x, y, **CONNECTOR_STYLE)
regression_chart.rule("weeks", x, y, x, Px("height + 40"), **CONNECTOR_STYLE)

# The slope's 95% interval, as a wedge through the origin.
wedge_points = [{"x": -2.8}, {"x": 0.0}, {"x": 2.8}]
regression_chart.area(
    wedge_points,
    "$x",
    "$x * r.final_slope_low",
    "$x * r.final_slope_high",
    color="target",
    opacity="0.25 * zoom",
    clip=True,
)
regression_chart.key(
    {"Spent more than predicted, earned more →": "muted"},
    weight=400,
    opacity="zoom",
    where="!narrow && r.final_slope > 0",
)
regression_chart.note(
    "95%: {t.final_slope_low} to {t.final_slope_high}", "bottom right", color="target", opacity="zoom"
)
draw_weeks(regression_chart, x, y, {"revenue": (x, "0", x, y), "spend": ("0", "0", x, "0")})

# The fitted line. Its label is hidden during a subtraction, when no readout matches it.
slope_label = "Slope {less_spend > 0.5 ? t.final_slope : less_revenue > 0.5 ? t.half_slope : t.raw_slope}"
slope_label_opacity = "pow(2 * less_spend - 1, 4) * pow(2 * less_revenue - 1, 4)"
line_color = either("less_spend > 0.5", "target", "biased")
draw_regression_line(
    regression_chart,
    "weeks",
    x,
    y,
    color=line_color,
    width=3,
    label=slope_label,
    label_opacity=slope_label_opacity,
)
sloped(regression_chart, "theta", label="Truth {t.truth}", at=0, tilts="theta", grip=0.97, **TRUTH)
regression_chart.label("Week {$week + 1}", x, y, "weeks", gap=9, color="guess", where=IS_HIGHLIGHTED)

spend_chart = Chart(
    "spend_model",
    "Spend against demand, turned on its side, with its fitted curve. The week's residual is a level stick.",
    create_variable_axis("spend", 4.5, 2.9, has_title=False),
    Axis(None, demand_axis_options["domain"]),
    width=MAIN_WIDTH,
    height=LOWER_HEIGHT,
    margin=((4, 8, 4, 8), (4, 4, 4, 4)),
)
spend_chart.line(
    "weeks", interpolate_prediction("spend"), "$demand", color="model", width=3, opacity="coloured", tip=None
)
spend_chart.rule("weeks", x, Px(-4), x, "$demand", **CONNECTOR_STYLE)
draw_weeks(spend_chart, x, "$demand", {"spend": (interpolate_prediction("spend"), "$demand", x, "$demand")})
for label, corner in (("High demand", "top left"), ("Low", "bottom left")):
    spend_chart.note(label, corner, color="muted", weight=400, size=SMALL_FONT_SIZE)
spend_chart.note("Prediction", "bottom right", color="model", opacity="coloured")

subtraction_chart = Chart(
    "ledger",
    "The followed week's revenue and spend, each less its prediction.",
    Axis(None, (0, 1)),
    Axis(None, (7.6, 0)),
    width=SIDE_WIDTH,
    height=LOWER_HEIGHT,
    margin=((6, 44, 6, 28), (0, 10, 0, 1)),
)
subtraction_chart.text(
    "Week {$week + 1}", 0, 0.5, "weeks", color="guess", weight=600, size=(16, 14), where=IS_HIGHLIGHTED
)
for first_line_y, name in ((1.7, "revenue"), (5, "spend")):
    # Rounding to tenths before subtracting makes the three printed numbers add up.
    observed_tenths = f"round(10 * ${name})"
    residual_tenths = f"round(10 * ${name}_left)"
    lines = [
        (name.title(), observed_tenths, "ink", "1"),
        ("− prediction", f"({observed_tenths} - {residual_tenths})", "model", "coloured"),
        ("= residual", residual_tenths, "guess", f"less_{name}"),
    ]
    for row, (label, tenths, color, opacity) in enumerate(lines):
        style: dict[str, Any] = {
            "color": color,
            "opacity": opacity,
            "size": (15, SMALL_FONT_SIZE),
            "where": IS_HIGHLIGHTED,
        }
        subtraction_chart.text(label, 0, first_line_y + row, "weeks", **style)
        subtraction_chart.text(
            f"{{format({tenths} / 10, '.1f')}}",
            1,
            first_line_y + row,
            "weeks",
            align="right",
            weight=600,
            **style,
        )

estimate_chart = dot_plot(2, "Estimated return", (0.25, 1.1), LOWER_HEIGHT)
draw_break_even_line(estimate_chart)

VIEW = {"coloured": 0, "less_revenue": 0, "less_spend": 0, "zoom": 0}
FIGURE = Figure(
    revenue_chart, regression_chart, [(subtraction_chart, spend_chart), estimate_chart], view=VIEW
)
