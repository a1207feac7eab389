"""Cross-fitting as an animation, one fold at a time.

Panels:
    pool: From top to bottom: the folds; revenue against demand, with the model trained without the held-out
        fold; and the pooled out-of-fold residuals. Reads `blocks`, `weeks` and `curves`.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters:
    first: From 0 to 1, plays the first fold.
    done: From 0 to 1, plays through the last fold.
"""

from dmlexplainer.charts import (
    NO_MARGIN,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Pane,
    Px,
    between,
    dot_plot,
    either,
    extent,
    mix,
)

diagram = Chart(
    "pool",
    "500 weeks in folds. As each fold leaves, the curve is refitted without it, "
    "and that fold's residuals fly into one pooled regression.",
    Axis(None, (0, "folds")),
    height=(500, 380),
    margin=NO_MARGIN,
)
# `progress` counts folds. In each, the fold is held out, the model is refitted, the residuals are drawn as
# segments, and they move to the lower pane. `held_fold` is −1 before the first fold.
diagram.define_signals(progress="done * folds + first * (1 - done)")
diagram.define_signals(held_fold="ceil(progress) - 1", fold_progress="progress - ceil(progress) + 1")
diagram.define_signals(
    refit_progress="clamp(4 * fold_progress, 0, 1)", residual_progress="clamp(5 * fold_progress - 1.25, 0, 1)"
)
IS_HELD_OUT = "$fold == held_fold"
IS_POOLED = "$fold <= held_fold"

# The row of folds.
fold_color = either("$fold == max(held_fold, 0)", "target", "model")
diagram.rect(
    "blocks",
    "$fold + 0.02",
    (Px(2), Px(2)),
    "$fold + 0.98",
    (Px(34), Px(26)),
    color=fold_color,
    opacity=f"{IS_HELD_OUT} ? 0.9 : 0.16",
    corner=4,
)
fold_label = (
    "{held_fold < 0 ? (width > 50 * folds ? 'Fold ' : '') + ($fold + 1) "
    ": width < 50 * folds ? $fold + 1 : $fold == held_fold ? 'Held out' : 'Train'}"
)
diagram.text(
    fold_label,
    "$fold + 0.5",
    (Px(18), Px(14)),
    "blocks",
    align="center",
    weight=600,
    color=either(IS_HELD_OUT, "paper", fold_color),
)

# Both panes have the same vertical scale, so that a residual keeps its length as it moves.
model_pane = Pane(
    diagram,
    "model",
    Axis("Demand →", (-3.2, 3.2)),
    Axis("Revenue, and its model", (-7.4, 5.6), hold=extent("weeks", "revenue")),
    ((2, 64, 678, 290), (2, 50, 326, 212)),
)
residual_limit = "span(model_y) * (narrow ? 112 / 162 : 146 / 226) / 2"
residual_pane = Pane(
    diagram,
    "pool",
    Axis("Spend residual, from its own model →", (-3.2, 3.2)),
    Axis("Revenue residual", (f"-{residual_limit}", residual_limit)),
    ((2, 332, 678, 478), (2, 246, 326, 358)),
)
diagram.rect(
    None,
    residual_pane.left,
    residual_pane.top,
    residual_pane.right,
    residual_pane.bottom,
    color="card",
    opacity=0.6,
)

# The upper pane: the refitted curve, and the held-out weeks' residuals.
observed_position = model_pane.at("$demand", "$revenue")
diagram.dots("weeks", *observed_position, (2.2, 1.5), color="faint", opacity=f"{IS_HELD_OUT} ? 0 : 0.8")
prediction = mix(
    "datum['without_' + max(held_fold, 0)]", "datum['without_' + (held_fold + 1)]", "refit_progress"
)
diagram.line("curves", *model_pane.at("$demand", prediction), color="model", width=(1.2, 0.9))
predicted_position = model_pane.at("$demand", "$revenue - residual_progress * $revenue_left")
diagram.rule(
    "weeks", *predicted_position, *observed_position, color="target", width=(2, 1.3), where=IS_HELD_OUT
)
diagram.dots(
    "weeks",
    *observed_position,
    (3.4, 2.2),
    color="target",
    stroke="paper",
    width=0.7,
    opacity=1,
    where=IS_HELD_OUT,
)
model_label = "{held_fold < 0 ? 'Fitted to all 500 weeks' : 'Refitted without fold ' + (held_fold + 1)}"
diagram.label(model_label, *model_pane.at(3.2, -3.9), side="left", gap=2, color="model")
diagram.label(
    "Held-out weeks, and their misses",
    *model_pane.at(3.2, -5.5),
    side="left",
    gap=2,
    color="target",
    opacity="held_fold < 0 ? 0 : residual_progress",
)

# Before the animation starts, the first fold is highlighted.
diagram.dots("weeks", *observed_position, (3, 2), color="target", opacity=1, where="held_fold < 0 && !$fold")
first_fold_label = "Fold 1: {round(500 / folds)} weeks, at random"
diagram.label(
    first_fold_label, *model_pane.at(3.2, -5.5), side="left", gap=2, color="target", where="held_fold < 0"
)

# The lower pane: residuals arrive in the order of their index in the fold.
move_progress = f"({IS_HELD_OUT} ? clamp(4 * fold_progress - 2 - $place * folds / 500, 0, 1) : 1)"
moving_position = between(observed_position, residual_pane.at("$spend_left", "$revenue_left"), move_progress)
tooltip = (
    "Fold {$fold + 1}\nSpend residual: {format($spend_left, '.2f')}\nRevenue residual: "
    "{format($revenue_left, '.2f')}"
)
is_visible = f"{IS_POOLED} && {residual_pane.contains('$spend_left', '$revenue_left')}"
diagram.rule(
    "weeks",
    *observed_position,
    *moving_position,
    color="target",
    width=1,
    dash=[2, 3],
    opacity=0.6,
    where=f"{IS_HELD_OUT} && abs($demand + 0.2) < 0.25 && {is_visible}",
)
diagram.dots(
    "weeks",
    *moving_position,
    color="target",
    opacity=f"{IS_HELD_OUT} ? 0.9 : 0.3",
    where=is_visible,
    tip=tooltip,
)
slope_opacity = "clamp(10 * (progress - folds) + 1, 0, 1)"
residual_pane.add_origin_line(
    "r.estimate", color="target", width=3.5, opacity=slope_opacity, label="Slope {t.estimate}"
)
residual_pane.add_origin_line("r.truth", label="Truth {t.truth}", at=0, **TRUTH)
count_label = (
    "{held_fold < 0 ? 'No honest residuals yet' "
    ": round(500 * (held_fold + clamp(4 * fold_progress - 3, 0, 1)) / folds) + ' of 500'}"
)
diagram.text(
    count_label,
    Px(f"{residual_pane.left} + 6"),
    Px(f"{residual_pane.top} + 11"),
    color="target",
    size=SMALL_FONT_SIZE,
    weight=600,
    halo=True,
)

estimate_chart = dot_plot(3, "Estimated return", (0.05, 0.8), (500, 380))
FIGURE = Figure([diagram, estimate_chart], view={"first": 0, "done": 0})
