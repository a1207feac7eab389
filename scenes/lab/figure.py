"""The lab's two editable curves, the residual regression, and the Monte Carlo estimates.

Panels:
    spend, revenue: The curves m and g that the reader draws, over one dataset and the learner's fit. They
        read `weeks` and `scale`.
    left: That dataset's revenue against spend, after the selected subtractions. Reads `weeks` and `scale`.
    estimates: The Monte Carlo estimates. Reads `methods`, `estimates` and `scale`.

There are no view parameters. If the readout `own_world` is 1, the curves are hidden and the axes are named
after the reader's variables.
"""

from typing import Any

from dmlexplainer.charts import (
    OUTER_LEFT,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    Px,
    dot_plot,
    extent,
    sloped,
)
from dmlexplainer.studies.lab.curves import KNOT_SETTING_NAMES
from dmlexplainer.worlds.piecewise_linear import KNOTS

PANEL_HEIGHT = (225, 150)
CURVE_MARGIN = (26, 10, 24, 26), (24, 6, 22, 22)
IS_DRAWN_WORLD = "!r.own_world"
SCALE_ROW = "data('scale')[0]"


def build_domain(centre: str, half_width: str) -> tuple[str, str]:
    """Return the expressions for the ends of an axis that extends `half_width` either side of `centre`."""
    return f"{centre} - {half_width}", f"{centre} + {half_width}"


def create_curve_editor(name: str, column: str, title: str, symbol: str) -> Chart:
    """Create a panel in which the reader draws one curve against demand.

    Args:
        name: The panel's name, "spend" or "revenue", which also selects the curve's settings.
        column: The column of `weeks` to plot.
        title: The y axis title in the drawn world.
        symbol: The variable's name, "d" or "y", in the reader's code and in the table `scale`.
    """
    chart = Chart(
        name,
        f"{title} against demand: the curve that you draw, one dataset's weeks, and the learner's fit.",
        Axis(f"{{{IS_DRAWN_WORLD} ? 'Demand' : 'First column of X'}}", (-3.3, 3.3), ticks=[]),
        Axis(
            f"{{{IS_DRAWN_WORLD} ? '{title}' : 'Your {symbol}'}}",
            build_domain(f"{SCALE_ROW}.{symbol}_middle", f"6 * {SCALE_ROW}.{symbol}"),
            ticks=3,
            label=f"{IS_DRAWN_WORLD} ? datum.label : ''",
        ),
        width=(240, 164),
        height=PANEL_HEIGHT,
        margin=CURVE_MARGIN,
    )
    chart.dots("weeks", "$demand", f"${column}", (1.7, 1.3), color="faint", opacity=0.5, tip=None)
    has_fit = f"{IS_DRAWN_WORLD} && subtract_{name}"
    chart.line(
        "weeks", "$demand", f"${column}_fit", color="model", width=2.5, where=has_fit, tip=None, clip=True
    )
    chart.note("Learner’s fit", "bottom right", color="model", size=SMALL_FONT_SIZE, where=has_fit)
    chart.note("Draw here", "top left", color="truth", size=SMALL_FONT_SIZE, where=IS_DRAWN_WORLD)
    chart.curve(
        dict(zip(KNOTS.tolist(), KNOT_SETTING_NAMES[name], strict=True)),
        freehand=True,
        width=1.25,
        color="truth",
        where=IS_DRAWN_WORLD,
    )
    return chart


residual_chart = Chart(
    "left",
    "One dataset's revenue against its spend, after the subtractions, with their slope and the truth.",
    Axis(
        f"{{{IS_DRAWN_WORLD} && subtract_spend ? 'Spend, less its fit' : r.own_world ? 'Your d' : 'Spend'}}",
        build_domain("0", f"4 * {SCALE_ROW}.d"),
        ticks=[],
        hold=extent("weeks", "d"),
    ),
    Axis(
        f"{{{IS_DRAWN_WORLD} && subtract_revenue ? 'Revenue, less its fit' "
        ": r.own_world ? 'Your y' : 'Revenue'}",
        build_domain("0", f"4.5 * {SCALE_ROW}.y"),
        ticks=[],
        hold=extent("weeks", "y"),
    ),
    width=(200, 328),
    height=(PANEL_HEIGHT[0], 115),
    margin=((26, 4, 24, 12), (22, 6, 22, 4)),
)
residual_chart.dots("weeks", "$d", "$y", (1.7, 1.3), color="faint", opacity=0.6, tip=None)
sloped(residual_chart, "r.slope", color="model")
sloped(residual_chart, "r.truth", **TRUTH)
residual_chart.note("Slope {t.slope}", "top left", color="model", size=SMALL_FONT_SIZE)
residual_chart.note("Truth {t.truth}", "bottom right", color="truth", size=SMALL_FONT_SIZE)

METHOD_COUNT = "length(data('methods'))"
estimate_chart = dot_plot(
    3,
    "Estimated effect",
    build_domain("r.truth", f"{SCALE_ROW}.reach"),
    (280, 225),
    METHOD_COUNT,
    least=f"2 + {IS_DRAWN_WORLD}",
)

# Until the reader runs code, the third row is a placeholder.
has_placeholder = f"{IS_DRAWN_WORLD} && {METHOD_COUNT} < 3"
baseline_pixels = "scale('y', 3)"
narrow_label_y = Px("scale('y', 2) + 10")
estimate_chart.add_row_labels(
    "Yours",
    (Px(f"{baseline_pixels} - 28"), narrow_label_y),
    None,
    color="muted",
    weight=600,
    where=has_placeholder,
)
placeholder_style: dict[str, Any] = {
    "align": ("left", "right"),
    "color": "muted",
    "size": SMALL_FONT_SIZE,
    "where": has_placeholder,
}
estimate_chart.text(
    "no pile yet",
    (OUTER_LEFT, Px("width + 6")),
    (Px(f"{baseline_pixels} - 11"), narrow_label_y),
    **placeholder_style,
)

FIGURE = Figure(
    create_curve_editor("spend", "spend", "Usual spend", "d"),
    create_curve_editor("revenue", "baseline", "Revenue with no ads", "y"),
    residual_chart,
    estimate_chart,
)
