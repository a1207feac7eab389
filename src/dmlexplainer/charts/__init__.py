"""The charting API that a scene's figure.py imports, documented in docs/scenes.md.

It builds Vega-Lite specs with Altair. It runs only in the builder, never in the browser.
"""

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.canvas import NO_MARGIN
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.diagnostics import HISTOGRAM_BAR_EDGES, create_balance_plot, create_overlap_plot
from dmlexplainer.charts.discs import draw_outcome_discs
from dmlexplainer.charts.dot_plots import dot_plot, draw_dot_stacks
from dmlexplainer.charts.expressions import (
    BOTTOM,
    HEADER_Y,
    LEFT,
    OUTER_LEFT,
    RIGHT,
    TOP,
    Px,
    either,
    extent,
    mix,
    pinned,
    quantize_color,
    select_by_layout,
    to_pixels,
)
from dmlexplainer.charts.figure import Figure, Guess, Tiles, Words
from dmlexplainer.charts.graphs import Arrow, Node, build_complete_graphs, draw_arrows, draw_graph
from dmlexplainer.charts.interval_plots import COVERAGE_COLOR, interval_plot
from dmlexplainer.charts.panes import Pane, between
from dmlexplainer.charts.reference_marks import (
    TRUTH,
    draw_break_even_line,
    draw_guess_marker,
    draw_guess_note,
    draw_reference_line,
)
from dmlexplainer.charts.scatter import (
    DEMAND_AXIS,
    DEMAND_COLOR,
    EXPOSURE_LEGEND,
    INTENT_AXIS,
    RECENCY_AXIS,
    draw_demand_legend,
    draw_regression_line,
    sloped,
)
from dmlexplainer.charts.theme import SMALL_FONT_SIZE

__all__ = [
    "BOTTOM",
    "COVERAGE_COLOR",
    "DEMAND_AXIS",
    "DEMAND_COLOR",
    "EXPOSURE_LEGEND",
    "HEADER_Y",
    "HISTOGRAM_BAR_EDGES",
    "INTENT_AXIS",
    "LEFT",
    "NO_MARGIN",
    "OUTER_LEFT",
    "RECENCY_AXIS",
    "RIGHT",
    "SMALL_FONT_SIZE",
    "TOP",
    "TRUTH",
    "Arrow",
    "Axis",
    "Chart",
    "Figure",
    "Guess",
    "Node",
    "Pane",
    "Px",
    "Tiles",
    "Words",
    "between",
    "build_complete_graphs",
    "create_balance_plot",
    "create_overlap_plot",
    "dot_plot",
    "draw_arrows",
    "draw_break_even_line",
    "draw_demand_legend",
    "draw_dot_stacks",
    "draw_graph",
    "draw_guess_marker",
    "draw_guess_note",
    "draw_outcome_discs",
    "draw_reference_line",
    "draw_regression_line",
    "either",
    "extent",
    "interval_plot",
    "mix",
    "pinned",
    "quantize_color",
    "select_by_layout",
    "sloped",
    "to_pixels",
]
