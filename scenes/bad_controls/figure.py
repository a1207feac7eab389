"""The causal role of each candidate control, its predictive power, and its effect on the estimate.

Panels:
    graph: The causal graph. Clicking a control's node toggles its setting.
    ranking: Each control's AUC for purchases. Reads `ranking`.
    estimates: The Monte Carlo estimates for the selected controls, and for the confounders alone. Reads
        `methods` and `estimates`.

View parameters:
    guess: The reader's prediction of the mean estimate.
    shown: The number of methods revealed.
    roles: From 0 to 1, reveals the graph's edges and colours each control by its causal role.
"""

from dmlexplainer.charts import (
    SMALL_FONT_SIZE,
    Arrow,
    Axis,
    Chart,
    Figure,
    Guess,
    Node,
    dot_plot,
    draw_graph,
    draw_guess_note,
    draw_reference_line,
    either,
)

# Each control's label, its x and y in the graph, and the colour of its causal role.
CONTROL_NODES = {
    "inventory": ("Inventory", 0.13, 0.9, "model"),
    "intent": ("Intent", 0.44, 0.9, "target"),
    "recency": ("Recency", 0.76, 0.9, "target"),
    "visits": ("Visits", 0.5, 0.31, "biased"),
    "loyalty": ("Loyalty", 0.5, 0.07, "biased"),
    "junk": ("Junk", 0.1, 0.07, "muted"),
}
graph_chart = Chart(
    "graph",
    "Intent and recency cause ads and purchases; visits lie between them; loyalty follows both; "
    "inventory moves only ads.",
    height=(270, 170),
    width=(410, 328),
    margin=((4, 24, 4, 0), (0, 0, 0, 0)),
)
nodes = {
    "ads": Node("Ads", 0.13, 0.48, "exposed"),
    "buys": Node("Purchase", 0.86, 0.48),
    "hidden": Node("Hidden", 0.5, 0.635, "muted", opacity="confounded ? 1 : 0"),
    **{
        name: Node(label, x, y, either("roles > 0.5", color, "ink"), name, on_click=f"{name}=toggle")
        for name, (label, x, y, color) in CONTROL_NODES.items()
    },
}
arrows = [Arrow("ads", "buys", "ink", width=2)]
arrows += [Arrow("hidden", end, opacity="confounded ? 1 : 0") for end in ("ads", "buys")]
CONTROL_EDGES = [
    ("intent", "ads"),
    ("intent", "buys"),
    ("recency", "ads"),
    ("recency", "buys"),
    ("inventory", "ads"),
    ("ads", "visits"),
    ("visits", "buys"),
    ("ads", "loyalty"),
    ("buys", "loyalty"),
]
for source, target in CONTROL_EDGES:
    control = source if source in CONTROL_NODES else target
    *_, control_color = CONTROL_NODES[control]
    arrows.append(Arrow(source, target, either(control, control_color, "faint"), "roles"))
draw_graph(graph_chart, nodes, arrows, padding=7)

ranking_chart = Chart(
    "ranking",
    "The six columns ranked by how well each predicts a purchase.",
    Axis(None, (0.5, 0.9)),
    Axis(None, (6, 0)),
    height=(270, 110),
    width=(270, 328),
    margin=((30, 14, 4, 104), (20, 14, 0, 104)),
)
ranking_chart.add_heading("Predicts a purchase: 0.5 not at all, 1 fully", size=SMALL_FONT_SIZE)
role_color = (
    " : ".join(f"$name == '{name}' ? '{color}'" for name, (*_, color) in CONTROL_NODES.items()) + " : 'ink'"
)
bar_end = "max($auc, 0.505)"  # a control with no predictive power keeps a visible bar
bar_color = either("roles > 0.5", role_color, "faint")
ranking_chart.rect(
    "ranking",
    0.5,
    "$rank + 0.25",
    bar_end,
    "$rank + 0.75",
    color=bar_color,
    tip="{$label}: {format($auc, '.3f')}",
)
ranking_chart.add_row_labels("{$label}", "$rank + 0.5", "ranking")
ranking_chart.label(
    "{format($auc, '.2f')}",
    bar_end,
    "$rank + 0.5",
    "ranking",
    "right",
    5,
    color="muted",
    weight=400,
    size=SMALL_FONT_SIZE,
)

estimate_chart = dot_plot(
    2, "Estimated effect (pp)", (-16, 24), (230, 150), "shown", least=2, unit="campaign"
)
draw_reference_line(estimate_chart, 0)

GUESS = Guess(
    "Your guess: with these columns, the estimate is",
    {-10: "Negative", 0: "Zero", 3: "Too low", 7: "Right", 17: "Too high"},
    answer="abs(r.chosen_mean - r.truth) < 1 ? 7 : r.chosen_mean > r.truth ? 17 : abs(r.chosen_mean) < 1 ? 0 "
    ": r.chosen_mean < 0 ? -10 : 3",
    because="The estimates average {chosen_mean}, and the truth is {truth}.",
)
draw_guess_note(estimate_chart, GUESS)
FIGURE = Figure(graph_chart, ranking_chart, estimate_chart, view={"guess": GUESS, "shown": 0, "roles": 0})
