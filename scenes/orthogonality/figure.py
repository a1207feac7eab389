"""Each estimator's bias as a function of the error in its nuisance models.

Panels:
    revenue_model, spend_model: A true curve, its model and their magnified difference, with handles that set
        the error's shape. They read `models`.
    plug_in_leak, dml_leak: The nuisance error in revenue against the estimator's regressor. They read `weeks`
        and `biases`.
    biases: Both biases against the error, with a handle that sets `error`. Reads `biases` and `others`.

View parameters, each from 0 to 1:
    twice: Reveals the bias of DML.
    near: Zooms in on small errors, and marks the biases at half the error.
    far: Zooms out, to where the two curves cross.
    bending: Reveals the shape handles, and the bias curves for other shapes.
"""

from typing import Any

from dmlexplainer.charts import (
    DEMAND_COLOR,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    draw_demand_legend,
    extent,
    mix,
    sloped,
)

HALF_WIDTH = (340, 164)
UPPER_HEIGHT = (200, 145)
GAP_MAGNIFICATION = 4
MODEL_MARGIN = (26, 12, 40, 10), (22, 5, 38, 4)

# The row of `biases` at the current error: its grid starts at −0.3, in steps of 0.005.
CURRENT_BIASES = "data('biases')[round((error + 0.3) / 0.005)]"
METHOD_STYLES = {"plug_in": ("Plug-in", "biased"), "dml": ("Subtract twice", "target")}


def create_model_chart(name: str, title: tuple[str, str], axis_limit: float) -> Chart:
    """Create the panel of the model for `name`, "revenue" or "spend". `title` is (wide, narrow)."""
    magnified_gap = f"{GAP_MAGNIFICATION} * error * ${name}_missed"
    gap_extent = [f"{GAP_MAGNIFICATION} * error * {limit}" for limit in extent("models", f"{name}_missed")]
    chart = Chart(
        f"{name}_model",
        f"The true curve of {name} against demand, a model that is off by the chosen error, and "
        f"their gap, magnified.",
        Axis("Demand", (-3.2, 3.2), ticks={-2.6: "low", 2.6: "high"}),
        Axis(None, (-axis_limit, axis_limit), hold=gap_extent),
        width=HALF_WIDTH,
        height=UPPER_HEIGHT,
        margin=MODEL_MARGIN,
    )
    chart.add_heading(title, size=(14, SMALL_FONT_SIZE))
    chart.area("models", "$demand", 0, magnified_gap, color="biased", opacity=0.3)
    chart.line("models", "$demand", f"${name}", label="Truth", at=0.6, tip=None, **TRUTH)
    prediction = f"${name} - error * ${name}_missed"
    chart.line(
        "models",
        "$demand",
        prediction,
        color="model",
        label="Model",
        at=0.4,
        side="below",
        clip=True,
        tip=None,
    )
    chart.label(f"Gap, times {GAP_MAGNIFICATION}", 1.7, 0, side="below", color="biased", size=SMALL_FONT_SIZE)
    for side, handle_demand in (("low", -1.57), ("high", 1.57)):
        multiple_drag = {f"{name}_{side}": f"pointer.y / ({GAP_MAGNIFICATION} * error * ${name})"}
        is_handle_row = f"abs($demand - {handle_demand}) < 0.05"
        chart.point(
            "$demand",
            magnified_gap,
            4.5,
            "models",
            color="biased",
            opacity="bending",
            where=is_handle_row,
            drag=multiple_drag,
        )
    return chart


def create_error_chart(name: str, regressor: str, error_column: str, title: str, axis_limit: float) -> Chart:
    """Create the scatter plot whose slope is the bias of one estimator.

    Args:
        name: The estimator's key in `METHOD_STYLES`.
        regressor: An expression for the variable on which the estimator regresses revenue.
        error_column: The column of `weeks` that holds the nuisance error in revenue, at size 1.
        title: The x axis title.
        axis_limit: The x axis extends this far either side of 0.
    """
    label, color = METHOD_STYLES[name]
    error_extent = [f"error * {limit}" for limit in extent("weeks", error_column)]
    chart = Chart(
        f"{name}_leak",
        f"What the models wrongly leave in revenue, against {title.lower()}. The slope of this "
        f"cloud is the bias.",
        Axis(title, (-axis_limit, axis_limit), ticks=[]),
        Axis(None, (mix(-0.45, -0.8, "far"), mix(0.45, 0.7, "far")), hold=error_extent),
        width=HALF_WIDTH,
        height=UPPER_HEIGHT,
        margin=((26, 12, 22, 10), (22, 5, 20, 4)),
    )
    chart.add_heading("Wrongly left in revenue", color="muted", weight=400, size=SMALL_FONT_SIZE)
    chart.across(0, color="faint", width=1)
    chart.dots("weeks", regressor, f"error * ${error_column}", (3, 2), color=DEMAND_COLOR)
    sloped(chart, f"{CURRENT_BIASES}.{name}", color=color, width=3)
    chart.note(f"Slope {{format({CURRENT_BIASES}.{name}, '.3f')}}", "bottom right", color=color)
    chart.note((label, ""), "top left", color=color)
    return chart


bias_chart = Chart(
    "biases",
    "Bias against the size of the models' error. The plug-in's is a sloping line. That of subtracting twice "
    "is flat at zero, and curves up to cross it far out.",
    Axis(
        "Error in the models",
        (mix(mix(-0.2, -0.3, "far"), -0.12, "near"), mix(mix(0.25, 0.5, "far"), 0.12, "near")),
        "%",
        7,
        hold=["error"],
    ),
    Axis(
        "Bias in the estimated return",
        (mix(mix(-0.2, -0.3, "far"), -0.115, "near"), mix(mix(0.25, 0.56, "far"), 0.115, "near")),
        hold=[f"{CURRENT_BIASES}.{name}" for name in METHOD_STYLES],
    ),
    height=(310, 235),
    margin=((26, 12, 42, 44), (24, 10, 38, 40)),
)

# The regions on either side of the error at which the two biases are equal.
bias_chart.band("r.crossing", "x_domain[1]", color="card", opacity="far * (r.crossing > 0.02)")
bias_chart.note(
    "Poor models: no protection",
    "bottom right",
    color="muted",
    weight=400,
    halo=False,
    opacity="far * (1 - bending)",
    where="r.crossing > 0.02 && r.crossing < 0.45",
)
bias_chart.upright(0, color="faint", width=1)
bias_chart.area("biases", "$size", 0, "$plug_in", color="biased", opacity="0.12 * (1 - twice)", clip=True)
is_dml_better = "$size >= 0 && $size <= r.crossing"
bias_chart.area(
    "biases",
    "$size",
    "$dml",
    "$plug_in",
    color="target",
    opacity="0.16 * twice * (1 - bending)",
    where=is_dml_better,
    clip=True,
)
crossing_style: dict[str, Any] = {
    "opacity": "far * (1 - bending)",
    "where": "r.crossing > 0.02 && r.crossing < 0.5",
}
crossing_position = "r.crossing", "data('biases')[round((r.crossing + 0.3) / 0.005)].plug_in"
bias_chart.point(*crossing_position, 4, **crossing_style)
bias_chart.callout("They cross at {t.crossing}", *crossing_position, **crossing_style)
bias_chart.across(0, label="No bias", at=0.02, side="below", **TRUTH)

# Each estimator's bias curves, and its bias at half the error.
for name, (label, color) in METHOD_STYLES.items():
    opacity = 1 if name == "plug_in" else "twice"
    for shape_index in range(6):
        bias_chart.line(
            "others",
            "$size",
            f"${name}_{shape_index}",
            color=color,
            width=1,
            opacity="0.55 * bending",
            clip=True,
            tip=None,
            interpolate="monotone",
        )
    bias_chart.line(
        "biases",
        "$size",
        f"${name}",
        color=color,
        width=3.5,
        opacity=opacity,
        clip=True,
        label=label,
        at=0.12,
        side="above" if name == "dml" else "below",
        tip=None,
    )
    half_error_bias = f"r.{name}_half"
    half_error_style: dict[str, Any] = {"color": color, "opacity": "near * (1 - bending)"}
    bias_chart.point(
        "error / 2", half_error_bias, 4, tip=f"At half the error: {{t.{name}_half}}", **half_error_style
    )
    bias_chart.label(
        f"{{t.{name}_half}}",
        "error / 2",
        half_error_bias,
        side="below" if name == "dml" else "left",
        size=SMALL_FONT_SIZE,
        **half_error_style,
    )

# The biases at the current error. Their labels change sides where the curves cross.
is_dml_worse = f"error > 0 && {CURRENT_BIASES}.dml > {CURRENT_BIASES}.plug_in"
bias_chart.rule(None, "error", 0, "error", f"{CURRENT_BIASES}.plug_in", color="ink", width=1)
for name, (_, color) in METHOD_STYLES.items():
    opacity = 1 if name == "plug_in" else "twice"
    bias_chart.point("error", f"{CURRENT_BIASES}.{name}", color=color, opacity=opacity)
    for condition, (plug_in_side, dml_side) in (
        (f"!({is_dml_worse})", ("left", "right")),
        (is_dml_worse, ("below", "above")),
    ):
        bias_chart.label(
            f"{{format({CURRENT_BIASES}.{name}, '.3f')}}",
            "error",
            f"{CURRENT_BIASES}.{name}",
            side=dml_side if name == "dml" else plug_in_side,
            gap=10,
            color=color,
            size=(16, 14),
            opacity=opacity,
            where=condition,
        )
bias_chart.point("error", 0, 6, drag={"error": "pointer.x"})
bias_chart.label("Drag", "error", 0, side="below", gap=17, color="muted", weight=400, size=SMALL_FONT_SIZE)
bias_chart.callout("Flat at zero", 0, 0, side="above", gap=34, color="target", opacity="near")

model_charts = (
    create_model_chart("revenue", ("Usual revenue", "Revenue"), 4.6),
    create_model_chart("spend", ("Usual spend", "Spend"), 2.5),
)
error_charts = (
    create_error_chart("plug_in", "$spend", "plug_in_missed", "Spend", 4.2),
    create_error_chart("dml", "$luck + error * $spend_missed", "revenue_missed", "Spend’s residual", 3.4),
)
draw_demand_legend(error_charts[1], "narrow ? 0 : 1")
FIGURE = Figure(
    [model_charts, error_charts], bias_chart, view={"twice": 0, "near": 0, "far": 0, "bending": 0}
)
