"""The DML algorithm as a diagram of three stages.

Panels:
    diagram: From top to bottom: the five folds; revenue and spend against demand, with their predictions; and
        the regression of residual on residual. Reads `weeks`.

View parameters:
    model: Selects the predictions: linear (0), overfitted trees in sample (1), or cross-fitted trees (2).
"""

from dmlexplainer.charts import (
    DEMAND_COLOR,
    NO_MARGIN,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Pane,
    Px,
    draw_arrows,
    either,
    extent,
    mix,
    select_by_layout,
)

diagram = Chart(
    "diagram",
    "The algorithm from top to bottom: split the weeks, predict revenue and spend from demand, "
    "subtract both predictions, and fit a line to what is left.",
    Axis(None, (0, 5)),
    height=(510, 385),
    margin=NO_MARGIN,
)
diagram.define_signals(uses_trees="clamp(model, 0, 1)", cross_fitted="clamp(model - 1, 0, 1)")
MODEL_COLOR = either("cross_fitted > 0.5", "model", "biased")
for stage_title, wide_y, narrow_y in (
    ("1. Choose which weeks to learn from", 12, 9),
    ("2. Predict both from demand", 84, 62),
    ("3. Subtract, and fit a line to what is left", 306, 221),
):
    diagram.text(stage_title, 0.01, (Px(wide_y), Px(narrow_y)), weight=600, size=(16, 14))

# Stage 1: the training rows, which separate into folds.
folds = [{"i": index} for index in range(5)]
fold_top, fold_middle, fold_bottom = (Px(27), Px(21)), (Px(43), Px(33)), (Px(59), Px(45))
fold_color = either("$i == 3 && cross_fitted > 0.5", "target", MODEL_COLOR)
diagram.rect(
    folds,
    "$i + 0.03 * cross_fitted",
    fold_top,
    "$i + 1 - 0.03 * cross_fitted",
    fold_bottom,
    color=fold_color,
    opacity=0.18,
    corner="4 * cross_fitted",
)
diagram.text(
    "{$i == 3 ? 'Predict' : 'Learn'}",
    "$i + 0.5",
    fold_middle,
    folds,
    align="center",
    color=fold_color,
    weight=600,
    opacity="2 * cross_fitted - 1",
)
diagram.text(
    "All of them, and then predict the same ones",
    2.5,
    fold_middle,
    align="center",
    color="biased",
    opacity="1 - 2 * cross_fitted",
)


def interpolate_prediction(name: str, final_suffix: str) -> str:
    """Return the prediction of `name` at the current `model`, ending at its `final_suffix` column."""
    in_sample_prediction = mix(f"${name}_line", f"${name}_eager", "uses_trees")
    return mix(in_sample_prediction, f"${name}_{final_suffix}", "cross_fitted")


# Stage 2: one pane for each target, with its residuals as vertical segments.
for name, y_limit, box in (
    ("revenue", 6.5, ((2, 114, 325, 250), (2, 88, 156, 172))),
    ("spend", 4, ((355, 114, 678, 250), (172, 88, 326, 172))),
):
    x_axis = Axis("Demand →", (-3.2, 3.2))
    pane = Pane(
        diagram, name, x_axis, Axis(name.title(), (-y_limit, y_limit), hold=extent("weeks", name)), box
    )
    observed_position = pane.at("$demand", f"${name}")
    predicted_position = pane.at("$demand", interpolate_prediction(name, "curve"))
    training_fade = "cross_fitted * !$held"
    diagram.rule(
        "weeks",
        *predicted_position,
        *observed_position,
        color=either("cross_fitted > 0.5", "target", "faint"),
        width="1 + cross_fitted",
        opacity=f"1 - {training_fade}",
    )
    diagram.dots(
        "weeks", *observed_position, (2.4, 1.6), color=DEMAND_COLOR, opacity=f"0.9 * (1 - {training_fade})"
    )
    diagram.line(
        "weeks",
        *predicted_position,
        color=MODEL_COLOR,
        opacity="1 - 0.4 * cross_fitted",
        width="2.5 - (narrow ? 1.8 : 1.4) * uses_trees",
    )
    learner_label = "{cross_fitted > 0.5 ? 'The same trees' : uses_trees > 0.5 ? 'Trees' : 'Straight line'}"
    diagram.text(
        learner_label,
        Px(f"{pane.right} - 2"),
        Px(f"{pane.bottom} - 11"),
        align="right",
        color=MODEL_COLOR,
        weight=600,
        size=SMALL_FONT_SIZE,
    )
    pane_centre = f"({pane.left} + {pane.right}) / 2"
    arrow_start, arrow_end = Px(f"{pane.bottom} + 8"), Px(f"{pane.bottom} + {select_by_layout(36, 30)}")
    draw_arrows(
        diagram,
        None,
        Px(pane_centre),
        arrow_start,
        Px(mix(pane_centre, "width / 2", "0.2")),
        arrow_end,
        color="muted",
    )

# Stage 3: the residual regression.
residual_pane = Pane(
    diagram,
    "pool",
    Axis("Spend, less its prediction →", (-3.2, 3.2)),
    Axis("Revenue, less its prediction", (-4.2, 4.2)),
    ((110, 338, 570, 488), (2, 248, 326, 364)),
)
spend_residual, revenue_residual = (
    f"${name} - {interpolate_prediction(name, 'fair')}" for name in ("spend", "revenue")
)
tooltip = "Spend: {format($spend, '.2f')}\nRevenue: {format($revenue, '.2f')}"
diagram.dots(
    "weeks",
    *residual_pane.at(spend_residual, revenue_residual),
    (3, 2),
    color=DEMAND_COLOR,
    tip=tooltip,
    where=residual_pane.contains(spend_residual, revenue_residual),
)
residual_pane.add_origin_line(
    "r.line", color="biased", width=3.5, opacity="1 - uses_trees", label="Slope {t.line}"
)
residual_pane.add_origin_line(
    "r.eager", color="biased", width=3.5, opacity="uses_trees - cross_fitted", label="Slope {t.eager}"
)
residual_pane.add_origin_line(
    "r.fair",
    color=either("abs(r.fair - r.truth) < 0.15", "target", "model"),
    width=3.5,
    opacity="cross_fitted",
    label="Slope {t.fair}",
)
residual_pane.add_origin_line("r.truth", label="Truth {t.truth}", at=0, **TRUTH)
diagram.callout(
    "Almost nothing is left",
    *residual_pane.at(0.2, -0.7),
    side="below",
    color="biased",
    opacity="uses_trees - cross_fitted",
    gap=16,
)

FIGURE = Figure(diagram, view={"model": 0})
