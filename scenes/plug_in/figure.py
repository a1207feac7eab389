"""The ridge fit's shrinkage error, and the bias that it causes.

Panels:
    curves: The true g and the mean fit ĝ along demand. Dragging their gap sets `penalty`. Reads `curves`.
    penalties: Prediction error against the penalty, with a handle that sets `penalty`. Reads `penalties`.
    estimates: The Monte Carlo estimates and their two error terms. Reads `methods` and `estimates`.

View parameters:
    zoom: From 0 to 1, flattens ĝ onto the axis and magnifies the gap six times, beside m.
    shown: The number of methods revealed.
"""

from dmlexplainer.charts import (
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    dot_plot,
    draw_break_even_line,
    extent,
)

Y_AXIS_TITLE = "{zoom < 0.5 ? 'Revenue due to demand' : 'The gap, laid flat'}"
curve_chart = Chart(
    "curves",
    "Demand's true effect on revenue and the shrunken fit. The gap between them is shaped like usual spend.",
    Axis("Demand", (-3.2, 3.2), ticks={-2.7: "low", 2.7: "high"}),
    Axis(
        Y_AXIS_TITLE,
        (-3.6, 3.2),
        ticks=[-2, 0, 2],
        hold=["zoom * 6 * " + limit for limit in extent("curves", "gap")],
    ),
    width=(430, 198),
    height=(250, 180),
    margin=((26, 12, 42, 28), (24, 6, 38, 22)),
)
fitted_y = "$g_hat * (1 - zoom)"
gap_edge_y = f"{fitted_y} + $gap * (1 + 5 * zoom)"
curve_chart.area("curves", "$demand", fitted_y, gap_edge_y, color="biased", opacity=0.45, clip=True)
curve_chart.line("curves", "$demand", "$g", opacity="1 - zoom", label="True curve", at=0.55, **TRUTH)
curve_chart.line(
    "curves",
    "$demand",
    fitted_y,
    color="model",
    opacity="1 - zoom",
    label="Ridge’s fit",
    at=0.45,
    side="below",
)
curve_chart.line("curves", "$demand", "$m", color="exposed", opacity="zoom", label="Usual spend", at=0.8)
# The gap is roughly proportional to the penalty, so dragging it scales the penalty by the same factor.
penalty_drag = {"penalty": "$penalty * pointer.y / (6 * $gap)"}
curve_chart.line(
    "curves",
    "$demand",
    gap_edge_y,
    color="biased",
    opacity="zoom",
    where="abs($demand + 1.6) < 0.9",
    drag=penalty_drag,
    clip=True,
)
curve_chart.callout("Gap, times 6", 1.6, 0.1, side="below", gap=18, color="biased", opacity="zoom")

penalty_chart = Chart(
    "penalties",
    "Prediction error against the penalty, with the best penalty and the chosen one marked.",
    Axis("Penalty", (0.1, 30), "~g", [0.1, 1, 10], log=True),
    Axis("Prediction error", (0, "4 * r.best_error"), ticks=[], hold=["1.3 * r.error"]),
    width=(250, 130),
    height=(250, 180),
    margin=((26, 12, 42, 14), (24, 8, 38, 6)),
)
penalty_chart.line("penalties", "$penalty", "$error", color="model", clip=True)
best_position = "r.best_penalty", "r.best_error"
penalty_chart.point(*best_position, 4, color="target", tip="Predicts best: penalty {t.best_penalty}")
penalty_chart.label(
    "Best: return {t.best_mean}", *best_position, side="below", color="target", size=SMALL_FONT_SIZE
)
penalty_chart.point("penalty", "r.error", color="biased", drag={"penalty": "pointer.x"})
current_label = "Ours: return {t.plug_in_mean}", "Return {t.plug_in_mean}"
penalty_chart.label(
    current_label, "penalty", "r.error", side="left", gap=16, color="biased", size=SMALL_FONT_SIZE
)

estimate_chart = dot_plot(3, "Estimated return", (0.3, 1.1), (260, 205), "shown")
draw_break_even_line(estimate_chart)

FIGURE = Figure(curve_chart, penalty_chart, estimate_chart, view={"zoom": 0, "shown": 1})
