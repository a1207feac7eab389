"""Interval plots: one estimate per row, with its 95% confidence interval.

They draw a table from `studies.summary.intervals`.
"""

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.estimate_rows import ALL_ROWS, create_row_chart
from dmlexplainer.charts.expressions import LEFT, RIGHT, Expr, Px, either, extent, select_by_layout
from dmlexplainer.charts.marks import Style
from dmlexplainer.charts.theme import SMALL_FONT_SIZE

COVERAGE_COLOR = either("$bare", "model", either("$covers", "target", "biased"))
"""Neutral for an estimate without an interval, and otherwise by whether the interval covers the truth."""


def interval_plot(
    rows: int,
    title: str,
    domain: tuple[Expr, Expr],
    height: tuple[int, int],
    shown: Expr = ALL_ROWS,
    name: str = "intervals",
    truth_label: str = "Truth {t.truth}",
    format: str | None = None,
    truth: str = "r.truth",
    placebo: int | None = None,
) -> Chart:
    """Create a panel that shows estimates and their intervals against the true value.

    Args:
        rows: The number of rows in the table.
        title: The x axis's title.
        domain: The x axis's initial (low, high) ends. It grows to contain every interval.
        height: The (wide, narrow) height in pixels.
        shown: The number of visible rows. A fractional row is partly transparent.
        name: The name of both the table and the panel.
        truth_label: The text template that labels the true value.
        format: A d3 format for the x axis.
        truth: An expression for the true value.
        placebo: The index of a row whose true value is zero, if any.
    """
    chart = create_row_chart(
        name,
        "Estimates with their 95% intervals, against the truth.",
        Axis(title, domain, format, ticks=7, hold=[truth, *extent(name, "low", "high")]),
        row_count=rows,
        visible_rows=(0, rows),
        height=height,
        truth=truth,
        truth_label=truth_label,
        placebo_row=placebo,
    )
    draw_intervals(chart, name, opacity=f"clamp({shown} - $row, 0, 1)")
    return chart


def draw_intervals(chart: Chart, table: str, opacity: Expr = 1, color: str = COVERAGE_COLOR) -> None:
    """Draw each row of `table` as a labelled point and interval, between y = `$row` and `$row` + 1."""
    # The narrow layout has the text above the interval, instead of beside it.
    row_centre, narrow_offset = "scale('y', $row + 0.5)", select_by_layout(0, 8)
    interval_y = Px(f"{row_centre} + {narrow_offset}")
    text_y = Px(f"{row_centre} - {narrow_offset}")
    low, high = chart.x.format_value("$low"), chart.x.format_value("$high")
    tooltip = f"{{$label}}: {{$text}}\n{{$bare ? '' : '95% interval ' + {low} + ' to ' + {high}}}"

    chart.rule(table, LEFT, interval_y, RIGHT, interval_y, color="grid", width=1)
    chart.rule(
        table,
        "$low",
        interval_y,
        "$high",
        interval_y,
        color=color,
        width=3,
        strokeCap="round",
        opacity=opacity,
    )
    chart.point("$estimate", interval_y, 5.5, table, color=color, opacity=opacity, tip=tooltip)
    label_color = either(f"{opacity} > 0.5", "ink", "muted")
    chart.add_row_labels("{$label}", text_y, table, halo=True, color=label_color)

    value_style: Style = {"color": color, "size": SMALL_FONT_SIZE, "weight": 600, "opacity": opacity}
    chart.text(
        "{$text}", Px("width + 6"), text_y, table, halo=True, align="right", where="narrow", **value_style
    )
    value_style |= {"where": "!narrow", "placement": {"oppositeEndColumn": "low"}}
    chart.label("{$text}", "$high", interval_y, table, side="right", gap=11, **value_style)
