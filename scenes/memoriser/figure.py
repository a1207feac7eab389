"""How a nearest-neighbour model's in-sample prediction absorbs part of the treatment effect.

Panels:
    fit: Revenue against demand, with the ridge and nearest-neighbour fits. Reads `weeks`.
    stack: One week's revenue, prediction and residual, each divided into its three terms. Reads `stacks`.
    fits, shares: The two training R² values, and the fractions 1/k and 1 − 1/k.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters:
    guess: The reader's prediction of the direction in which the estimate moves.
    shown: The number of methods revealed.
    bars: The number of rows revealed in `stack`.
"""

from dmlexplainer.charts import (
    DEMAND_AXIS,
    SMALL_FONT_SIZE,
    TOP,
    Axis,
    Chart,
    Figure,
    Guess,
    Tiles,
    dot_plot,
    draw_guess_note,
    extent,
)

fit_chart = Chart(
    "fit",
    "Revenue against demand, with a smooth ridge curve and a jagged nearest-neighbour curve.",
    DEMAND_AXIS,
    Axis("Revenue", (-7.5, 7.5), ticks=3, hold=extent("weeks", "revenue")),
    height=(230, 160),
)
fit_chart.dots("weeks", "$demand", "$revenue", (2.2, 1.6), color="faint", opacity=0.6)
fit_chart.line("weeks", "$demand", "$neighbours", color="biased", width=(1.2, 0.9), tip=None)
fit_chart.line("weeks", "$demand", "$ridge", color="model", tip=None)

for label, column, color, week_index, side in (
    ("{k} nearest neighbours", "neighbours", "biased", 200, "above"),
    ("Ridge", "ridge", "model", 380, "below"),
):
    anchor_row = f"data('weeks')[{week_index}]"
    fit_chart.callout(label, f"{anchor_row}.demand", f"{anchor_row}.{column}", side=side, gap=42, color=color)

decomposition_chart = Chart(
    "stack",
    "One week's revenue as demand, effect and noise, and the share of each that its prediction takes.",
    Axis(None, (0, "data('stacks')[2].start + data('stacks')[2].size")),
    Axis(None, ("bars", 0)),
    height=(230, 160),
    margin=((28, 12, 6, 178), (24, 8, 0, 6)),
)
is_revealed = "$row + 0.8 < bars"
segment_end = "$start + $size * clamp(bars - $row, 0, 1)"
term_label = "{['Usual for its demand', 'Effect', 'Noise'][$part]}"
term_color_template = "['model', 'target', '{noise_color}'][$part]"
segment_box = "$start", ("$row + 0.2", "$row + 0.46"), segment_end, "$row + 0.88"
decomposition_chart.rect(
    "stacks",
    *segment_box,
    color=term_color_template.format(noise_color="faint"),
    stroke="paper",
    width=1,
    where=is_revealed,
    tip=term_label + ": {format($size, '.2f')}",
)
decomposition_chart.label(
    term_label,
    "$start + $size / 2",
    TOP,
    "stacks",
    gap=5,
    where="$row == 0",
    size=SMALL_FONT_SIZE,
    color=term_color_template.format(noise_color="muted"),
)
ROW_LABELS = ("One week’s revenue", "Its prediction, on average", "Left in the residual")
decomposition_chart.add_row_labels(
    "{$label}",
    ("$row + 0.54", "$row + 0.25"),
    [{"row": row, "label": label} for row, label in enumerate(ROW_LABELS)],
    where=is_revealed,
)

estimate_chart = dot_plot(2, "Estimated return", (0, 0.9), (210, 160), "shown", least=2)
MEAN_SHIFT = "r.memoriser_mean - r.partial_out_mean"
GUESS = Guess(
    "Your guess: the estimate will",
    {0.25: "Fall", 0.5: "Stay put", 0.75: "Rise"},
    answer=f"abs({MEAN_SHIFT}) < 0.02 ? 0.5 : {MEAN_SHIFT} < 0 ? 0.25 : 0.75",
    because="It goes from {partial_out_mean} to {memoriser_mean}.",
)
draw_guess_note(estimate_chart, GUESS)

R_SQUARED_TILES = {
    "ridge_r2": ("ridge’s training R²", "model"),
    "training_r2": ("neighbours’ training R²", "biased"),
}
FRACTION_TILES = {
    "own_weight": ("of the prediction is itself", "biased"),
    "share_left": ("of the effect is left in revenue", "target"),
}
FIGURE = Figure(
    [fit_chart, decomposition_chart],
    [Tiles("fits", R_SQUARED_TILES), Tiles("shares", FRACTION_TILES)],
    estimate_chart,
    view={"guess": GUESS, "shown": 1, "bars": 2},
)
