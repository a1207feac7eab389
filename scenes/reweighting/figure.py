"""Reweighting the unexposed, and using the weights to correct an outcome model.

Panels:
    customers: The unexposed, with area proportional to weight, above the density of recency in each group.
        Reads `customers` and `profile`.
    exposed_errors, unexposed_errors: Purchase rates by recency band, against the outcome model's predictions.
        They read `exposed` and `unexposed`.
    rates: The weighted and exposed purchase rates on a number line. Reads readouts only.
    intervals: IPW, and each outcome model's estimate before and after correction. Reads `intervals` and
        `slides`.

View parameters:
    swell: From 0 to 1, applies the weights in `customers` and `rates`.
    gap: From 0 to 1, reveals the difference between the two rates.
    corrected: From 0 to 1, weights the unexposed residuals, and subtracts their mean from each estimate.
    model: The outcome model that the residual panels show.
"""

from dmlexplainer.charts import (
    INTENT_AXIS,
    NO_MARGIN,
    OUTER_LEFT,
    RECENCY_AXIS,
    RIGHT,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Pane,
    Px,
    draw_arrows,
    extent,
    interval_plot,
    mix,
    select_by_layout,
    to_pixels,
)
from dmlexplainer.scene import Choice

UPPER_HEIGHT = (330, 215)
LOWER_HEIGHT = (180, 168)

customer_chart = Chart(
    "customers",
    "Unexposed customers, each with an area that shows its weight. Those who resemble the exposed swell, "
    "and their spread of recency comes to match.",
    height=UPPER_HEIGHT,
    margin=NO_MARGIN,
)
recency_axis = Axis(None, RECENCY_AXIS.domain)
scatter_pane = Pane(
    customer_chart,
    "dots",
    recency_axis,
    Axis(INTENT_AXIS.title, INTENT_AXIS.domain),
    ((30, 20, 668, 200), (8, 18, 320, 116)),
)
radius_factor = f"sqrt({mix(1, '$weight', 'swell')})"
tooltip = (
    "Counts as {format($weight, '.2~f')} customers\nIntent {format($intent, '.1f')}, "
    "recency {format($recency, '.1f')}"
)
customer_chart.dots(
    "customers",
    *scatter_pane.at("$recency", "$intent"),
    (f"2.7 * {radius_factor}", f"1.9 * {radius_factor}"),
    color="unexposed",
    opacity=0.55,
    tip=tooltip,
)
customer_chart.text(
    "Unexposed; area is weight",
    scatter_pane.right,
    Px(10),
    align="right",
    color="unexposed",
    weight=600,
    size=SMALL_FONT_SIZE,
)

# The lower pane: the density of recency.
density_axis = Axis(None, (0, 0.5), hold=extent("profile", "weighted"))
density_pane = Pane(
    customer_chart, "mixture", RECENCY_AXIS, density_axis, ((30, 204, 668, 292), (8, 118, 320, 179))
)
x, y = density_pane.at("$recency", "$exposed")
customer_chart.area(
    "profile", x, density_pane.bottom, y, color="exposed", opacity=0.28, interpolate="monotone"
)
customer_chart.text(
    "Exposed", *density_pane.at(0, 0.11), align="center", color="exposed", weight=600, size=SMALL_FONT_SIZE
)
weighted_position = density_pane.at("$recency", mix("$unexposed", "$weighted", "swell"))
customer_chart.line(
    "profile", *weighted_position, color="unexposed", interpolate="monotone", label="Unexposed", at=0.7
)


def create_residual_chart(group: str, heading: str, summary_text: str, color: str) -> Chart:
    """Create the residual panel of one group: a disc per recency band, joined to the model's prediction.

    Args:
        group: "exposed" or "unexposed", which names both the table and the discs' colour.
        heading: The text template of the first header line.
        summary_text: The text template of the second header line.
        color: The colour of that line, and of the residual segments.
    """
    chart = Chart(
        f"{group}_errors",
        f"The share of the {group} who bought in each band of recency, against the outcome "
        f"model's prediction.",
        Axis("Last order", (-3.1, 3.1), ticks={-2.2: "fresh", 2: "lapsed"}),
        Axis("", (-0.17, 1.02), "%", [0, 0.5, 1]),
        width=(340, 164),
        height=UPPER_HEIGHT,
        margin=((46, 10, 42, 42), (40, 3, 38, 36)),
    )

    def interpolate_column(column: str) -> str:
        """Return the expression for `column`, which for the unexposed moves to its weighted version."""
        return f"${column}" if group == "exposed" else mix(f"${column}", f"${column}_weighted", "corrected")

    x, bought = interpolate_column("recency"), interpolate_column("bought")
    weight_share = interpolate_column("share")
    predicted = f"model == 'linear' ? {interpolate_column('linear')} : {interpolate_column('flexible')}"
    chart.add_heading(heading, color=group, size=(15, SMALL_FONT_SIZE))
    chart.text(
        summary_text,
        Px("1 - padding.left"),
        Px(f"{select_by_layout(28, 25)} - padding.top"),
        color=color,
        weight=600,
        size=(15, SMALL_FONT_SIZE),
    )
    chart.line(group, x, predicted, color="model", tip=None)
    chart.label(
        ("Line: predicted without ads", "Line: predicted"),
        0,
        -0.09,
        side="on",
        color="model",
        size=SMALL_FONT_SIZE,
    )
    tooltip = (
        f"{{format({weight_share}, '.0%')}} of the weight\nBought {{format({bought}, '.0%')}}, "
        f"predicted {{format({predicted}, '.0%')}}"
    )
    chart.point(
        x,
        bought,
        f"1 + {select_by_layout(30, 17)} * sqrt({weight_share})",
        group,
        color=group,
        opacity=0.4,
        tip=tooltip,
    )
    chart.rule(
        group, x, predicted, x, bought, color=color, width=f"1 + {select_by_layout(16, 9)} * {weight_share}"
    )
    if group == "unexposed":
        for band_index, label, side, gap in (
            (0, ("Few, far above", "Few"), "right", 14),
            (3, ("Many, just below", "Many"), "above", 26),
        ):
            chart.callout(
                label,
                x,
                bought,
                group,
                side,
                gap=gap,
                color=group,
                size=SMALL_FONT_SIZE,
                opacity="(1 - corrected) * (model == 'linear')",
                where=f"$band == {band_index}",
            )
    return chart


def select_readout_text(name_expression: str) -> str:
    """Return a text template for the selected outcome model's readout, named by `name_expression`."""
    return f"{{t[(model == 'linear' ? 'linear_' : '') + {name_expression}]}}"


exposed_chart = create_residual_chart(
    "exposed", "The exposed bought", "Average gap: " + select_readout_text("'outcome'"), "exposed"
)
unexposed_chart = create_residual_chart(
    "unexposed",
    "{corrected > 0.5 ? 'Unexposed, weighted' : 'The unexposed bought'}",
    "Average error: " + select_readout_text("(corrected > 0.5 ? 'error' : 'plain_error')"),
    "biased",
)

rate_chart = Chart(
    "rates",
    "The weighted purchase rate of the unexposed, against what the exposed would have done without ads.",
    Axis("Share who bought", (0.06, 0.42), "%", hold=["r.weighted_rate + 0.03"]),
    Axis(None, (0, 1)),
    height=LOWER_HEIGHT,
    margin=((26, 12, 42, 30), (24, 8, 38, 8)),
)
rate_chart.define_signals(rate=mix("r.unexposed_rate", "r.weighted_rate", "swell"))
rate_chart.upright("r.anyway", "Exposed, had there been no ads: {t.anyway}", **TRUTH)
rate_chart.rect(None, "rate", 0.42, "r.exposed_rate", 0.58, color="target", opacity="gap")
rate_chart.rule(None, "r.unexposed_rate", 0.5, "rate", 0.5, color="unexposed", opacity=0.5, width=2)
for rate, rate_text, group in (
    ("rate", "swell > 0.5 ? t.weighted_rate : t.unexposed_rate", "unexposed"),
    ("r.exposed_rate", "t.exposed_rate", "exposed"),
):
    rate_chart.point(rate, 0.5, 7, color=group)
    rate_chart.label(f"{group.title()} {{{rate_text}}}", rate, 0.5, side="above", gap=11, color=group)
rate_chart.label(
    "Gap {t.gap}", "(rate + r.exposed_rate) / 2", 0.42, side="below", color="target", opacity="gap"
)

interval_chart = interval_plot(3, "Estimated effect (pp)", (0, 24), LOWER_HEIGHT, "1 + 2 * pow(corrected, 6)")

# Each outcome model's estimate moves to its corrected value, with an arrow if the move is large.
row_y = Px(f"scale('y', $row + 0.5) + {select_by_layout(0, 8)}")
uncorrected_x = Px(to_pixels("x", "$alone"))
current_x = Px(to_pixels("x", mix("$alone", "$both", "corrected")))
is_large_correction = "abs($alone - $both) > 6"
arrow_y = Px(f"{row_y} + {select_by_layout(11, 7)}")
draw_arrows(
    interval_chart,
    "slides",
    uncorrected_x,
    arrow_y,
    current_x,
    arrow_y,
    color="biased",
    opacity="corrected",
    where=is_large_correction,
)
interval_chart.dots(
    "slides",
    uncorrected_x,
    row_y,
    4.5,
    color="paper",
    stroke="model",
    opacity=1,
    tip="The model alone: {t[$prefix + 'outcome']}",
)
interval_chart.dots("slides", current_x, row_y, 5.5, color="model", opacity="1 - pow(corrected, 6)")
uncorrected_label = (
    "{corrected > 0.5 && narrow ? 'was ' : ''}{t[$prefix + 'outcome']}{corrected > 0.5 && "
    "!narrow ? ' less ' + t[$prefix + 'error'] : ''}"
)
interval_chart.label(
    uncorrected_label,
    "$alone",
    row_y,
    "slides",
    "right",
    10,
    color="model",
    size=SMALL_FONT_SIZE,
    opacity=f"{is_large_correction} ? 1 : 1 - corrected",
)
is_selected_model = "$model == model"
interval_chart.rect(
    "slides", OUTER_LEFT, "$row", RIGHT, "$row + 1", color="model", opacity=0.07, where=is_selected_model
)
interval_chart.key({"Corrected: doubly robust": "target"}, opacity="corrected")

MODEL_CHOICE = Choice("Outcome model drawn", "linear", {"linear": "Straight line", "flexible": "Splines"})
FIGURE = Figure(
    [customer_chart, (exposed_chart, unexposed_chart)],
    [rate_chart, interval_chart],
    view={"swell": 0, "gap": 0, "corrected": 0, "model": MODEL_CHOICE},
)
