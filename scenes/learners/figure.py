"""Boosted trees as nuisance models: what they fit, how the estimate converges, and how it varies by split.

Panels:
    season, heat: Partial dependence of spend on one control, with a handle that sets `bend`. They read
        `shapes`.
    errors, settling: The out-of-fold error and the mean estimate by number of trees, with handles that set
        `trees`. They read `path`.
    own, fair: One dataset's residuals from deep trees, in sample and cross-fitted. They read `left`.
    deals: The fold of each week in several random splits. Reads `deals`.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.
    splits: Each split's interval, and their median. Reads `intervals`.

View parameters:
    grown: From 0 to 1, reveals the trees' partial dependence.
    first, shown: The range of rows that `estimates` displays.
"""

from dmlexplainer.charts import (
    COVERAGE_COLOR,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    dot_plot,
    extent,
    sloped,
)

HALF_WIDTH = (340, 164)
UPPER_HEIGHT = (225, 160)
LOWER_HEIGHT = (285, 220)
DEPENDENCE_MARGIN = (26, 14, 42, 36), (24, 8, 38, 30)
CURRENT_STAGE = "data('path')[trees]"


def create_dependence_chart(name: str, end_labels: tuple[str, str], height_per_bend: float) -> Chart:
    """Create the partial dependence panel of the control `name`.

    Args:
        name: The control, which is also the panel's name and the prefix of its columns in `shapes`.
        end_labels: The tick labels at −1 and 1.
        height_per_bend: The true curve's height at 0 per unit of `bend`, which positions the drag handle.
    """
    chart = Chart(
        name,
        f"Usual spend against {name}: the truth, a regression's straight line, and the trees' steps.",
        Axis(name.title(), (-1, 1), ticks=dict(zip((-1, 1), end_labels, strict=True))),
        Axis("Usual spend", (-1.15, 1.15), ticks=[-1, 0, 1]),
        width=HALF_WIDTH,
        height=UPPER_HEIGHT,
        margin=DEPENDENCE_MARGIN,
    )
    chart.line(
        "shapes",
        "$x",
        f"${name}_line",
        color="biased",
        width=3,
        opacity="1 - 0.6 * grown",
        label="Regression",
        label_opacity="narrow ? 1 - grown : 1",
        at=0.5,
        tip=None,
    )
    tree_prediction = f"grown * datum['{name}_' + 5 * round(trees / 5)]"
    chart.line(
        "shapes",
        "$x",
        tree_prediction,
        color="model",
        width=3,
        opacity="grown",
        label="{trees} trees",
        at=0.8,
        interpolate="step",
        tip=None,
    )
    chart.line("shapes", "$x", f"${name}_truth", label="Truth", at=0.25, tip=None, **TRUTH)
    chart.point(0, f"bend * {height_per_bend}", 5, [{}], drag={"bend": f"pointer.y / {height_per_bend}"})
    return chart


def create_path_chart(name: str, y_axis: Axis, lines: dict[str, tuple[str, str]]) -> Chart:
    """Create a panel of `path` against the number of trees. `lines` maps columns to (label, colour)."""
    chart = Chart(
        name,
        f"{y_axis.title}, as trees are added.",
        Axis("Trees", (0, 60), ticks=[0, 30, 60]),
        y_axis,
        width=HALF_WIDTH,
        height=UPPER_HEIGHT,
        margin=((26, 14, 42, 42), (24, 10, 38, 38)),
    )
    for column, (label, color) in lines.items():
        chart.line("path", "$trees", f"${column}", color=color, width=3, label=label, at=0.75)
        chart.point("trees", f"{CURRENT_STAGE}.{column}", color=color, drag={"trees": "pointer.x"})
    return chart


error_axis = Axis(
    "Unexplained, out of fold", (0.4, 1.05), "%", [0.5, 0.75, 1], hold=extent("path", "spend", "revenue")
)
error_chart = create_path_chart(
    "errors", error_axis, {"spend": ("Spend", "exposed"), "revenue": ("Revenue", "model")}
)
convergence_chart = create_path_chart(
    "settling",
    Axis("Average estimate", (0.4, 1), ticks=[0.5, 0.75, 1], format=".2f", hold=extent("path", "estimate")),
    {"estimate": ("", "target")},
)
convergence_chart.across("r.truth", label="Truth {t.truth}", at=0, side="below", **TRUTH)
convergence_chart.label(
    f"{{format({CURRENT_STAGE}.estimate, '.2f')}}",
    "trees",
    f"{CURRENT_STAGE}.estimate",
    gap=18,
    color="target",
)


def create_residual_chart(name: str, column_prefix: str, title: str, color: str) -> Chart:
    """Create the scatter plot of the two residual columns of `left` that start with `column_prefix`."""
    chart = Chart(
        name,
        f"One dataset's residuals from deep trees, {title.lower()}.",
        Axis("Spend residual", (-4.2, 4.2), ticks=[]),
        Axis("Revenue residual", (-4.6, 4.6), ticks=[]),
        width=HALF_WIDTH,
        height=UPPER_HEIGHT,
        margin=((26, 14, 22, 8), (24, 6, 20, 4)),
    )
    chart.dots(
        "left", f"${column_prefix}spend", f"${column_prefix}revenue", (2.5, 1.8), color=color, opacity=0.55
    )
    sloped(chart, "r.truth", **TRUTH)
    chart.note(title, "top left", color=color)
    return chart


in_sample_chart = create_residual_chart("own", "own_", "In sample", "biased")
cross_fitted_chart = create_residual_chart("fair", "", "Cross-fitted", "target")
in_sample_chart.callout("Every week", 0, -0.15, side="below", color="biased", size=SMALL_FONT_SIZE)

estimate_chart = dot_plot(
    6,
    "Estimated return",
    (0, 1.1),
    LOWER_HEIGHT,
    "shown",
    runs="(first > 3.5 ? r.deep_runs : runs)",
    first="first",
)

fold_chart = Chart(
    "deals",
    "The same weeks, dealt into five folds in several different ways.",
    Axis(None, (0, 40)),
    Axis(None, (4, 0)),
    height=UPPER_HEIGHT,
    margin=((30, 2, 14, 52), (26, 2, 8, 44)),
)
fold_chart.add_heading(
    ("The first 40 of the same 500 weeks, coloured by their fold", "The same weeks, coloured by fold")
)
fold_color = "'demand-' + [1, 3, 4, 6, 7][$fold]"
fold_chart.rect(
    "deals",
    "$week + 0.06",
    "$split + 0.15",
    "$week + 0.94",
    "$split + 0.85",
    color=fold_color,
    tip="Week {$week + 1}: fold {$fold + 1}",
)
fold_chart.add_row_labels("Split {$split + 1}", "$split + 0.5", "deals", where="!$week")

split_chart = Chart(
    "splits",
    "One dataset's estimate and interval under several random splits, and their median.",
    Axis("Estimated return", (0.3, 0.8), hold=extent("intervals", "low", "high")),
    Axis(None, ("r.splits + 2.2", -1)),
    height=LOWER_HEIGHT,
    margin=((24, 12, 42, 10), (22, 8, 38, 6)),
)
split_chart.upright("r.truth", "Truth {t.truth}", **TRUTH)
row_y = "$row ? $row - 1 : r.splits + 1"  # the median is the table's first row, and is drawn last
tooltip = "{$label}: {$text}"
split_chart.rule(
    "intervals",
    "$low",
    row_y,
    "$high",
    row_y,
    color=COVERAGE_COLOR,
    width="$row ? 1.25 : 4",
    strokeCap="round",
)
split_chart.point(
    "$estimate", row_y, "$row ? (narrow ? 3 : 4) : 7", "intervals", color=COVERAGE_COLOR, tip=tooltip
)
split_chart.label("Median {$text}", "$high", row_y, "intervals", "right", color=COVERAGE_COLOR, where="!$row")
split_chart.note(("One dataset,\ndealt {t.splits} ways", "{t.splits} splits"), color="muted", weight=400)

dependence_charts = (
    create_dependence_chart("season", ("winter", "winter"), 0.72),
    create_dependence_chart("heat", ("cold", "hot"), -0.515),
)
FIGURE = Figure(
    [dependence_charts, (error_chart, convergence_chart), (in_sample_chart, cross_fitted_chart), fold_chart],
    [estimate_chart, split_chart],
    view={"grown": 0, "first": 0, "shown": 2},
)
