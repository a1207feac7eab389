"""The unadjusted regression of revenue on spend, and the decomposition of its slope.

Panels:
    weeks: Revenue against spend, with the fitted line and a true line that sets `theta`. Reads `weeks`.
    return: The slope and its interval on a number line, against break-even. Reads readouts only.

View parameters:
    guess: The reader's prediction of the true return.
    known: From 0 to 1, reveals the truth.
    coloured: From 0 to 1, colours the weeks by demand.
    split: From 0 to 1, divides the slope into effect, confounding and noise.
"""

from dmlexplainer.charts import (
    DEMAND_COLOR,
    LEFT,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Guess,
    draw_demand_legend,
    draw_guess_marker,
    either,
    extent,
    sloped,
)

scatter_chart = Chart(
    "weeks",
    "Revenue against spend for 500 weeks, with the fitted line and, once it is known, the true one.",
    Axis("Spend", (-4.5, 4.5)),
    Axis("Revenue", (-7.5, 7.5), hold=extent("weeks", "revenue")),
    height=(375, 245),
)
scatter_chart.dots("weeks", "$spend", "$revenue", color=either("coloured > 0.5", DEMAND_COLOR, "faint"))
draw_demand_legend(scatter_chart, "coloured")
centroid = ("r.mean_spend", "r.mean_revenue")
ESTIMATE_COLOR = either(
    "known < 0.5", "model", either("r.slope_low <= theta && theta <= r.slope_high", "target", "biased")
)
sloped(scatter_chart, "r.slope", centroid, color=ESTIMATE_COLOR, label="Fitted {t.slope}")
sloped(
    scatter_chart, "theta", centroid, opacity="known", label="Truth {t.truth}", at=0, tilts="theta", **TRUTH
)

slope_chart = Chart(
    "return",
    "The fitted slope and its interval against break-even, split into the true return and demand's part.",
    Axis("Return per dollar", (-0.25, 1.75), hold=["theta - 0.1", "r.slope_low", "r.slope_high + 0.1"]),
    Axis(None, (0, 1)),
    height=(135, 125),
    margin=((22, 12, 42, 40), (20, 8, 38, 34)),
)
slope_chart.band(LEFT, 1, color="card")
slope_chart.upright(1, color="faint", width=1)
for label, side in (("Loses money", "left"), ("Pays", "right")):
    slope_chart.label(label, 1, 1.15, side=side, color="muted", weight=400, size=SMALL_FONT_SIZE)
slope_chart.upright("theta", opacity="known", **TRUTH)

# The slope's three terms, end to end.
slope_chart.rect(None, 0, 0.5, "theta * split", 0.62, color="truth")
slope_chart.rect(None, "theta", 0.5, "theta + r.confounding_term * split", 0.62, color="biased")
slope_chart.label("Ads {t.truth}", "theta / 2", 0.62, opacity="split")
slope_chart.label(
    "Demand {t.confounding_term}", "theta + r.confounding_term / 2", 0.62, color="biased", opacity="split"
)
slope_chart.label("Fitted {t.slope}", "r.slope", 0.62, color=ESTIMATE_COLOR, opacity="1 - split")
slope_chart.label("Noise {t.noise}", "r.slope", 0.62, color="muted", weight=400, opacity="split")

# The estimate and its interval.
slope_chart.rule(
    None, "r.slope_low", 0.56, "r.slope_high", 0.56, color=ESTIMATE_COLOR, width=3, strokeCap="round"
)
slope_chart.point(
    "r.slope",
    0.56,
    color=ESTIMATE_COLOR,
    tip="Fitted {t.slope}\n95% interval {t.slope_low} to {t.slope_high}",
)
draw_guess_marker(slope_chart)

GUESS_OPTIONS = {0: "0", 0.5: "0.5", 1: "1.0", 1.4: "1.4"}
GUESS = Guess("Your guess: the true return is", GUESS_OPTIONS, "theta", "It is {truth}.", hides="theta")
FIGURE = Figure(scatter_chart, slope_chart, view={"guess": GUESS, "known": 0, "coloured": 0, "split": 0})
