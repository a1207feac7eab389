"""The conditional average treatment effect along intent.

Panels:
    effect: The truth, the unadjusted gap by segment, and the DR-learner. Reads `curves` and `segments`.

View parameters, each from 0 to 1:
    one: Reveals the first campaign's estimate.
    many: Reveals the mean over campaigns, and the band between the 10th and 90th percentiles.
"""

from dmlexplainer.charts import TRUTH, Axis, Chart, Figure, extent

EFFECT_EXTENT = [*extent("curves", "low", "high", "one"), *extent("segments", "gap")]
effect_chart = Chart(
    "effect",
    "The effect of ads along intent: the truth, the dashboard's segments, and the DR-learner's curve.",
    Axis("Intent to buy", (-2.1, 2.1), ticks={-2: "low", 0: "average", 2: "high"}),
    Axis("Effect of the ads (pp)", (-8, 32), hold=EFFECT_EXTENT),
    height=(480, 340),
)
effect_chart.across(0, color="faint", width=1)
effect_chart.area("curves", "$intent", "$low", "$high", color="target", opacity="0.18 * many")
effect_chart.line(
    "segments", "$intent", "$gap", color="biased", width=1, dash=[1, 3], label="Dashboard’s segments", at=0.3
)
effect_chart.dots("segments", "$intent", "$gap", (5.5, 4.5), color="biased", opacity=1)
effect_chart.line(
    "curves",
    "$intent",
    "$mean",
    color="target",
    width=3,
    opacity="many",
    label="Average, and 80% band",
    at=0.62,
)
effect_chart.line(
    "curves", "$intent", "$one", color="model", opacity="one", label="Your campaign", at=0.9, side="below"
)
effect_chart.line("curves", "$intent", "$truth", label="Truth", **TRUTH)

FIGURE = Figure(effect_chart, view={"one": 0, "many": 0})
