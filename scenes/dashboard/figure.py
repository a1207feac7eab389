"""The purchase rates behind a dashboard's lift, and the targeting that biases them.

Panels:
    bars: The purchase rates of the unexposed and the exposed. Reads readouts only.
    who: Customers by recency and intent. Reads `customers`.

View parameters:
    guess: The reader's prediction of the fraction of the exposed customers' sales that ads caused.
    picks: From 0 to 1, colours the customers by exposure.
    split: From 0 to 1, divides the exposed bar into baseline and incremental sales.
"""

from dmlexplainer.charts import (
    EXPOSURE_LEGEND,
    INTENT_AXIS,
    RECENCY_AXIS,
    SMALL_FONT_SIZE,
    Axis,
    Chart,
    Figure,
    Guess,
    draw_guess_marker,
    either,
)

rate_chart = Chart(
    "bars",
    "Purchase rates of unexposed and exposed customers, as bars.",
    Axis("Share who bought", (0, 0.44), "%", hold=["r.exposed_rate + 0.08"]),
    Axis(None, (2.45, 0)),
    height=(230, 190),
    margin=((2, 14, 42, 4), (2, 14, 38, 4)),
)
rate_chart.define_signals(baseline_rate="r.exposed_rate - r.truth / 100")
for row, (group, label) in enumerate((("unexposed", "Saw no ads"), ("exposed", "Saw the ads"))):
    rate = f"r.{group}_rate"
    rate_text = f"{{t.{group}_rate}}"
    rate_chart.text(label, 0, row + 0.2, weight=600, color=group)
    rate_chart.rect(
        None,
        0,
        row + 0.42,
        rate,
        row + 0.92,
        color=group,
        opacity=(0.7, 1)[row],
        tip=f"{label}: {rate_text} bought",
    )
    rate_chart.label(rate_text, rate, row + 0.67, side="right", color=group)

# The exposed bar, divided at the counterfactual rate.
rate_chart.rect(None, 0, 1.42, "baseline_rate * split", 1.92, color="grid", opacity="split > 0 ? 1 : 0")
rate_chart.rect(None, "baseline_rate", 1.42, "r.exposed_rate", 1.92, color="target", opacity="split")
baseline_label = "Would have bought anyway: {t.anyway}", "Anyway: {t.anyway}"
rate_chart.text(baseline_label, 0.006, 1.67, weight=600, size=SMALL_FONT_SIZE, opacity="split")
rate_chart.bracket(
    "Caused: {t.truth}", "baseline_rate", "r.exposed_rate", 1.3, color="target", opacity="split"
)
rate_chart.note("Reported lift {t.reported_lift}", color="biased", size=(18, 14))
rate_chart.note("True lift {t.true_lift}", color="target", size=(18, 14), opacity="split")
draw_guess_marker(rate_chart, "r.exposed_rate * (1 - guess)")

customer_chart = Chart(
    "who",
    "Customers by recency and intent, and which of them saw the ads.",
    RECENCY_AXIS,
    INTENT_AXIS,
    height=(270, 190),
)
dot_color = either("picks > 0.5", either("$exposed", "exposed", "unexposed"), "faint")
customer_chart.dots(
    "customers", "$recency", "$intent", color=dot_color, opacity="$exposed ? 0.9 : 0.9 - 0.5 * picks"
)
customer_chart.key(EXPOSURE_LEGEND, opacity="picks")

GUESS = Guess(
    "Your guess: share of those sales caused by ads",
    {0.05: "5%", 0.2: "20%", 0.45: "45%", 0.67: "66%"},
    answer="r.truth / 100 / r.exposed_rate",
    because="Of the {exposed_rate} who bought, {anyway} would have anyway.",
)
FIGURE = Figure(rate_chart, customer_chart, view={"guess": GUESS, "picks": 0, "split": 0})
