"""Dot plots of sampling distributions: one dot per simulated dataset, stacked in bins along the x axis.

They draw the tables "methods" and "estimates" from `studies.summary.summarise`.
"""

import altair as alt

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.estimate_rows import ALL_ROWS, create_row_chart
from dmlexplainer.charts.expressions import (
    FOOTER_Y,
    LEFT,
    OUTER_LEFT,
    RIGHT,
    Expr,
    Px,
    either,
    select_by_layout,
    to_expression,
    to_pixels,
)
from dmlexplainer.charts.marks import Style
from dmlexplainer.charts.theme import SMALL_FONT_SIZE
from dmlexplainer.estimators.estimate import Z_CRITICAL_5_PERCENT

_MIN_DOT_SPACING_PIXELS = 3.8, 3.3
"""In the wide and the narrow layout."""
_MAX_DOT_SPACING_PIXELS = 12
_MIN_DRAWN_RUNS = 20
_STACK_HEADROOM = 1.3
"""Sampling noise makes some stacks about a third taller than the density predicts."""
_MAX_NARROW_LABEL_LENGTH = 50
"""The characters of a method's label and summary that fit on one line of the narrow layout."""


def dot_plot(
    methods: int,
    title: str,
    domain: tuple[Expr, Expr],
    height: tuple[int, int],
    shown: Expr = ALL_ROWS,
    unit: str = "dataset",
    runs: Expr = "runs",
    least: Expr = 1,
    placebo: int | None = None,
    first: Expr = 0,
    held: tuple[str, str] = ("low", "high"),
) -> Chart:
    """Create the panel "estimates", with a row of stacked dots for each method.

    Args:
        methods: The number of rows in the table "methods".
        title: The x axis's title.
        domain: The x axis's initial (low, high) ends.
        height: The (wide, narrow) height in pixels.
        shown: The exclusive end of the visible rows. A fractional row is partly transparent.
        unit: What one run simulates, in the singular.
        runs: The number of runs that the study has when it is complete.
        least: The minimum for the end of the rows that the height is divided among.
        placebo: The index of a row whose true value is zero, if any.
        first: The first visible row.
        held: Two columns of "methods". The axis grows to contain the minimum of the first and the maximum
            of the second.
    """
    summary = (
        f"Each method's estimates, one dot per simulated {unit}, piled up around or away from the truth."
    )
    end_row = f"min(max({shown}, {least}), {methods})"
    lowest, _ = _build_column_extent(held[0], (first, ALL_ROWS))
    _, highest = _build_column_extent(held[1], (first, ALL_ROWS))
    chart = create_row_chart(
        "estimates",
        summary,
        Axis(title, domain, ticks=7, hold=["r.truth", lowest, highest]),
        row_count=methods,
        visible_rows=(first, end_row),
        height=height,
        truth="r.truth",
        truth_label="Truth {t.truth}",
        placebo_row=placebo,
    )
    row_opacity = f"clamp({shown} - $row, 0, 1)"
    is_row_in_view = f"({first} - 0.2 < $row && $row + 0.8 < {end_row})"
    chart.rule("methods", LEFT, "$row + 1", RIGHT, "$row + 1", color="grid", width=1, where=is_row_in_view)
    # A row is 1 high in data units, less some pixels that stay free for the narrow layout's label.
    max_stack_height = f"1 - {select_by_layout(8, 20)} * ({end_row} - {first}) / height"
    dot_opacity = f"({is_row_in_view} ? {row_opacity} : 0)"
    draw_dot_stacks(chart, "$row + 1", max_stack_height, dot_opacity, unit, runs, (first, end_row))
    _draw_method_labels(chart, row_opacity, is_row_in_view)
    _draw_legend(chart, unit, runs)
    return chart


def draw_dot_stacks(
    chart: Chart,
    baseline: Expr,
    max_height: Expr,
    opacity: Expr,
    unit: str,
    runs: Expr = "runs",
    visible_rows: tuple[Expr, Expr] = (0, ALL_ROWS),
    x_offset: Expr = 0,
    x_range: tuple[Expr, Expr] = ("x_domain[0]", "x_domain[1]"),
) -> None:
    """Draw the table "estimates" as stacked dots, coloured by whether each interval covers the truth.

    The dots are as large as the most concentrated visible distribution allows. If even the smallest would
    not fit, only the first runs are drawn, and the signal `drawn` holds their number.

    Args:
        chart: The chart to draw on.
        baseline: The y on which a row's stacks stand.
        max_height: The height available to a stack, in y units.
        opacity: The dots' opacity.
        unit: What one run simulates, in the singular.
        runs: The number of runs that the study has when it is complete.
        visible_rows: The start and the exclusive end of the rows that determine the dot size.
        x_offset: An offset for each estimate, in x units, which lets distributions stand side by side.
        x_range: Estimates outside this range are not drawn, but counted at its ends.
    """
    _define_dot_size_signals(chart, max_height, runs, visible_rows)
    baseline_pixels = to_pixels("y", baseline)
    overflow_side = to_expression(f"$estimate < {x_range[0]} ? -1 : $estimate > {x_range[1]} ? 1 : 0")

    def aggregate_stacks(layer: alt.Chart) -> alt.Chart:
        """Make a row per method, bin and coverage, with `dots` dots, `rise` pixels apart, above `first`."""
        members = alt.AggregatedFieldDef("values", "estimate", **{"as": "members"})  # for the tooltips
        bin_pixels = to_expression(f"round(scale('x', $estimate + {x_offset}) / pitch) * pitch")
        return (
            layer.transform_filter(f"datum.run < drawn && !({overflow_side})")
            .transform_calculate(bin=bin_pixels)
            .transform_aggregate([members], dots="count()", groupby=["row", "bin", "covers"])
            .transform_joinaggregate(all="sum(dots)", groupby=["row", "bin"])
            .transform_joinaggregate(tallest="max(all)", groupby=["row"])
            .transform_calculate(
                rise=to_expression("min(pitch, room / $tallest)"),
                first=to_expression("$covers ? 0 : $all - $dots"),
            )
        )

    def count_overflow(layer: alt.Chart) -> alt.Chart:
        """Make a row per method and `side`, -1 or 1, with the number of `dots` beyond that end."""
        return (
            layer.transform_filter(f"datum.run < drawn && ({overflow_side})")
            .transform_calculate(side=overflow_side)
            .transform_aggregate(dots="count()", groupby=["row", "side"])
        )

    # A stack is one dashed line with round caps, so a thousand dots cost a few dozen SVG elements.
    chart.rule(
        "estimates",
        Px("$bin"),
        Px(f"{baseline_pixels} - pitch / 2 - 1 - $first * $rise"),
        Px("$bin"),
        Px(f"{baseline_pixels} - pitch / 2 - 1.2 - ($first + $dots - 1) * $rise"),
        transform=aggregate_stacks,
        color=either("$covers", "target", "biased"),
        width="pitch - 0.7",
        dash="[0, $rise]",
        strokeCap="round",
        opacity=opacity,
        tip=_format_dot_tooltip(unit),
        key="run",
    )
    chart.text(
        "{$side < 0 ? '← ' + $dots : $dots + ' →'}",
        f"($side < 0 ? {x_range[0]} : {x_range[1]}) + {x_offset}",
        Px(f"{baseline_pixels} - min(room - 6, 20)"),
        "estimates",
        halo=True,
        transform=count_overflow,
        size=SMALL_FONT_SIZE,
        opacity=opacity,
        align=either("$side < 0", "left", "right"),
        color="muted",
        weight=600,
    )


def _define_dot_size_signals(
    chart: Chart, max_height: Expr, runs: Expr, visible_rows: tuple[Expr, Expr]
) -> None:
    """Define the signals that size the dots.

    `room` is `max_height` in pixels. `fill` is the number of runs at which the tallest stack would reach
    that height, with dots one pixel apart. `pitch` is the dot spacing in pixels, in steps of a half.
    `drawn` is the number of runs that fit at that spacing, to the nearest ten.
    """
    _, peak_density = _build_column_extent("peak", visible_rows)
    min_spacing = select_by_layout(*_MIN_DOT_SPACING_PIXELS)
    chart.define_signals(
        room=f"abs(scale('y', {to_expression(max_height)}) - scale('y', 0))",
        fill=f"room * width / (x_domain[1] - x_domain[0]) / ({_STACK_HEADROOM} * {peak_density})",
        pitch=f"clamp(floor(2 * sqrt(fill / {runs})) / 2, {min_spacing}, {_MAX_DOT_SPACING_PIXELS})",
        drawn=f"min({runs}, max({_MIN_DRAWN_RUNS}, 10 * round(fill / pitch / pitch / 10)))",
    )


def _build_column_extent(column: str, rows: tuple[Expr, Expr]) -> tuple[str, str]:
    """Build expressions for the minimum and the maximum of a column of "methods", over a range of `rows`."""
    values = f"slice(pluck(data('methods'), '{column}'), floor({rows[0]}), ceil({rows[1]}))"
    return f"extent({values})[0]", f"extent({values})[1]"


def _format_dot_tooltip(unit: str) -> str:
    """Build a dot's tooltip template: its method and run, its estimate, and its interval if it has one."""
    low, high = (f"format($estimate {sign} {Z_CRITICAL_5_PERCENT} * $se, '.3~r')" for sign in "-+")
    return (
        f"{{data('methods')[$row].label}}, {unit} {{$run + 1}}\n"
        "Estimate {format($estimate, '.3~r')}\n"
        f"{{$se ? '95% interval ' + {low} + ' to ' + {high} : ''}}"
    )


def _draw_method_labels(chart: Chart, row_opacity: str, is_row_in_view: str) -> None:
    """Draw each method's label and summary: in the left margin when wide, and above the row when narrow."""
    row_bottom = "scale('y', $row + 1)"
    narrow_y = Px("scale('y', $row) + 10")
    style: Style = {"halo": True, "where": is_row_in_view}
    label_y = Px(f"{row_bottom} - 28"), narrow_y
    label_color = either(f"{row_opacity} > 0.5", "ink", "muted")
    chart.add_row_labels("{$label}", label_y, "methods", weight=600, color=label_color, **style)

    is_too_long = f"narrow && length($label + $text) > {_MAX_NARROW_LABEL_LENGTH}"
    without_first_word = r"replace($text, regexp('^\\w+ '), '')"
    chart.text(
        f"{{{is_too_long} ? {without_first_word} : $text}}",
        (OUTER_LEFT, Px("width + 6")),
        (Px(f"{row_bottom} - 11"), narrow_y),
        "methods",
        align=("left", "right"),
        color="muted",
        size=SMALL_FONT_SIZE,
        opacity=row_opacity,
        **style,
    )


def _draw_legend(chart: Chart, unit: str, runs: Expr) -> None:
    """Draw the line under the chart that gives the number of dots and the meaning of their colours."""
    completed_runs = f"min(r.runs, {runs})"
    subset_text = f"'Showing ' + drawn + ' of ' + format({completed_runs}, ',')"
    wide_caption = f"{{drawn < {completed_runs} ? {subset_text} : 'One dot per {unit}'}}:"
    narrow_caption = f"{{min(drawn, {completed_runs})}} dots:"
    wide_caption_width = 92 + 6 * len(unit)  # estimated, in pixels
    entries = (
        ((wide_caption, narrow_caption), "1", "muted", 400),
        (("interval holds the truth", "covers"), select_by_layout(wide_caption_width, 56), "target", 600),
        (("misses it", "misses"), select_by_layout(wide_caption_width + 152, 101), "biased", 600),
    )
    for text, left_offset, color, weight in entries:
        x = Px(f"{left_offset} - padding.left")
        chart.text(text, x, FOOTER_Y, color=color, size=SMALL_FONT_SIZE, weight=weight)
