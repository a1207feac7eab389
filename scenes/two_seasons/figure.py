"""Simpson's paradox, resolved by moving the two seasons' point clouds onto a common centre.

Panels:
    graph: The causal graph. Each subtraction fades one of the season's edges.
    days: Orders against spend, with a true line that sets `theta`. Reads `days` and `seasons`.

View parameters:
    guess: The reader's prediction of the effect's sign.
    fitted: From 0 to 1, reveals the pooled regression line.
    season: From 0 to 1, reveals the confounder and each season's mean.
    less_orders, less_spend: From 0 to 1, subtracts the season's mean from that variable.
"""

from dmlexplainer.charts import (
    NO_MARGIN,
    TOP,
    TRUTH,
    Arrow,
    Axis,
    Chart,
    Figure,
    Guess,
    Node,
    draw_graph,
    either,
    extent,
    mix,
    sloped,
)

graph_chart = Chart(
    "graph",
    "A triangle: the season causes both spend and orders, and spend causes orders.",
    height=(112, 92),
    margin=NO_MARGIN,
)
nodes = {
    "season": Node("Season", 0.5, 0.8, "model", opacity="season"),
    "spend": Node("Spend", 0.24, 0.2),
    "orders": Node("Orders", 0.76, 0.2),
}
arrows = [
    Arrow("season", "spend", "biased", "season * (gap > 0) * (1 - 0.85 * less_spend)", "1 + gap / 60"),
    Arrow("season", "orders", "biased", "season * (1 - 0.85 * less_orders)", 2.3),
]
arrows.append(Arrow("spend", "orders", either("less_spend > 0.5", "target", "ink"), width=2))
draw_graph(graph_chart, nodes, arrows)
graph_chart.text("{less_spend > 0.5 ? t.final_slope : '?'}", 0.5, 0.34, align="center", weight=600)

scatter_chart = Chart(
    "days",
    "Daily orders against ad spend, as two seasonal clouds that are then moved on top of each other.",
    Axis(
        "{less_spend > 0.5 ? 'Spend, less the usual for the season ($)' : 'Ad spend ($)'}",
        (mix(0, -18, "less_spend"), mix(120, 18, "less_spend")),
        ticks=6,
    ),
    Axis(
        "{less_orders > 0.5 ? 'Orders, less the usual for the season' : 'Orders'}",
        (mix(14, -4, "less_orders"), mix(23, 5, "less_orders")),
        hold=[mix(limit, 0, "less_orders") for limit in extent("days", "orders")],
    ),
    height=(380, 250),
)
x = "$spend - less_spend * $usual_spend"
y = "$orders - less_orders * $usual_orders"
scatter_chart.dots(
    "days", x, y, color=either("season > 0.5", either("$high", "demand-7", "demand-1"), "faint")
)

# Each season's mean.
season_x = "$spend * (1 - less_spend)"
season_y = "$orders * (1 - less_orders)"
season_opacity = "season * (1 - less_spend)"
scatter_chart.rule(
    "seasons",
    f"{season_x} - 16",
    season_y,
    f"{season_x} + 16",
    season_y,
    color="model",
    opacity=season_opacity,
    width=2,
)
mean_label = "Usual: {format($orders, '.1f')} orders"
scatter_chart.label(
    mean_label,
    season_x,
    f"{season_y} - 3.1",
    "seasons",
    "below",
    color="model",
    opacity=f"{season_opacity} * (1 - less_orders)",
)
scatter_chart.label(
    "{$high ? 'Busy' : 'Slow'} season", season_x, TOP, "seasons", "below", 3, opacity=season_opacity
)

# The fitted line at each stage, the true line, and the reader's guess.
centroid = ("r.mean_spend * (1 - less_spend)", "r.mean_orders * (1 - less_orders)")
sloped(
    scatter_chart,
    "r.raw_slope",
    centroid,
    color="biased",
    opacity="fitted - season",
    label="Slope {t.raw_slope}",
    at=0.5,
)
sloped(
    scatter_chart,
    "r.raw_slope",
    color="biased",
    width=1.5,
    opacity="less_spend",
    label="Raw {t.raw_slope}",
    at=0,
)
half_slope_opacity = "less_orders - less_spend"
sloped(
    scatter_chart,
    "r.half_slope",
    centroid,
    color="biased",
    opacity=half_slope_opacity,
    label="Slope {t.half_slope}",
    at=0.5,
)
sloped(
    scatter_chart,
    "r.final_slope",
    color="target",
    opacity="less_spend",
    width=3.5,
    label="Slope {t.final_slope}",
)
sloped(scatter_chart, "theta", opacity="less_spend", label="Truth {t.truth}", at=0, tilts="theta", **TRUTH)
sloped(
    scatter_chart,
    "guess",
    centroid,
    color="guess",
    width=1.5,
    where="isValid(guess)",
    opacity="1 - less_orders",
    label="your guess",
    at=0.65,
)

GUESS = Guess(
    "Your guess: more spend brings",
    {-0.1: "Fewer orders", 0: "No change", 0.1: "More orders"},
    answer="theta > 0 ? 0.1 : theta < 0 ? -0.1 : 0",
    because="A dollar changes orders by {truth}.",
    hides="theta",
)
FIGURE = Figure(
    graph_chart,
    scatter_chart,
    view={"guess": GUESS, "fitted": 0, "season": 0, "less_orders": 0, "less_spend": 0},
)
