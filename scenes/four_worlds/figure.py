"""Sampling distributions of three estimators under four combinations of correct and misspecified models.

Panels:
    grid: One column per estimator and one row per specification. Reads `methods` and `estimates`, whose `row`
        counts the twelve cells from left to right and top to bottom.

View parameters:
    guess: The reader's prediction of the number of specifications in which AIPW is centred on the truth.
    shown: The number of estimators revealed.
"""

from dmlexplainer.charts import (
    HEADER_Y,
    OUTER_LEFT,
    SMALL_FONT_SIZE,
    TOP,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Guess,
    draw_dot_stacks,
    either,
)

CELL_WIDTH = 30
"""Each column spans −4 to 26 percentage points."""
TICKS: dict[float, str] = {
    column * CELL_WIDTH + 4 + value: str(value) for column in range(3) for value in (0, 10, 20)
}
grid_chart = Chart(
    "grid",
    "Twelve piles of estimates: three estimators in four worlds, each marked as landing or missing.",
    Axis(
        "Estimated effect (pp), {drawn} campaigns each. Dashed: the truth", (0, 3 * CELL_WIDTH), ticks=TICKS
    ),
    Axis(None, (4, 0)),
    height=(490, 380),
    margin=((46, 2, 42, 128), (40, 2, 38, 2)),
)

# The cells.
grid_row = "floor($row / 3)"
cell_left = f"$row % 3 * {CELL_WIDTH}"
column_progress = "clamp(shown - $row % 3, 0, 1)"
cell_top = f"{grid_row} + 0.03", f"{grid_row} + 0.28"
baseline = f"{grid_row} + 0.98"
truth_x = f"{cell_left} + 4 + r.truth"
cell_color = either(f"$lands && {column_progress} > 0.5", "fine", "card")
grid_chart.rect(
    "methods",
    f"{cell_left} + 0.5",
    cell_top,
    f"{cell_left} + {CELL_WIDTH - 0.5}",
    baseline,
    color=cell_color,
    opacity=0.6,
    corner=3,
)
grid_chart.rule("methods", truth_x, (cell_top[0], f"{grid_row} + 0.53"), truth_x, baseline, **TRUTH)
draw_dot_stacks(
    grid_chart,
    baseline,
    (0.86, 0.6),
    column_progress,
    "campaign",
    x_offset=f"{cell_left} + 4",
    x_range=(-3, CELL_WIDTH - 5),
)
status_position = (
    f"{cell_left} + ($lands ? {CELL_WIDTH - 1.5} : 1.5)",
    (f"{grid_row} + 0.14", f"{grid_row} + 0.43"),
)
status_style = {"align": either("$lands", "right", "left"), "color": either("$lands", "target", "biased")}
grid_chart.text(
    "{$lands ? 'lands' : 'misses'}",
    *status_position,
    "methods",
    True,
    size=SMALL_FONT_SIZE,
    weight=600,
    opacity=column_progress,
    **status_style,
)

# The row headers: whether the propensity model (`e`) and the outcome model (`mu`) are correct.
specifications = [{"row": row, "e": row < 2, "mu": row % 2 == 0} for row in range(4)]
for name, label, narrow_x, wide_y_offset, narrow_align in (
    ("e", "Propensity", 44, 0.41, "right"),
    ("mu", "Outcome", 46, 0.59, "left"),
):
    model_label = f"{label} {{${name} ? 'right' : 'wrong'}}"
    model_color = either(f"${name}", "ink", "biased")
    grid_chart.text(
        model_label,
        (OUTER_LEFT, narrow_x),
        (f"$row + {wide_y_offset}", "$row + 0.15"),
        specifications,
        size=(14, SMALL_FONT_SIZE),
        weight=600,
        color=model_color,
        align=("left", narrow_align),
    )

# The column headers, each with its count of centred specifications.
for column, (name, label) in enumerate(
    (("ipw", "IPW"), ("outcome", "Outcome model"), ("dr", "Doubly robust"))
):
    column_centre = (column + 0.5) * CELL_WIDTH
    grid_chart.text(label, column_centre, HEADER_Y, align="center", weight=600, size=(16, 14))
    count_text = f"{{shown > {column + 0.5} ? t.{name}_lands + ' of 4' : ''}}"
    grid_chart.label(count_text, column_centre, TOP, gap=8, color="muted", weight=400, size=SMALL_FONT_SIZE)
guess_style = {"where": "isValid(guess) && shown < 2.5", "color": "guess"}
grid_chart.label("You: {round(guess)}", 2.5 * CELL_WIDTH, TOP, None, "above", 8, **guess_style)

GUESS = Guess(
    "Your guess: DR lands in how many worlds?", {1: "One", 2: "Two", 3: "Three", 4: "Four"}, "r.dr_lands"
)
FIGURE = Figure(grid_chart, view={"guess": GUESS, "shown": 1})
