"""The layout that dot plots and interval plots share: one row per method, and a line at the true value."""

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.expressions import TOP, Expr, Px, select_by_layout
from dmlexplainer.charts.reference_marks import TRUTH, draw_reference_line

ALL_ROWS = 99
"""A row count greater than any chart's."""
_MARGIN = (24, 12, 42, 178), (22, 8, 38, 6)
"""Row labels are in the left margin when wide, and on a line above each row when narrow."""
_NARROW_LABEL_HEIGHT_PIXELS = 17


def create_row_chart(
    name: str,
    summary: str,
    x_axis: Axis,
    *,
    row_count: int,
    visible_rows: tuple[Expr, Expr],
    height: tuple[int, int],
    truth: str,
    truth_label: str,
    placebo_row: int | None,
) -> Chart:
    """Create a chart in which row i spans y = i to i + 1, from the top down.

    Args:
        name: The panel's name.
        summary: The text alternative.
        x_axis: The axis of the estimates.
        row_count: The total number of rows.
        visible_rows: The start and the exclusive end of the rows in view. They may be fractional.
        height: The (wide, narrow) height in pixels.
        truth: An expression for the true value.
        truth_label: The text template that labels it.
        placebo_row: The index of a row whose true value is zero, if any.
    """
    first_row, end_row = visible_rows
    chart = Chart(name, summary, x_axis, Axis(None, (end_row, first_row)), height=height, margin=_MARGIN)
    row_truth = truth
    if placebo_row is not None:
        draw_reference_line(chart, 0)
        row_truth = f"$row == {placebo_row} ? 0 : {truth}"
    # The line has a segment per row, so that it can skip the labels of the narrow layout.
    top = f"max(0, scale('y', $row) + {select_by_layout(0, _NARROW_LABEL_HEIGHT_PIXELS)})"
    bottom = "min(height, scale('y', $row + 1))"
    rows = [{"row": row} for row in range(row_count)]
    chart.rule(rows, row_truth, Px(top), row_truth, Px(bottom), where=f"{top} < {bottom}", **TRUTH)
    if placebo_row is None:
        chart.upright(truth, color="truth", width=1, opacity=0.18, where="narrow")
    chart.label(truth_label, truth, TOP, gap=4, color="truth")
    return chart
