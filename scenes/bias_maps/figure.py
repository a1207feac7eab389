"""Each estimator's bias as a contour map over the errors of the two nuisance models.

Panels:
    map: The contours, with a cursor that sets the errors `a` and `b`. Reads `contours`.
    estimates: The Monte Carlo estimates at the cursor, against the truth and the exact bias. Reads `methods`
        and `estimates`.

View parameters:
    estimator: Selects the map: IPW (1), outcome regression (2) or AIPW (3). Values between interpolate.
    shown: The number of estimators revealed in `estimates`.
    product: From 0 to 1, reveals the biases along the diagonal a = b.
"""

from dmlexplainer.charts import (
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Px,
    draw_dot_stacks,
    either,
    mix,
    select_by_layout,
)
from dmlexplainer.scene import Choice

ESTIMATOR_LABELS = {1: "Weighting", 2: "Outcome model", 3: "Doubly robust"}
ESTIMATOR_KEYS = "['ipw', 'outcome', 'dr']"
CONTOUR_COUNT = 7
ERROR_TICKS = {0: "0: right", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1: linear"}

map_chart = Chart(
    "map",
    "A contour map of the exact bias, over the errors of the two models. Weighting gives upright stripes and "
    "the outcome model level ones. Doubly robust bias appears only where both models are wrong.",
    Axis("Error in the propensity model", (0, 1), ticks=ERROR_TICKS),
    Axis("Error in the outcome model", (0, 1), ticks=[0, 0.25, 0.5, 0.75, 1], format=".2~f"),
    width=(470, 328),
    height=(490, 270),
    margin=((28, 14, 42, 36), (24, 8, 38, 32)),
)
map_chart.define_signals(cursor_bias=f"t[{ESTIMATOR_KEYS}[round(estimator) - 1] + '_bias']")
map_chart.key({f"{{{list(ESTIMATOR_LABELS.values())}[round(estimator) - 1]}}: bias in pp": "ink"})


def interpolate_contour(axis: str) -> str:
    """Return a contour point's coordinate on `axis`, "a" or "b", interpolated between the three maps."""
    first_transition = mix(f"${axis}_ipw", f"${axis}_outcome", "clamp(estimator - 1, 0, 1)")
    return mix(first_transition, f"${axis}_dr", "clamp(estimator - 2, 0, 1)")


# The filled contours, each with a label on one of its points.
contour_a, contour_b = interpolate_contour("a"), interpolate_contour("b")
map_chart.rect(None, 0, 0, 1, 1, color="fine")
for level in range(CONTOUR_COUNT):
    is_in_level = f"$level == {level}"
    map_chart.area(
        "contours", contour_a, contour_b, 1, color=f"over-{level + 1}", opacity=1, where=is_in_level
    )
    map_chart.line(
        "contours",
        contour_a,
        contour_b,
        color="paper",
        width=0.75,
        tip=None,
        where=f"{is_in_level} && !$closing",
    )
is_label_point = f"$tagged && min({contour_a}, {contour_b}) < 0.99"
map_chart.text(
    "{$bias}",
    f"clamp({contour_a}, 0.025, 0.97)",
    f"clamp({contour_b}, 0.025, 0.97)",
    "contours",
    True,
    align="center",
    size=SMALL_FONT_SIZE,
    where=is_label_point,
)

# The diagonal, where halving both errors shows that the AIPW bias is their product.
diagonal_points = [
    {"at": error, "name": name}
    for error, name in ((1, "full"), (0.5, "half"), (0.25, "quarter"), (0.1, "tenth"))
]
diagonal_opacity = "product * clamp(estimator - 2, 0, 1)"
map_chart.rule(None, 0, 0, "product", "product", color="ink", width=1, dash=[2, 3], opacity=diagonal_opacity)
map_chart.point(
    "$at",
    "$at",
    4,
    diagonal_points,
    width=1,
    opacity=diagonal_opacity,
    tip="Both errors {$at}: {t['dr_at_' + $name]}",
)
has_diagonal_label = "$at > 0.1 && ($at != a || $at != b)"
map_chart.label(
    "{t['dr_at_' + $name]}",
    "$at",
    "min($at, 0.96)",
    diagonal_points,
    "left",
    9,
    opacity=diagonal_opacity,
    where=has_diagonal_label,
)
map_chart.callout(
    "Very good: {t.dr_at_tenth}", 0.1, 0.1, side="right", gap=40, color="target", opacity=diagonal_opacity
)

# The cursor.
map_chart.point("a", "b", (8, 6), fillOpacity=0, width=5)
map_chart.point(
    "a", "b", (8, 6), fillOpacity=0, stroke="ink", width=2, drag={"a": "pointer.x", "b": "pointer.y"}
)
map_chart.label("Off by {cursor_bias}", "a", "b", side="right", gap=17, size=(16, 14))

# One cell per estimator: stacked in the wide layout, and side by side in the narrow one.
CELL_START = -2
CELL_WIDTH = 28
estimate_chart = Chart(
    "estimates",
    "Each estimator's estimates over simulated campaigns, with the errors at the cursor, "
    "against the map's bias.",
    Axis(None, (CELL_START, select_by_layout(CELL_START + CELL_WIDTH, CELL_START + 3 * CELL_WIDTH))),
    Axis(None, (select_by_layout(3, 1), 0)),
    width=(210, 328),
    height=(490, 110),
    margin=((28, 2, 24, 8), (0, 0, 0, 0)),
)
cell_top = select_by_layout("$row", 0)
x_offset = select_by_layout(0, f"$row * {CELL_WIDTH}")
row_progress = "clamp(shown - $row, 0, 1)"
baseline = f"{cell_top} + {select_by_layout(0.86, 0.84)}"
estimate_chart.add_heading(
    "{drawn} of {runs} campaigns; teal covers",
    color="muted",
    weight=400,
    size=SMALL_FONT_SIZE,
    opacity=(1, 0),
)
cell_color = either("round(estimator) == $row + 1", "card", "paper")
estimate_chart.rect(
    "methods",
    f"{CELL_START} + {x_offset}",
    cell_top,
    f"{CELL_START + CELL_WIDTH - 1} + {x_offset}",
    baseline,
    color=cell_color,
    corner=3,
)
estimate_chart.rule(
    "methods",
    f"{CELL_START} + {x_offset}",
    baseline,
    f"{CELL_START + CELL_WIDTH - 1} + {x_offset}",
    baseline,
    color="faint",
    width=1,
)
title_color = either(f"{row_progress} > 0.5", "ink", "muted")
estimate_chart.text(
    f"{{{list(ESTIMATOR_LABELS.values())}[$row]}}",
    f"{CELL_START + 1} + {x_offset}",
    f"{cell_top} + 0.09",
    "methods",
    weight=600,
    color=title_color,
    size=(14, SMALL_FONT_SIZE),
)
draw_dot_stacks(
    estimate_chart,
    baseline,
    (0.6, 0.56),
    row_progress,
    "campaign",
    x_offset=x_offset,
    x_range=(CELL_START, CELL_START + CELL_WIDTH - 1),
)

# Vertical lines at the truth, and at the truth plus the map's exact bias.
truth_x = f"r.truth + {x_offset}"
biased_x = f"r.truth + r[{ESTIMATOR_KEYS}[$row] + '_bias'] + {x_offset}"
estimate_chart.rule(
    "methods", truth_x, f"{cell_top} + 0.22", truth_x, baseline, opacity=row_progress, **TRUTH
)
estimate_chart.rule(
    "methods", biased_x, f"{cell_top} + 0.22", biased_x, baseline, width=2, opacity=row_progress
)
label_y = Px(f"scale('y', {baseline}) + 9")
estimate_chart.text(
    "Truth", f"{truth_x} + 1", label_y, "methods", align="right", size=SMALL_FONT_SIZE, opacity=row_progress
)
estimate_chart.text(
    f"+{{t[{ESTIMATOR_KEYS}[$row] + '_bias']}}",
    f"clamp({biased_x} - 3, {truth_x} + 2.5, {x_offset} + {CELL_START + CELL_WIDTH - 13})",
    label_y,
    "methods",
    size=SMALL_FONT_SIZE,
    weight=600,
    opacity=row_progress,
)

FIGURE = Figure(
    map_chart,
    estimate_chart,
    view={"estimator": Choice("Map of", 1, ESTIMATOR_LABELS), "shown": 1, "product": 0},
)
