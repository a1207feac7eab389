"""The design, the result and the power of a randomised holdout.

Panels:
    design: Six Markov-equivalent graphs, above the untargeted, exposed and held-out customers. Reads
        `customers`.
    planner: Power against the holdout share, with a handle that sets `share`. Reads `curve`.
    intervals: The observational and the experimental estimate. Reads `intervals`.
    plan: The fragment of that name.

View parameters:
    tossed: From 0 to 1, randomises: five graphs fade, and the holdout's discs move aside.
    compared: From 0 to 1, imputes the holdout's rate to the exposed, and reveals the experimental estimate.
"""

from dataclasses import replace

from dmlexplainer.charts import (
    NO_MARGIN,
    SMALL_FONT_SIZE,
    Arrow,
    Axis,
    Chart,
    Figure,
    Node,
    Px,
    Words,
    build_complete_graphs,
    draw_arrows,
    draw_graph,
    draw_outcome_discs,
    draw_reference_line,
    either,
    interval_plot,
    mix,
    to_pixels,
)

PANEL_HEIGHT = (385, 272)
design_chart = Chart(
    "design",
    "A coin leaves one of six causal graphs. Below, the customers whom the platform skips, "
    "those it shows ads, "
    "and those held out, whose purchases give the rate without ads.",
    Axis(None, (0, 3)),
    Axis(None, (4.9, 0)),
    height=PANEL_HEIGHT,
    margin=NO_MARGIN,
)

# The six graphs, on cards. Randomisation leaves the first, with the coin as the only cause of exposure.
NODE_LAYOUT = {"X": ("Signals", 0.66, 0.24), "D": ("Ads", 0.19, 0.76), "Y": ("Buys", 0.79, 0.76)}
cards = [{"i": index, "x": index % 3, "y": index // 3} for index in range(6)]
card_border = either("!$i && tossed > 0.5", "target", "card")
design_chart.rect(
    cards,
    "$x + 0.015",
    "$y + 0.03",
    "$x + 0.985",
    "$y + 0.97",
    color="card",
    stroke=card_border,
    width=2,
    corner=6,
    opacity="$i ? 1 - 0.6 * tossed : 1",
)
nodes = {"coin": Node("Coin", 0.19, 0.24, "target", 1, "tossed")}
arrows = [Arrow("coin", "D0", "target", "tossed", 2)]
for index, (graph_nodes, graph_arrows) in enumerate(build_complete_graphs(NODE_LAYOUT, 3)):
    graph_opacity = "1 - tossed" if index else 1
    nodes |= {name: replace(node, opacity=graph_opacity) for name, node in graph_nodes.items()}
    edge_opacities = {("X0", "D0"): "1 - tossed"}
    arrows += [
        replace(arrow, opacity=edge_opacities.get((arrow.source, arrow.target), graph_opacity))
        for arrow in graph_arrows
    ]
draw_graph(design_chart, nodes, arrows, padding=3.5)
design_chart.text(
    "Ruled out", "$x + 0.5", "$y + 0.5", cards[1:], align="center", color="muted", opacity="2 * tossed - 1"
)
design_chart.text(
    "Six causal graphs, all of which fit",
    3,
    2.13,
    align="right",
    color="muted",
    size=SMALL_FONT_SIZE,
    opacity="1 - 3 * tossed",
    where="!narrow",
)


def get_column_x(index: str) -> str:
    """Return the x position of the disc grid's column at `index`, an expression. The grid has 22 columns."""
    return f"({index} + 0.5) * 3 / 22"


def get_row_y(index: str) -> str:
    """Return the y position of the disc grid's row at `index`, an expression."""
    return f"2.68 + 0.335 * ({index})"


# The customers, as discs in three groups.
targeted_position = get_column_x("6 + $place % 10"), get_row_y("floor($place / 10)")
holdout_position = get_column_x("17 + floor($turn / 6)"), get_row_y("$turn % 6")
untargeted_position = get_column_x("$place % 5"), get_row_y("floor($place / 5)")
x, y = (
    f"$picked ? {mix(targeted, held_out, '$held * tossed')} : {untargeted}"
    for targeted, held_out, untargeted in zip(
        targeted_position, holdout_position, untargeted_position, strict=True
    )
)
exposure = "($picked ? 1 - $held * tossed : 0)"
tooltip = (
    "{!$picked ? 'Skipped by the platform' : $held && tossed > 0.5 ? 'Picked, and held out' "
    ": 'Picked, and shown ads'}"
)
design_chart.define_signals(radius=(12.2, 6.6))
draw_outcome_discs(
    design_chart,
    "customers",
    x,
    y,
    "radius",
    (exposure, f"1 - {exposure}"),
    "$picked * !$held * compared * r.held_rate",
    tip=tooltip,
)
for group_label, column_index, rate_readout, color, opacity in (
    ("Skipped", 0, "skipped_rate", "muted", "1"),
    ("Picked, shown ads", 6, "shown_rate", "exposed", "1"),
    (("Picked, held out", "Held out"), 17, "held_rate", "unexposed", "tossed"),
):
    design_chart.text(
        group_label,
        column_index * 3 / 22,
        2.32,
        weight=600,
        color=color,
        size=(15, SMALL_FONT_SIZE),
        opacity=opacity,
    )
    rate_text = f"{{t.{rate_readout}}} bought", f"{{t.{rate_readout}}} buy"
    design_chart.text(
        rate_text,
        column_index * 3 / 22,
        4.72,
        weight=600,
        color=color,
        size=(15, SMALL_FONT_SIZE),
        opacity=opacity,
    )

# An arrow from the holdout to the exposed, whose rate without ads it estimates.
arrow_start = Px(to_pixels("x", 2.29)), Px(to_pixels("y", 2.32))
arrow_end = Px(to_pixels("x", 2.12)), Px(to_pixels("y", 2.32))
draw_arrows(design_chart, None, *arrow_start, *arrow_end, color="model", opacity="compared")
design_chart.text(
    ("Rate without ads", ""),
    2.07,
    2.32,
    align="right",
    color="model",
    weight=600,
    size=15,
    opacity="compared",
)

power_chart = Chart(
    "planner",
    "Power against the share held out, with the 80% line and the chosen share marked.",
    Axis("Share held out", (0, 0.5), "%"),
    Axis("Power: chance of a significant result", (0, 1.08), "%", [0, 0.2, 0.4, 0.6, 0.8, 1]),
    height=PANEL_HEIGHT,
    margin=((26, 16, 42, 44), (24, 14, 38, 40)),
)
power_chart.rect(None, 0, 0.8, 0.5, 1, color="target", opacity=0.12)
power_chart.line("curve", "$share", "$power", color="model", width=2.5)
power_chart.rule(None, "share", 0, "share", "r.power", color="ink", width=1)
power_chart.point("share", "r.power", 7, width=2, drag={"share": "pointer.x"})
power_chart.label("{t.power}", "share", "r.power", gap=16)
power_chart.label("Enough: 80% or more", 0.01, 0.9, side="right", color="target", halo=False)

interval_chart = interval_plot(
    2, "Estimated effect (pp)", ("-18 * base", "108 * base"), (125, 120), "1 + compared"
)
draw_reference_line(interval_chart, 0)

FIGURE = Figure(
    [design_chart, power_chart], [interval_chart, Words("plan", (2, 3))], view={"tossed": 0, "compared": 0}
)
