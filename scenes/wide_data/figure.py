"""The lasso's variable selection among 140 controls, and each method's estimates.

Panels:
    columns: Each control's weight in the model of revenue. Reads `columns`.
    estimates: The Monte Carlo estimates. Reads `methods`, `estimates` and `highlight`.
    chosen: The selected method's intervals, sorted by estimate. Reads `chosen` and `highlight`.

View parameters:
    first, shown: The range of rows that `estimates` displays.
    alike: From 0 to 1, replaces the lasso's weights by the equal weights of nearest neighbours.
"""

from dmlexplainer.charts import (
    OUTER_LEFT,
    RIGHT,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    dot_plot,
    either,
    extent,
    mix,
)

coefficient_chart = Chart(
    "columns",
    "140 columns side by side, with how much the lasso for revenue uses each. Demand stands out.",
    Axis(None, (-1, 140)),
    Axis(None, (0, 1.45)),
    height=(140, 105),
    margin=((24, 2, 26, 2), (22, 2, 22, 2)),
)
coefficient_chart.add_heading(
    "{alike > 0.5 ? 'Neighbours weigh all 140 columns alike' : 'The lasso for revenue keeps "
    "' + t.kept + ' of 140 columns'}"
)
bar_height = mix("sqrt($revenue)", 0.35, "alike")
bar_style = {"width": (3.2, 1.6)}
bar_color = either("$is_demand", "model", either("alike > 0.5", "biased", "muted"))
coefficient_chart.rule("columns", "$place", 0, "$place", 0.05, color="faint", **bar_style)
coefficient_chart.rule(
    "columns",
    "$place",
    0,
    "$place",
    bar_height,
    color=bar_color,
    tip="Column {$place + 1}: weight {format($revenue, '.2f')}",
    **bar_style,
)
coefficient_chart.label(
    "Demand",
    "$place",
    f"0.85 * {bar_height} + 0.25 * alike",
    "columns",
    "right",
    color="model",
    where="$is_demand",
)
coefficient_chart.label(
    "Each stick is a column. Only demand matters",
    70,
    0,
    side="below",
    color="muted",
    weight=400,
    size=SMALL_FONT_SIZE,
)

estimate_chart = dot_plot(7, "Estimated return", (0, 1.2), (365, 280), "shown", runs=100, first="first")
estimate_chart.rect(
    "highlight",
    OUTER_LEFT,
    "$row",
    RIGHT,
    "$row + 1",
    opacity=0.05,
    where="first - 0.2 < $row && $row + 0.8 < shown",
)

interval_chart = Chart(
    "chosen",
    "The chosen method's 100 intervals, sorted by their estimates, against the truth.",
    Axis("100 datasets, sorted by estimate", (-1, 100), ticks=[]),
    Axis("{data('highlight')[0].label}: 95% intervals", (0.3, 1), hold=extent("chosen", "low", "high")),
    height=(365, 280),
)
coverage_color = either("$covers", "target", "biased")
tooltip = "Estimate {format($estimate, '.2f')}\n95% interval {format($low, '.2f')} to {format($high, '.2f')}"
interval_chart.rule(
    "chosen", "$run", "$low", "$run", "$high", color=coverage_color, width=(2.5, 1.5), opacity=0.6
)
interval_chart.dots("chosen", "$run", "$estimate", (2.3, 1.4), color=coverage_color, opacity=1, tip=tooltip)
interval_chart.across("r.truth", label="Truth {t.truth}", side="below", **TRUTH)
interval_chart.note("{round(100 * r.coverage)} hold the truth", "top left", color="target")
interval_chart.note("{round(100 - 100 * r.coverage)} miss it", "top left", color="biased")

FIGURE = Figure(
    coefficient_chart, [estimate_chart, interval_chart], view={"shown": 2, "first": 0, "alike": 0}
)
