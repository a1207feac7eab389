"""Seven estimators over many datasets, and on the first dataset alone.

Panels:
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.
    intervals: The first dataset's intervals, with the reported method highlighted. Reads `intervals`.
    guide, decision: The fragments of those names.

View parameters:
    shown: The number of methods revealed in `estimates`.
"""

from dmlexplainer.charts import (
    OUTER_LEFT,
    RIGHT,
    Figure,
    Words,
    dot_plot,
    draw_break_even_line,
    interval_plot,
)

estimate_chart = dot_plot(7, "Estimated return", (0.1, 1.6), (460, 345), "shown")
interval_chart = interval_plot(7, "Estimated return, with 95% interval", (0.1, 1.6), (460, 345))
for chart in (estimate_chart, interval_chart):
    draw_break_even_line(chart)
interval_chart.rect(None, OUTER_LEFT, 6, RIGHT, 7, color="target", opacity=0.1)

FIGURE = Figure(
    [estimate_chart, interval_chart], [Words("guide", (2, 2)), Words("decision", (2, 2))], view={"shown": 3}
)
