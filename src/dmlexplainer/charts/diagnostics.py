"""Diagnostic charts for a binary treatment: propensity score overlap, and covariate balance."""

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.expressions import Expr, Px, either, extent, select_by_layout
from dmlexplainer.charts.marks import Style
from dmlexplainer.charts.theme import SMALL_FONT_SIZE

HISTOGRAM_BAR_EDGES = "$start + 0.003", "$start + 0.047"
"""The left and right edges of a bar. Bins are 0.05 wide, so this leaves a gap between bars."""
_BALANCE_THRESHOLD = 0.1
"""The conventional limit for an absolute standardised mean difference."""
_CHARACTER_WIDTH_PIXELS = 7


def create_overlap_plot(
    name: str, title: str, group_labels: tuple[str, str], height: tuple[int, int], opacity: Expr = 1
) -> Chart:
    """Create mirrored histograms of the propensity score, with the treated above the axis.

    The table "bins" has each bin's `start`, and its counts of `treated` and `untreated` rows.

    Args:
        name: The panel's name.
        title: The x axis's title.
        group_labels: The labels of the treated and the untreated group.
        height: The (wide, narrow) height in pixels.
        opacity: The bars' opacity.
    """
    treated, untreated = group_labels
    max_above, max_below = (f"sqrt({extent('bins', column)[1]})" for column in ("treated", "untreated"))
    chart = Chart(
        name,
        f"Propensity scores of the {treated.lower()} above the line and the {untreated.lower()} below it.",
        Axis(title, (0, 1)),
        Axis(
            "Count, on a square-root scale",
            (-28, 16),
            label="format(datum.value * datum.value, '~s')",
            hold=[max_above, f"-{max_below}"],
        ),
        height=height,
    )
    tooltip = (
        "Propensity {format($start, '.2f')} to {format($start + 0.05, '.2f')}\n"
        f"{treated}: {{format($treated, ',')}}\n"
        f"{untreated}: {{format($untreated, ',')}}"
    )
    style: Style = {"opacity": opacity, "tip": tooltip}
    left, right = HISTOGRAM_BAR_EDGES
    chart.rect("bins", left, 0, right, "sqrt($treated)", color="exposed", **style)
    chart.rect("bins", left, 0, right, "-sqrt($untreated)", color="unexposed", fillOpacity=0.7, **style)
    chart.key({treated: "exposed"})
    chart.note(untreated, "bottom right", color="unexposed")
    return chart


def create_balance_plot(
    title: str, row_count: Expr, height: tuple[int, int], label_width: tuple[int, int], opacity: Expr = 1
) -> Chart:
    """Create a Love plot: each control's standardised mean difference, before and after adjustment.

    The table "balance" has the columns `row`, `label`, `before` and `after`.

    Args:
        title: The x axis's title.
        row_count: The number of controls.
        height: The (wide, narrow) height in pixels.
        label_width: The (wide, narrow) left margin in pixels. Longer labels are truncated.
        opacity: The opacity of the rows.
    """
    chart = Chart(
        "balance",
        "How unlike the two groups are in each control, before and after adjustment, "
        f"against a pass mark of {_BALANCE_THRESHOLD}.",
        Axis(title, (0, 0.8), hold=extent("balance", "before", "after")),
        Axis(None, (row_count, 0)),
        height=height,
        margin=((24, 14, 42, label_width[0]), (22, 10, 38, label_width[1])),
    )
    chart.band(0, _BALANCE_THRESHOLD, color="fine", opacity=0.7)
    chart.text("Passes", 0, Px(-10), color="target", size=SMALL_FONT_SIZE, weight=600)
    chart.key({"Hollow: before. Solid: after": "muted"}, weight=400)

    y = "$row + 0.5"
    tooltip = "{$label}\nBefore {format($before, '.2f')}, after {format($after, '.2f')}"
    after_color = either(f"$after < {_BALANCE_THRESHOLD}", "target", "biased")
    chart.rule("balance", "$before", y, "$after", y, color="faint", opacity=opacity)
    chart.dots("balance", "$before", y, 5, color="paper", stroke="muted", opacity=opacity, tip=tooltip)
    chart.dots("balance", "$after", y, 5.5, color=after_color, opacity=opacity, tip=tooltip)
    max_length = select_by_layout(*(width // _CHARACTER_WIDTH_PIXELS for width in label_width))
    chart.add_row_labels(f"{{truncate($label, {max_length}, 'center')}}", y, "balance", opacity=opacity)
    return chart
