"""Matched pairs, the covariate balance that they achieve, and matching as a form of weighting.

Panels:
    pairs: Exposed customers joined to their matches, by recency and intent. Reads `pairs`.
    reuse: How often the unexposed are used as matches, against their propensity odds. Reads `reuse`.
    balance: Standardised mean differences before and after matching. Reads `balance`.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters:
    joined: From 0 to 1, extends a segment from each exposed customer to its match.
    squared: From 0 to 1, reveals the balance of recency squared.
"""

from dmlexplainer.charts import (
    EXPOSURE_LEGEND,
    RECENCY_AXIS,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    create_balance_plot,
    dot_plot,
    either,
    extent,
    mix,
    sloped,
)

pair_chart = Chart(
    "pairs",
    "Some exposed customers joined to their matched partners, by recency and intent.",
    RECENCY_AXIS,
    Axis("Intent to buy", (-2, 2.4), ticks={-1.5: "low", 1.5: "high"}, hold=extent("pairs", "its_intent")),
    height=(310, 220),
)
extreme_recency_bands = [{"x": -3.15, "to": -1.3}, {"x": 1.3, "to": 3.15}]
pair_chart.band("$x", "$to", extreme_recency_bands, color="biased", opacity="0.07 * joined")
segment_end = mix("$recency", "$its_recency", "joined"), mix("$intent", "$its_intent", "joined")
pair_chart.rule(
    "pairs",
    "$recency",
    "$intent",
    *segment_end,
    color=either("$unlike", "biased", "faint"),
    width="$unlike ? 1.75 : 1",
)
pair_chart.point("$its_recency", "$its_intent", (4, 3), "pairs", color="paper", stroke="unexposed", width=2)
pair_chart.dots("pairs", "$recency", "$intent", (4.5, 3.5), color="exposed", opacity=1)
pair_chart.key(EXPOSURE_LEGEND)

reuse_chart = Chart(
    "reuse",
    "How often unexposed customers are used as partners, against their odds of exposure.",
    Axis("Odds of being shown ads", (0, 2), hold=extent("reuse", "odds")),
    Axis("Average uses as a partner", (0, 2), hold=extent("reuse", "uses")),
    height=(310, 220),
)
sloped(reuse_chart, 1, label="Uses equal odds", at=0.7, **TRUTH)
reuse_chart.point("$odds", "$uses", (5, 3.5), "reuse", color="unexposed")
reuse_chart.note(
    "Each dot: 4% of the unexposed", "bottom right", color="unexposed", weight=400, size=SMALL_FONT_SIZE
)

balance_chart = create_balance_plot(
    "Gap between the groups, in standard deviations", 3, (190, 150), (76, 66), "$row < 2 ? 1 : squared"
)
estimate_chart = dot_plot(2, "Estimated effect (pp)", (0, 26), (190, 150), unit="campaign")
FIGURE = Figure([pair_chart, reuse_chart], [balance_chart, estimate_chart], view={"joined": 0, "squared": 0})
