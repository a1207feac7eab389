"""From one campaign's confidence interval to the sampling distribution of the estimator.

Panels:
    campaigns: One campaign's customers and interval, then all 50 intervals, and then a dot histogram of their
        estimates. Reads `customers` and `campaigns`.

View parameters, each from 0 to 1:
    many: Fades the customers out, and adds the other campaigns' intervals one by one.
    piled: Shrinks each interval to its estimate, and moves that into the histogram.
"""

from dmlexplainer.charts import (
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Px,
    draw_arrows,
    either,
    extent,
    mix,
    pinned,
    to_pixels,
)

campaign_chart = Chart(
    "campaigns",
    "One campaign's customers give an estimate and its interval. Fifty campaigns give fifty intervals, "
    "which shrink to dots and fall into a pile around the truth.",
    Axis("Estimated effect (pp)", (-2, 16), ticks=7, hold=extent("campaigns", "low", "high")),
    Axis(None, (51, -1)),
    height=(490, 365),
    margin=((24, 10, 42, 10), (22, 8, 38, 8)),
)
campaign_chart.define_signals(max_level=extent("campaigns", "level")[1])
campaign_chart.define_signals(
    radius="min(0.34 * width / span(x_domain), (height - 90) / (2.06 * max_level + 3))"
)
campaign_chart.define_signals(first_opacity="1 - min(1, 3 * many)", first_row=mix(42, 0, "min(1, 2 * many)"))
coverage_color = either("$covers", "target", "biased")
campaign_chart.rule(None, "r.truth", mix(33, -1, "min(1, 2 * many)"), "r.truth", 51, **TRUTH)
campaign_chart.label("Truth {t.truth}", "r.truth", mix(33, -1, "min(1, 2 * many)"), side="above", gap=4)

# The first campaign's customers, in a grid of 40 columns.
customer_position = Px("width * ($place % 40 + 0.5) / 40"), "2.5 + 2 * floor($place / 40)"
group_color = either("$exposed", "exposed", "unexposed")
campaign_chart.dots(
    "customers",
    *customer_position,
    (5.2, 2.8),
    color=either("$bought", group_color, "paper"),
    stroke=group_color,
    width=1,
    opacity="first_opacity",
)
campaign_chart.key(
    {"Saw ads": "exposed", "Did not": "unexposed", "Filled: bought": "muted"}, opacity="first_opacity"
)
campaign_chart.add_heading("One dataset", opacity="first_opacity")
arrow_x = Px("width / 2")
draw_arrows(
    campaign_chart,
    None,
    arrow_x,
    Px(to_pixels("y", 23)),
    arrow_x,
    Px(to_pixels("y", 28.5)),
    color="muted",
    opacity="first_opacity",
)
campaign_chart.label(
    "the method", arrow_x, 25.5, side="right", color="muted", weight=400, opacity="first_opacity"
)

# Every campaign's interval, which becomes a dot in the histogram. Run 0 is the reader's own campaign.
run_opacity = "$run ? clamp(100 * many - 50 - $run + 1, 0, 1) : 1"
interval_y = "$run ? $run : first_row"
shrink_progress = "min(1, 2.5 * piled)"
stack_progress = "pow(clamp(1.67 * piled - 0.67, 0, 1), 2)"
x = mix("$estimate", "$column", stack_progress)
y = Px(mix(to_pixels("y", interval_y), "height - radius * (2.06 * $level + 1.1)", stack_progress))
interval_low, interval_high = (
    mix("$low", "$estimate", shrink_progress),
    mix("$high", "$estimate", shrink_progress),
)
campaign_chart.rule(
    "campaigns",
    interval_low,
    interval_y,
    interval_high,
    interval_y,
    color=coverage_color,
    width="$run ? 1.5 : 3",
    opacity=f"({run_opacity}) * (1 - {shrink_progress})",
)
tooltip = (
    "Campaign {$run + 1}: {format($estimate, '.1f')} pp\n95% interval {format($low, '.1f')} "
    "to {format($high, '.1f')}"
)
dot_radius = mix("$run ? (narrow ? 2.2 : 3) : 4 + 3 * first_opacity", "radius", stack_progress)
campaign_chart.dots(
    "campaigns",
    x,
    y,
    dot_radius,
    color=coverage_color,
    stroke=either("$run", "paper", "ink"),
    width="$run ? 0 : 2",
    opacity=run_opacity,
    tip=tooltip,
    key="run",
)

# The labels of the first campaign's interval.
campaign_chart.label(
    "Estimate {t.estimate}", "r.estimate", 39.5, side="right", gap=10, color="target", opacity="first_opacity"
)
campaign_chart.label(
    "95% interval", "r.estimate_high", 42, side="right", color="target", weight=400, opacity="first_opacity"
)
for limit in ("low", "high"):
    campaign_chart.label(
        f"{{t.estimate_{limit}}}",
        f"r.estimate_{limit}",
        42,
        side="below",
        color="muted",
        weight=400,
        opacity="first_opacity",
    )
campaign_chart.label(
    "Yours", "r.estimate_high", 0, side="right", opacity=f"(1 - first_opacity) * (1 - {shrink_progress})"
)

# A bracket over two standard deviations either side of the mean.
histogram_top = "height - radius * (2.06 * max_level + 1.1) - radius - 12"
campaign_chart.bracket(
    "Noise",
    "r.dr_mean - 2 * r.dr_sd",
    "r.dr_mean + 2 * r.dr_sd",
    Px(histogram_top),
    color="muted",
    opacity=stack_progress,
)

# The pinned campaign's interval is repeated above the histogram.
is_pinned = f"$run == {pinned('run', 0)}"
pinned_y = Px(f"{histogram_top} - 38")
campaign_chart.rule(
    "campaigns",
    "$low",
    pinned_y,
    "$high",
    pinned_y,
    color=coverage_color,
    width=3,
    opacity=stack_progress,
    where=is_pinned,
)
campaign_chart.rule(
    "campaigns", "$estimate", pinned_y, x, y, color="ink", width=1, opacity=stack_progress, where=is_pinned
)
campaign_chart.dots(
    "campaigns", "$estimate", pinned_y, 5, color=coverage_color, opacity=stack_progress, where=is_pinned
)
campaign_chart.label(
    "{$run ? 'Campaign ' + ($run + 1) : 'Yours'}",
    "$high",
    pinned_y,
    "campaigns",
    "right",
    opacity=stack_progress,
    where=is_pinned,
)

# The summary of bias and coverage.
campaign_chart.label(
    "Centred: little bias",
    "r.dr_mean - 2 * r.dr_sd",
    Px(f"{histogram_top} + 30"),
    side="left",
    gap=-30,
    color="muted",
    opacity=stack_progress,
    where="abs(r.dr_mean - r.truth) < 0.8",
)
campaign_chart.key(
    {"{r.runs - r.covered} {r.runs - r.covered == 1 ? 'misses' : 'miss'}": "biased"}, opacity="many"
)
campaign_chart.add_heading("{t.covered} hold the truth", color="target", size=SMALL_FONT_SIZE, opacity="many")

FIGURE = Figure(campaign_chart, view={"many": 0, "piled": 0})
