"""The identified set of the effect under each of four assumptions.

Panels:
    ladder: One bar per assumption, which shrinks from the previous bounds to its own. Reads `rungs`.

View parameters:
    rung: The number of assumptions revealed, from 1 to 4.
"""

from dmlexplainer.charts import LEFT, RIGHT, SMALL_FONT_SIZE, TRUTH, Axis, Chart, Figure, either, mix

bounds_chart = Chart(
    "ladder",
    "Four bars, each the range of effects that an assumption allows, from 100 points wide to one value.",
    Axis("Effect on the exposed (percentage points)", (-72, 42), ticks=[-60, -40, -20, 0, 20, 40]),
    Axis(None, (4, 0)),
    height=(470, 340),
    margin=((24, 4, 42, 4), (22, 2, 38, 2)),
)
ASSUMPTIONS = [
    ("1. Assume nothing", "Nothing to test"),
    ("2. Ads never hurt", "Untestable"),
    ("3. Targeting favours buyers", "Refutable only with 2"),
    ("4. Nothing is hidden", "Untestable"),
]
assumption_rows = [
    {"row": row, "label": label, "tag": testability} for row, (label, testability) in enumerate(ASSUMPTIONS)
]
row_progress = "clamp(rung - $row, 0, 1)"
bar_top, bar_bottom = "$row + 0.6", "$row + 0.86"
low, high = mix("$was_low", "$low", row_progress), mix("$was_high", "$high", row_progress)
bounds_text = (
    "{$row == 3 ? t.estimate : format($low, '.1~f') + ($row == 2 ? ' to about ' : ' to ') + "
    "format($high, '.1f')}"
)

# The row separators, the worst-case bounds as a background, and each row's own bounds.
bounds_chart.rule(assumption_rows, LEFT, "$row", RIGHT, "$row", color="grid", width=1)
bounds_chart.upright(0, color="faint", width=1)
bounds_chart.rect("rungs", "r.lowest", bar_top, "r.highest", bar_bottom, color="card", corner=3)
bounds_chart.rect(
    "rungs",
    low,
    bar_top,
    high,
    bar_bottom,
    color="model",
    corner=3,
    opacity=f"min(0.9, 4 * {row_progress})",
    tip=bounds_text,
)

# The third upper bound is an estimate, so a paler bar extends it to its confidence limit.
limit_opacity = "clamp(rung - 2, 0, 1)"
upper_limit = "max(r.estimate_high, 0)"
bounds_chart.rect(
    None,
    "r.ceiling",
    2.6,
    upper_limit,
    2.86,
    color="model",
    opacity=f"0.3 * {limit_opacity}",
    tip="Up to {t.estimate_high}",
)
bounds_chart.label(
    ("95% limit {t.estimate_high}", "95% limit"),
    upper_limit,
    2.73,
    side="right",
    color="model",
    weight=400,
    size=SMALL_FONT_SIZE,
    opacity=limit_opacity,
)

# The truth, and the text of each row.
bounds_chart.upright("r.truth", "Truth {t.truth}", **TRUTH)
label_color = either(f"{row_progress} > 0.5", "ink", "muted")
bounds_chart.text(
    "{$label}", LEFT, "$row + 0.2", assumption_rows, weight=600, size=(17, 14), color=label_color
)
bounds_chart.text("{$tag}", LEFT, "$row + 0.42", assumption_rows, color="muted", size=(14, SMALL_FONT_SIZE))
bounds_color = either("$row == 3", "target", "model")
bounds_chart.label(
    bounds_text,
    RIGHT,
    "$row + 0.42",
    "rungs",
    "left",
    0,
    size=(16, SMALL_FONT_SIZE),
    color=bounds_color,
    opacity=row_progress,
)

# The fourth assumption identifies a single value, which is drawn with its interval.
estimate_opacity = "clamp(rung - 3, 0, 1)"
bounds_chart.rule(
    None, "r.estimate_low", 3.73, "r.estimate_high", 3.73, color="target", width=3, opacity=estimate_opacity
)
bounds_chart.point("r.estimate", 3.73, (6, 4), color="target", opacity=estimate_opacity)

FIGURE = Figure(bounds_chart, view={"rung": 1})
