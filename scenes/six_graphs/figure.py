"""Six Markov-equivalent causal graphs, and the effect of spend that each implies for the same data.

Panels:
    graphs: One clickable card per graph, with its implied effect.
    weeks: The regression that the selected graph calls for. Reads `weeks`, whose `spend_left` and
        `revenue_left` are the residuals on demand, and the readouts `adjusted` and `unadjusted`, the slopes
        with and without demand as a control.

View parameters:
    graph: The selected graph, from 1 to 6. Graph 1 adjusts for demand, 2 and 3 do not, and in 4 to 6 revenue
        causes spend, so the axes swap.
"""

from dataclasses import replace

from dmlexplainer.charts import (
    SMALL_FONT_SIZE,
    Arrow,
    Axis,
    Chart,
    Figure,
    Node,
    build_complete_graphs,
    draw_demand_legend,
    draw_graph,
    draw_regression_line,
    either,
    mix,
    quantize_color,
)
from dmlexplainer.scene import Choice

graph_chart = Chart(
    "graphs",
    "Six graphs, each joining demand, spend and revenue with arrows in a different order.",
    Axis(None, (0, 2)),
    Axis(None, (3, 0)),
    width=(340, 328),
    height=(440, 222),
    margin=((1, 12, 1, 1), (1, 1, 1, 1)),
)
NODE_LAYOUT = {"X": ("Demand", 0.5, 0.3), "D": ("Spend", 0.215, 0.78), "Y": ("Revenue", 0.76, 0.78)}
EFFECT_TEMPLATE = "{{{graph} < 1.5 ? t.adjusted : {graph} < 3.5 ? t.unadjusted : '0'}}"
cards = [{"i": index + 1, "x": index % 2, "y": index // 2, "set": f"graph={index + 1}"} for index in range(6)]
is_selected = "round(graph) == $i"
card_box = "$x + 0.015", "$y + 0.025", "$x + 0.985", "$y + 0.975"
header_y = "$y + 0.13", "$y + 0.19"
card_color = either(is_selected, "paper", "card")
border_color = either(is_selected, "target", "card")
graph_chart.rect(cards, *card_box, color=card_color, stroke=border_color, width=2, corner=6, cursor="pointer")
graph_chart.text("{$i}", "$x + 0.07", header_y, cards, color="muted", size=SMALL_FONT_SIZE)
effect_color = either(is_selected, "target", "muted")
graph_chart.text(
    EFFECT_TEMPLATE.format(graph="$i"),
    "$x + 0.94",
    header_y,
    cards,
    align="right",
    weight=600,
    size=(16, 14),
    color=effect_color,
)

nodes: dict[str, Node] = {}
arrows: list[Arrow] = []
for graph_number, (graph_nodes, graph_arrows) in enumerate(build_complete_graphs(NODE_LAYOUT, 2), 1):
    color = either(f"round(graph) == {graph_number}", "ink", "muted")
    nodes |= {
        name: replace(node, color=color, on_click=f"graph={graph_number}")
        for name, node in graph_nodes.items()
    }
    arrows += [replace(arrow, color=color) for arrow in graph_arrows]
draw_graph(graph_chart, nodes, arrows, padding=4.5)

AXIS_TITLE_TEMPLATE = (
    "{{graph < 1.5 ? '{variable}, net of demand' : graph < 3.5 ? '{variable}' : '{swapped}'}}"
)
scatter_chart = Chart(
    "weeks",
    "The same 500 weeks, as the chosen graph says: net of demand, as they are, or with the axes swapped.",
    Axis(AXIS_TITLE_TEMPLATE.format(variable="Spend", swapped="Revenue"), ("-x_limit", "x_limit"), ticks=4),
    Axis(
        AXIS_TITLE_TEMPLATE.format(variable="Revenue", swapped="Spend"),
        ("-1.1 * y_limit", "1.3 * y_limit"),
        ticks=4,
    ),
    width=(340, 328),
    height=(440, 200),
    margin=((26, 4, 42, 28), (24, 4, 38, 26)),
)
scatter_chart.define_signals(unadjusted="clamp(graph - 1, 0, 1)", swap="clamp(graph - 3, 0, 1)")
# The axes widen to hold the raw variables, which vary more than the residuals, and then the swapped ones.
scatter_chart.define_signals(
    x_limit="2.8 + 2.7 * unadjusted + 2.5 * swap", y_limit="3.8 + 4.2 * unadjusted - 2.5 * swap"
)
spend = mix("$spend_left", "$spend", "unadjusted")
revenue = mix("$revenue_left", "$revenue", "unadjusted")
x, y = mix(spend, "$revenue", "swap"), mix(revenue, "$spend", "swap")
scatter_chart.dots("weeks", x, y, color=quantize_color("demand", "$demand", -2.2, 2.2))
draw_regression_line(scatter_chart, "weeks", spend, revenue, color="ink", opacity="1 - swap")
draw_demand_legend(scatter_chart)
scatter_chart.note(
    "Effect of spend: " + EFFECT_TEMPLATE.format(graph="graph"), "top left", size=(18, 14), color="target"
)
INTERPRETATIONS = [
    "Demand drives both: control for it",
    "Demand carries the effect: do not control for it",
    "Demand is a result: do not control for it",
]
scatter_chart.note(
    f"{{{INTERPRETATIONS}[round(graph) - 1] || 'Revenue drives spend'}}",
    "top left",
    size=SMALL_FONT_SIZE,
    weight=400,
)
scatter_chart.note(
    "Fits the data as well as the other five", "bottom right", color="muted", size=SMALL_FONT_SIZE, weight=400
)

FIGURE = Figure(
    graph_chart,
    scatter_chart,
    view={"graph": Choice("Graph", 1, {graph_number: str(graph_number) for graph_number in range(1, 7)})},
)
