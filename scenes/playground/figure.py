"""The sampling distributions of four estimators. There are no view parameters.

Panels:
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.
    dr: The doubly robust estimator's mean, standard deviation and coverage.
"""

from dmlexplainer.charts import Figure, Tiles, dot_plot

DOUBLY_ROBUST_TILES = {
    "dr_mean": ("DR’s average", "ink"),
    "dr_sd": ("its spread", "ink"),
    "dr_coverage": ("its coverage", "ink"),
}
estimate_chart = dot_plot(4, "Estimated effect (pp)", (-2, 26), (420, 280), unit="campaign")

FIGURE = Figure(estimate_chart, Tiles("dr", DOUBLY_ROBUST_TILES))
