"""The exposed customers' purchase probability, divided into baseline, selection bias and effect.

Panels:
    customers: One bar for all the exposed, with a handle that sets `delta`, above ten example customers.
        Reads `customers`.
    seen, unseen: The observed readouts, without and with the effect that `delta` implies.

View parameters:
    hidden: From 0 to 1, inserts the selection bias into each bar.
"""

from dmlexplainer.charts import SMALL_FONT_SIZE, Axis, Chart, Figure, Tiles, extent

bar_chart = Chart(
    "customers",
    "The chance of buying, for all the exposed and for ten of them, split into their look-alikes', "
    "a head start and the ads' effect.",
    Axis("Chance of buying", (0, 0.6), "%", hold=extent("customers", "with_ads")[1:]),
    Axis(None, (10.1, -6.9)),
    height=(440, 325),
    margin=((2, 14, 42, 72), (2, 12, 38, 60)),
)
IS_MEAN_ROW = "$row < 0"
bar_top = f"$row + ({IS_MEAN_ROW} ? -0.6 : 0.16)"
bar_bottom = f"$row + ({IS_MEAN_ROW} ? 1.6 : 0.84)"
bar_middle = "$row + 0.5"
counterfactual_rate = "$look_alikes + hidden * delta / 100"
tooltip = "{$label}\nLook-alikes: {format($look_alikes, '.0%')}\nWith ads: {format($with_ads, '.0%')}"

# Each bar's three segments, and a tick at its probability with ads.
bar_chart.rect(
    "customers", 0, bar_top, "$look_alikes", bar_bottom, color="unexposed", opacity=0.35, tip=tooltip
)
bar_chart.rect(
    "customers",
    f"min({counterfactual_rate}, $with_ads)",
    bar_top,
    "$with_ads",
    bar_bottom,
    color="target",
    tip=tooltip,
)
bar_chart.rect(
    "customers", "$look_alikes", bar_top, counterfactual_rate, bar_bottom, color="biased", opacity=0.85
)
bar_chart.rule(
    "customers",
    "$with_ads",
    f"{bar_top} - 0.14",
    "$with_ads",
    f"{bar_bottom} + 0.14",
    color="exposed",
    width=3,
)
delta_drag = {"delta": "100 * (pointer.x - $look_alikes)"}
bar_chart.point(
    counterfactual_rate,
    bar_middle,
    5,
    "customers",
    color="biased",
    where=IS_MEAN_ROW,
    opacity="hidden",
    drag=delta_drag,
)

# The labels. The segments are named on the mean row only.
bar_chart.add_row_labels("{$label}", bar_middle, "customers", weight=f"{IS_MEAN_ROW} ? 600 : 400")
bar_chart.add_row_labels(
    "Ten of the exposed, and whether they bought", -0.55, None, color="muted", size=SMALL_FONT_SIZE
)
baseline_label = "Their look-alikes, without ads", "Look-alikes"
bar_chart.text(
    baseline_label, 0.008, bar_middle, "customers", weight=600, size=(14, SMALL_FONT_SIZE), where=IS_MEAN_ROW
)
bar_chart.label(
    "With ads",
    f"max($with_ads, {counterfactual_rate})",
    bar_middle,
    "customers",
    "right",
    16,
    color="exposed",
    where=IS_MEAN_ROW,
)
effect_centre = f"(min({counterfactual_rate}, $with_ads) + $with_ads) / 2"
bar_chart.callout(
    "Effect of the ads",
    effect_centre,
    bar_top,
    "customers",
    gap=12,
    color="target",
    where=f"{IS_MEAN_ROW} && {counterfactual_rate} < $with_ads",
)
bar_chart.callout(
    "Hidden head start",
    f"($look_alikes + {counterfactual_rate}) / 2",
    bar_bottom,
    "customers",
    "below",
    gap=10,
    color="biased",
    opacity="hidden",
    where=IS_MEAN_ROW,
)

OBSERVED_TILES = {"exposed_rate": ("bought", "exposed"), "estimate": ("your estimate", "ink")}
FIGURE = Figure(
    bar_chart,
    [
        Tiles("seen", OBSERVED_TILES),
        Tiles("unseen", OBSERVED_TILES | {"remaining": ("the effect, given δ", "target")}),
    ],
    view={"hidden": 0},
)
