"""Difference in differences, from levels to changes to changes conditional on size.

Panels:
    weeks: Mean weekly sales of the treated regions and of their comparison group. Reads `weeks`.
    gaps: The event study: the weekly difference, without and with conditioning on size. Reads `weeks`.
    regions: Each region's change against its size, with a handle that sets `growth`. Reads `regions`.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters:
    changes: From 0 to 1, subtracts each group's pre-period mean.
    alike: From 0 to 1, replaces the untreated mean by the doubly robust counterfactual.
    shown: The number of methods revealed.
"""

from dmlexplainer.charts import (
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    dot_plot,
    either,
    extent,
    mix,
    sloped,
)

UPPER_HEIGHT = (275, 190)
SALES_EXTENT = [
    mix(level_limit, change_limit, "changes")
    for level_column, change_column in (("launched", "launched_since"), ("others", "others_since"))
    for level_limit, change_limit in zip(
        extent("weeks", level_column), extent("weeks", change_column), strict=True
    )
]
sales_chart = Chart(
    "weeks",
    "Average sales by week in the regions that launched and in the others, and then each "
    "less its own level before.",
    Axis("Week", (1, 16), ticks=[1, 8, 16]),
    Axis(
        "{changes > 0.5 ? 'Sales, less before' : 'Sales'}",
        (mix(7, -2.2, "changes"), mix(15, 3.4, "changes")),
        hold=SALES_EXTENT,
    ),
    width=(400, 188),
    height=UPPER_HEIGHT,
    margin=((26, 14, 42, 28), (24, 8, 38, 22)),
)
treated_y = mix("$launched", "$launched_since", "changes")
comparison_y = mix(mix("$others", "$others_since", "changes"), "$look_alikes", "alike")
sales_chart.band(8.5, 16, color="card")
sales_chart.label(
    "Launch", 8.5, "y_domain[0]", side="above", gap=3, color="muted", weight=400, size=SMALL_FONT_SIZE
)

# The gap between the groups: the estimated effect after the launch, and the pre-trend before it.
sales_chart.area(
    "weeks",
    "$week",
    comparison_y,
    treated_y,
    color=either("alike > 0.5", "target", "biased"),
    opacity=0.35,
    where="$week >= 8",
)
sales_chart.area("weeks", "$week", comparison_y, treated_y, color="biased", opacity=0.25, where="$week < 9")
sales_chart.line("weeks", "$week", treated_y, color="exposed", label="Launched", at=0.7)
sales_chart.line(
    "weeks",
    "$week",
    comparison_y,
    color="unexposed",
    label="{alike > 0.5 ? 'Look-alikes' : 'Others'}",
    at=0.85,
    side="below",
)

event_study_chart = Chart(
    "gaps",
    "The gap between the groups in each week. Plain changes drift apart before the launch. Given size, "
    "the gap stays at zero until it.",
    Axis("Week", (0.5, 16.5), ticks=[1, 8, 16]),
    Axis("Gap between the groups", (-1.2, 3), ticks=4, hold=extent("weeks", "plain_gap", "gap")),
    width=(400, 188),
    height=UPPER_HEIGHT,
    margin=((26, 14, 42, 28), (24, 8, 38, 22)),
)
event_study_chart.band(8.5, 16.5, color="card")
event_study_chart.label(
    "Launch", 8.5, "y_domain[0]", side="above", gap=3, color="muted", weight=400, size=SMALL_FONT_SIZE
)
event_study_chart.rule(None, 0.5, 0, 8.5, 0, **TRUTH)
event_study_chart.rule(None, 8.5, "r.truth", 16.5, "r.truth", **TRUTH)
event_study_chart.bracket(("Should be flat at 0", "Should be 0"), 1, 8, 1.1, color="muted", weight=400)
event_study_chart.note(
    ("Placebo on changes: {t.did_placebo}", "Placebo: {t.did_placebo}"), "top left", color="biased"
)
event_study_chart.note("Given size: {t.dr_placebo}", "top left", color="target")
for column, label, color, side in (
    ("plain_gap", "Changes", "biased", "above"),
    ("gap", "Given size", "target", "below"),
):
    event_study_chart.line(
        "weeks", "$week", f"${column}", color=color, width=1.5, label=label, at=0.8, side=side
    )
    event_study_chart.dots("weeks", "$week", f"${column}", (3.5, 2.5), color=color, opacity=1)

region_chart = Chart(
    "regions",
    "Each region's change in sales against its size. Large regions both launch more often and grow faster.",
    Axis("Size of the region", (-3.7, 3.7), ticks={-2.3: "small", 2.3: "large"}),
    Axis("Change in sales", (-4.5, 5.5), ticks=3, hold=extent("regions", "change")),
    width=(280, 140),
    height=UPPER_HEIGHT,
    margin=((26, 8, 42, 26), (24, 4, 38, 20)),
)
region_chart.dots(
    "regions",
    "$size",
    "$change",
    color=either("$launched", "exposed", "unexposed"),
    opacity="0.25 + 0.5 * changes",
)
sloped(
    region_chart,
    "r.per_size",
    (0, "r.usual_change"),
    color="model",
    opacity="0.3 + 0.7 * changes",
    label=("Without a launch", "No launch"),
    at=0.2,
    side="below",
)
# The halves are eight weeks apart, so a change rises by 8·growth for each unit of size.
region_chart.point(
    2, "r.usual_change + 16 * growth", 5, color="model", drag={"growth": "(pointer.y - r.usual_change) / 16"}
)

estimate_chart = dot_plot(
    3, "Estimated effect", (0.5, mix(5.5, 2.75, "alike")), (235, 190), "shown", first="alike"
)
FIGURE = Figure(
    [sales_chart, event_study_chart],
    region_chart,
    estimate_chart,
    view={"changes": 0, "alike": 0, "shown": 1},
)
