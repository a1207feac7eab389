"""Instrumental variables as a ratio of two slopes: the reduced form over the first stage.

Panels:
    graph: The causal graph, whose edge widths follow the settings.
    news: Residual revenue against residual spend, coloured by the hidden confounder. Reads `weeks`.
    spend, revenue: The first stage and the reduced form, with handles that set `strength` and `leak`. They
        read `weeks`.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters:
    lucky: From 0 to 1, adds the instrument to the graph.
    cleaned: From 0 to 1, residualises the instrument, spend and revenue on demand.
    first, shown: The range of rows that `estimates` displays. At first=2 the graph shows the leak too.
"""

from dmlexplainer.charts import (
    DEMAND_COLOR,
    NO_MARGIN,
    SMALL_FONT_SIZE,
    TRUTH,
    Arrow,
    Axis,
    Chart,
    Figure,
    Node,
    dot_plot,
    draw_graph,
    either,
    mix,
    sloped,
)

SCATTER_HEIGHT = (235, 112)
graph_chart = Chart(
    "graph",
    "Demand and a hidden cause move both spend and revenue. The auction's luck follows "
    "demand, and moves only spend.",
    width=(250, 328),
    height=(235, 88),
    margin=NO_MARGIN,
)
nodes = {
    "demand": Node("Demand", 0.3, 0.84, "model"),
    "hidden": Node("Hidden", 0.78, 0.84, "biased"),
    "luck": Node("Luck", 0.115, 0.2, "target", 1, "lucky"),
    "spend": Node("Spend", 0.45, 0.42),
    "revenue": Node("Revenue", 0.83, 0.2),
}
arrows = [
    *(Arrow("hidden", target, "biased", width=2) for target in ("spend", "revenue")),
    *(
        Arrow("demand", target, "model", "1 - 0.8 * max(cleaned, 1 - lucky)")
        for target in ("spend", "revenue")
    ),
    Arrow("demand", "luck", "model", "lucky * (1 - 0.8 * cleaned)"),
    Arrow("luck", "spend", "target", "lucky", "0.7 + 3 * strength"),
    Arrow("luck", "revenue", "biased", "lucky * max(leak != 0, first - 1)", "1.5 + 6 * abs(leak)"),
    Arrow("spend", "revenue", "ink", width=2),
]
draw_graph(graph_chart, nodes, arrows, padding=5)
graph_chart.text(
    "A leak",
    0.47,
    (0.13, 0.08),
    align="center",
    color="biased",
    weight=600,
    size=SMALL_FONT_SIZE,
    opacity="lucky * max(leak != 0, first - 1)",
)


def create_instrument_chart(name: str, slope_readout: str, true_slope: str, drag: dict[str, str]) -> Chart:
    """Create the scatter plot of one variable against the instrument.

    Args:
        name: The panel's name, and the variable's column in `weeks`.
        slope_readout: The readout of the fitted slope after residualising. With `raw_`, it is the one before.
        true_slope: An expression for the population slope, on which the drag handle lies.
        drag: The setting that the handle assigns, and the expression for its value.
    """
    chart = Chart(
        name,
        f"{name.title()} against the auction's luck, before and after demand is taken out of both.",
        Axis("Luck{cleaned > 0.5 ? ', less demand' : ''}", (-4.3, 4.3), ticks=[]),
        Axis(
            name.title() + "{cleaned > 0.5 ? ', less demand' : ''}",
            (mix(-7.5, -4.6, "cleaned"), mix(7.5, 4.6, "cleaned")),
            ticks=[],
        ),
        width=(215, 164),
        height=SCATTER_HEIGHT,
        margin=((22, 6, 22, 8), (18, 5, 20, 4)),
    )
    x = mix("$luck", "$luck_left", "cleaned")
    y = mix(f"${name}", f"${name}_left", "cleaned")
    chart.dots("weeks", x, y, (2.4, 1.6), color=DEMAND_COLOR)
    line_color = either("cleaned > 0.5", "target", "biased")
    sloped(chart, mix(f"r.raw_{slope_readout}", f"r.{slope_readout}", "cleaned"), color=line_color, width=3)
    chart.note(
        f"Slope {{cleaned > 0.5 ? t.{slope_readout} : t.raw_{slope_readout}}}", "top left", color=line_color
    )
    chart.point(2.6, f"2.6 * ({true_slope})", 5, color="target", opacity="cleaned", drag=drag)
    return chart


first_stage_chart = create_instrument_chart("spend", "push", "strength", {"strength": "pointer.y / 2.6"})
first_stage_chart.note(
    "First-stage F: {t.first_stage_f}", "bottom right", size=SMALL_FONT_SIZE, opacity="cleaned"
)
reduced_form_chart = create_instrument_chart(
    "revenue", "response", "r.truth * strength + leak", {"leak": "pointer.y / 2.6 - r.truth * strength"}
)
ratio_text = "Ratio of slopes: {cleaned > 0.5 ? t.estimate : t.raw_estimate}"
reduced_form_chart.note(ratio_text, "bottom right", size=SMALL_FONT_SIZE)

confounder_chart = Chart(
    "news",
    "The residuals of revenue and spend, still sorted by the hidden news, so their slope is too steep.",
    Axis("Spend, less demand", (-4.3, 4.3), ticks=[]),
    Axis("Revenue, less demand", (-4.5, 4.5), ticks=[]),
    width=(430, 328),
    height=SCATTER_HEIGHT,
    margin=((22, 6, 22, 8), (18, 5, 20, 4)),
)
confounder_chart.dots(
    "weeks", "$spend_left", "$revenue_left", (2.8, 1.8), color=either("$hidden > 0", "biased", "faint")
)
confounder_chart.key({"Good news": "biased", "Bad": "muted"})
sloped(confounder_chart, "r.twice", color="biased", width=3, label="Slope {t.twice}")
sloped(confounder_chart, "r.truth", label="Truth {t.truth}", at=0, **TRUTH)

estimate_chart = dot_plot(
    5, "Estimated return", (-0.2, 1.5), (275, 190), "shown", first="first", held=("mean", "mean")
)
FIGURE = Figure(
    graph_chart,
    [confounder_chart, (first_stage_chart, reduced_form_chart)],
    estimate_chart,
    view={"lucky": 0, "cleaned": 0, "shown": 1, "first": 0},
)
