"""Marginal and average returns on a concave response curve.

Panels:
    curve: Revenue against spend, with the estimated tangent and a handle that sets `level`. Reads `weeks` and
        `curve`.
    returns: The true marginal and average returns by level of spend, with the estimate. Reads `returns`.

View parameters, each from 0 to 1:
    chord: Reveals the average return, as the chord from the origin.
    stop: Reveals the level beyond which the marginal return is below break-even.
"""

from dmlexplainer.charts import SMALL_FONT_SIZE, TRUTH, Axis, Chart, Figure, either, extent, sloped

SPEND_DOMAIN = (0, 10)
CENTROID = ("r.mean_spend", "r.mean_revenue")
ESTIMATE_COLOR = either("r.estimate_low <= r.truth && r.truth <= r.estimate_high", "target", "biased")

response_chart = Chart(
    "curve",
    "Revenue from ads rises ever more slowly with spend. The weeks cover one short stretch, whose slope is "
    "the next dollar's return. A line from the origin gives the average dollar's.",
    Axis("", SPEND_DOMAIN),
    Axis("Revenue from ads, with demand taken out", (0, 13.5), hold=extent("weeks", "revenue")),
    height=(295, 205),
    margin=((26, 12, 22, 34), (24, 8, 20, 28)),
)
response_chart.band("r.mean_spend - 1.2", "r.mean_spend + 1.2", color="card")
response_chart.dots("weeks", "$spend", "$revenue", (2.4, 1.7), color="faint", opacity=0.7)
response_chart.line("curve", "$spend", "$revenue", label="The true curve", at=0.95, side="below", **TRUTH)

# The estimated slope, drawn solid over the range in which spend varies.
sloped(response_chart, "r.estimate", CENTROID, color=ESTIMATE_COLOR, width=1, dash=[2, 3])
tangent_start = "r.mean_spend - 1.2", "r.mean_revenue - 1.2 * r.estimate"
tangent_end = "r.mean_spend + 1.2", "r.mean_revenue + 1.2 * r.estimate"
response_chart.rule(None, *tangent_start, *tangent_end, color=ESTIMATE_COLOR, width=4.5)
response_chart.label(
    "Estimated: {t.estimate}", *tangent_end, side="above", gap=12, color=ESTIMATE_COLOR, size=(16, 14)
)
response_chart.rule(
    None,
    0,
    0,
    *CENTROID,
    color="model",
    width=2.5,
    opacity="chord",
    label="Average dollar: {t.average}",
    at=0.5,
    side="below",
)
response_chart.point("level", "r.mean_revenue", 6, drag={"level": "pointer.x"})
response_chart.label(
    "Where spend has varied",
    "r.mean_spend",
    0,
    gap=4,
    color="muted",
    weight=400,
    size=SMALL_FONT_SIZE,
    halo=False,
)

return_chart = Chart(
    "returns",
    "The returns on the next dollar and on the average dollar at each level of spend, against break-even.",
    Axis("Level of spend", SPEND_DOMAIN),
    Axis("Return per dollar", (0, 2.7), ticks=[0, 1, 2], hold=["r.estimate_low", "r.estimate_high"]),
    height=(215, 175),
    margin=((26, 12, 42, 34), (24, 8, 38, 28)),
)
return_chart.rect(None, "r.best_level", 0, 10, 1, color="biased", opacity="0.1 * stop")
return_chart.across(1, color="muted", width=1, label="Break-even", at=0)
return_chart.line("returns", "$level", "$next", label="Next dollar, truly", at=0.85, **TRUTH)
return_chart.line(
    "returns", "$level", "$average", color="model", opacity="chord", label="Average dollar", at=0.55
)
return_chart.point("level", "r.average", 4, color="model", opacity="chord")
return_chart.rule(
    None,
    "level",
    "r.estimate_low",
    "level",
    "r.estimate_high",
    color=ESTIMATE_COLOR,
    width=3,
    strokeCap="round",
)
return_chart.point(
    "level",
    "r.estimate",
    5,
    color=ESTIMATE_COLOR,
    tip="Estimate {t.estimate}\n95% interval {t.estimate_low} to {t.estimate_high}",
)
return_chart.point("r.best_level", 1, 4, color="biased", opacity="stop")
return_chart.callout(
    "Stop at {t.best_level}", "r.best_level", 1, side="below", gap=20, color="biased", opacity="stop"
)

FIGURE = Figure(response_chart, return_chart, view={"chord": 0, "stop": 0})
