"""Earnings in the job-training study, and each estimate against the experimental benchmark.

Panels:
    years: Each group's mean earnings by year, with the trainees' estimated counterfactual. Reads `years`.
    before: A mirrored histogram of 1975 earnings. Reads `before`.
    intervals: The estimates, over the benchmark's interval. Reads `intervals` and `chosen`.
    people, question, verdict: The fragments of those names.

View parameters:
    shown: The number of estimates revealed. It also reveals the counterfactual for the ATT (from 2), the
        region without overlap (at 4), and the counterfactual for the placebo (at 5).
"""

from typing import Any

from dmlexplainer.charts import (
    OUTER_LEFT,
    RIGHT,
    SMALL_FONT_SIZE,
    TOP,
    Axis,
    Chart,
    Figure,
    Words,
    extent,
    interval_plot,
)

UPPER_HEIGHT = (215, 125)
COMPARISON_LABEL = "{comparison == 'survey' ? 'Survey' : 'Controls'}"
earnings_chart = Chart(
    "years",
    "Average earnings of the trainees and of those compared with them, in 1974, 1975 and 1978.",
    Axis("", (1973.8, 1978.3), ticks={1974: "1974", 1975: "’75", 1978: "1978"}),
    Axis("Average earnings", (0, 18_000), "$~s", [0, 5000, 10_000, 15_000]),
    width=(380, 184),
    height=UPPER_HEIGHT,
    margin=((26, 20, 22, 40), (22, 4, 20, 34)),
)
earnings_chart.band(1975.6, 1977.4, color="card")
earnings_chart.text(("Training", ""), 1976.5, 900, align="center", color="muted", size=SMALL_FONT_SIZE)
for group, label, color, label_position in (
    ("others", COMPARISON_LABEL, "unexposed", 0.6),
    ("trainees", "Trainees", "exposed", 0.95),
):
    earnings_chart.line("years", "$year", f"${group}", color=color, label=label, at=label_position)
    earnings_chart.point("$year", f"${group}", 4, "years", color=color)
# The counterfactual is the trainees' mean earnings, less the estimated effect.
for year_index, effect, opacity in (
    (2, "r.att", "clamp(shown - 1, 0, 1) - clamp(shown - 4, 0, 1)"),
    (1, "r.placebo", "clamp(shown - 4, 0, 1)"),
):
    x = f"data('years')[{year_index}].year"
    y = f"data('years')[{year_index}].trainees - {effect}"
    earnings_chart.point(x, y, 4, color="paper", stroke="model", width=2, opacity=opacity)
    earnings_chart.label(
        "Look-alikes",
        x,
        y,
        side=("above", "below")[year_index - 1],
        color="model",
        size=SMALL_FONT_SIZE,
        opacity=opacity,
    )

histogram_chart = Chart(
    "before",
    "The spread of earnings in 1975: the trainees above the line, and those compared with them below it.",
    Axis("", (0, 27_500), "$~s", [0, 10_000, 20_000]),
    Axis(None, (-0.45, 0.78), hold=[f"-{extent('before', 'others')[1]}"]),
    width=(300, 144),
    height=UPPER_HEIGHT,
    margin=((26, 2, 22, 10), (22, 2, 20, 8)),
)
no_overlap_style: dict[str, Any] = {
    "opacity": "clamp(shown - 3, 0, 1) - clamp(shown - 4, 0, 1)",
    "where": "comparison == 'survey'",
}
histogram_chart.band(10_000, 27_500, color="biased", fillOpacity=0.12, **no_overlap_style)
histogram_chart.note(
    ("Hardly a trainee:\nthe model guesses", "Model\nguesses"), color="biased", halo=False, **no_overlap_style
)
histogram_chart.add_heading("Earnings in 1975", color="muted", weight=400, size=SMALL_FONT_SIZE)
for group, sign, color in (("trainees", "", "exposed"), ("others", "-", "unexposed")):
    tooltip = f"From {{format($start, '$,')}}: {{format(${group}, '.0%')}} of the {group}"
    histogram_chart.rect(
        "before", "$start + 100", 0, "$start + 2400", f"{sign}${group}", color=color, tip=tooltip
    )
histogram_chart.label("Trainees", 2500, 0.5, side="right", color="exposed")
histogram_chart.label(COMPARISON_LABEL, 15_000, -0.25, side="on", color="unexposed")

interval_chart = interval_plot(
    5,
    "Effect on a year’s earnings",
    (-10_000, 5500),
    (235, 200),
    "shown",
    truth_label="Trial {t.truth}",
    format="$~s",
    placebo=4,
)
interval_chart.rect(None, "r.truth_low", TOP, "r.truth_high", 4, color="truth", opacity=0.08)
interval_chart.rect(
    "chosen", OUTER_LEFT, "$row", RIGHT, "$row + 1", color="model", opacity="0.08 * clamp(shown - 3, 0, 1)"
)

FIGURE = Figure(
    earnings_chart,
    histogram_chart,
    interval_chart,
    [Words(name, (2, 3)) for name in ("people", "question", "verdict")],
    view={"shown": 1},
)
