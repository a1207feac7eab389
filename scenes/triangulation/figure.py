"""The sampling distributions of four sources of evidence, with a comment on each.

Panels:
    estimates: The Monte Carlo estimates. The placebo's row is judged against 0. Reads `methods` and
        `estimates`.
    dr, placebo, corrected, reading: The fragments of those names.

View parameters:
    shown: The number of methods revealed.
"""

from dmlexplainer.charts import Figure, Words, dot_plot

estimate_chart = dot_plot(
    4, "Estimated effect (pp)", (-5, 20), (430, 300), "shown", unit="campaign", placebo=1
)

FIGURE = Figure(
    estimate_chart,
    [Words(name, (2, 3)) for name in ("dr", "placebo", "corrected", "reading")],
    view={"shown": 1},
)
