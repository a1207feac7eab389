"""Causal diagrams: directed graphs of labelled nodes at given positions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import altair as alt

from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.expressions import Expr, Px, quote_keyword, select_by_layout
from dmlexplainer.charts.marks import Data, Style, with_defaults
from dmlexplainer.charts.theme import BASE_FONT_SIZE, SMALL_FONT_SIZE
from dmlexplainer.estimators.linear_gaussian import CAUSAL_ORDERINGS

_ARROWHEAD_PATH = "'M1,0L-0.6,0.7L-0.3,0L-0.6,-0.7Z'"
_MAX_COMPACT_PADDING_PIXELS = 6
"""Nodes with at most this padding use the small font."""
_GLYPH_HALF_WIDTHS = dict.fromkeys("mwMW", 5.4) | dict.fromkeys("fijlrtI’ ", 2.1)
"""Approximate half widths of the wide and the narrow glyphs, in pixels."""
_DEFAULT_GLYPH_HALF_WIDTH = 3.6


@dataclass(frozen=True)
class Node:
    """A variable, centred at (x, y) in data units.

    `color`, `filled` and `opacity` may be expressions. A click applies `on_click`, such as "name=value".
    """

    label: str
    x: float
    y: float
    color: str = "ink"
    filled: Expr = 0
    opacity: Expr = 1
    on_click: str = ""


@dataclass(frozen=True)
class Arrow:
    """An edge between two nodes, given by their keys. `color`, `opacity` and `width` may be expressions."""

    source: str
    target: str
    color: str = "muted"
    opacity: Expr = 1
    width: Expr = 1.5


def draw_arrows(chart: Chart, data: Data, x: Px, y: Px, x2: Px, y2: Px, **style: Any) -> None:
    """Draw an arrow per row from (x, y) to (x2, y2), in pixels."""
    width = style.pop("width", 1.5)
    chart.rule(data, x, y, x2, y2, width=width, **style)
    angle_degrees = f"atan2(({y2}) - ({y}), ({x2}) - ({x})) * 180 / PI"
    head_style = with_defaults(style, opacity=1)
    chart.dots(data, x2, y2, f"4 + {width}", shape=_ARROWHEAD_PATH, angle=angle_degrees, **head_style)


def build_complete_graphs(
    node_layout: Mapping[str, tuple[str, float, float]], column_count: int
) -> list[tuple[dict[str, Node], list[Arrow]]]:
    """Build the six complete acyclic graphs on X, D and Y, each in its own unit square of a grid.

    Args:
        node_layout: For each variable, its label and its x and y within a unit square.
        column_count: The number of graphs in a row of the grid.

    Returns:
        Each graph's nodes and arrows. A node's key is its variable followed by the graph's index.
    """
    graphs = []
    for index, ordering in enumerate(CAUSAL_ORDERINGS):
        row, column = divmod(index, column_count)
        nodes = {
            f"{variable}{index}": Node(label, column + x, row + y)
            for variable, (label, x, y) in node_layout.items()
        }
        arrows = [Arrow(f"{cause}{index}", f"{effect}{index}") for cause, effect in combinations(ordering, 2)]
        graphs.append((nodes, arrows))
    return graphs


def draw_graph(chart: Chart, nodes: Mapping[str, Node], arrows: Sequence[Arrow], padding: float = 10) -> None:
    """Draw `nodes` as rounded boxes, with `padding` pixels beside each label, and `arrows` between them."""
    _draw_edges(chart, nodes, arrows, padding)
    _draw_nodes(chart, nodes.values(), padding)


def _draw_edges(chart: Chart, nodes: Mapping[str, Node], arrows: Sequence[Arrow], padding: float) -> None:
    """Draw each arrow from the boundary of its source's box to the boundary of its target's."""
    rows = []
    for index, arrow in enumerate(arrows):
        source, target = nodes[arrow.source], nodes[arrow.target]
        source_columns = {"ax": source.x, "ay": source.y, "aw": _estimate_half_width(source, padding)}
        target_columns = {"bx": target.x, "by": target.y, "bw": _estimate_half_width(target, padding)}
        rows.append({"i": index, **source_columns, **target_columns})

    def build_exit_fraction(half_width_column: str) -> str:
        """Build the fraction of the line between the centres that is inside a box, with a small gap."""
        horizontal = f"(datum.{half_width_column} + 3) / (abs(datum.dx) + 1e-6)"
        vertical = f"{_compute_half_height(padding) + 2} / (abs(datum.dy) + 1e-6)"
        return f"min({horizontal}, {vertical})"

    def add_geometry_columns(layer: alt.Chart) -> alt.Chart:
        """Add the pixel offsets `dx` and `dy` between the centres, and the fractions `start` and `end`."""
        arrowhead_fraction = "5 / hypot(datum.dx, datum.dy)"
        return layer.transform_calculate(
            dx="scale('x', datum.bx) - scale('x', datum.ax)",
            dy="scale('y', datum.by) - scale('y', datum.ay)",
            start=build_exit_fraction("aw"),
            end=f"1 - {build_exit_fraction('bw')} - {arrowhead_fraction}",
        )

    def interpolate_position(fraction: str) -> tuple[Px, Px]:
        return Px(f"scale('x', $ax) + $dx * {fraction}"), Px(f"scale('y', $ay) + $dy * {fraction}")

    draw_arrows(
        chart,
        rows,
        *interpolate_position("$start"),
        *interpolate_position("$end"),
        width=_select_by_row(arrow.width for arrow in arrows),
        transform=add_geometry_columns,
        color=_select_by_row(quote_keyword(arrow.color) for arrow in arrows),
        opacity=_select_by_row(arrow.opacity for arrow in arrows),
    )


def _draw_nodes(chart: Chart, nodes: Collection[Node], padding: float) -> None:
    rows = [
        {
            "i": index,
            "x": node.x,
            "y": node.y,
            "w": _estimate_half_width(node, padding),
            "label": node.label,
            "set": node.on_click,
        }
        for index, node in enumerate(nodes)
    ]
    color = _select_by_row(quote_keyword(node.color) for node in nodes)
    is_filled = _select_by_row(node.filled for node in nodes)
    style: Style = {
        "opacity": _select_by_row(node.opacity for node in nodes),
        "cursor": "$set ? 'pointer' : 'default'",
    }
    half_height = _compute_half_height(padding)
    left, right = Px("scale('x', $x) - $w"), Px("scale('x', $x) + $w")
    top, bottom = Px(f"scale('y', $y) - {half_height}"), Px(f"scale('y', $y) + {half_height}")
    fill = f"{is_filled} ? {color} : 'paper'"
    chart.rect(
        rows, left, top, right, bottom, color=fill, stroke=color, width=1.25, corner=half_height, **style
    )
    text_color = f"{is_filled} ? 'paper' : {color}"
    wide_font_size = BASE_FONT_SIZE if padding > _MAX_COMPACT_PADDING_PIXELS else SMALL_FONT_SIZE
    size = select_by_layout(wide_font_size, SMALL_FONT_SIZE)
    chart.text("{$label}", "$x", "$y", rows, align="center", color=text_color, weight=600, size=size, **style)


def _compute_half_height(padding: float) -> float:
    """Compute half the height of a node's box, in pixels."""
    return 6 + 0.7 * padding


def _estimate_half_width(node: Node, padding: float) -> float:
    """Estimate half the width of a node's box, in pixels, from the glyphs of its label."""
    return sum(_GLYPH_HALF_WIDTHS.get(glyph, _DEFAULT_GLYPH_HALF_WIDTH) for glyph in node.label) + padding


def _select_by_row(values: Iterable[Expr]) -> str:
    """Build an expression that indexes `values` by the column `i`, since a cell cannot hold an expression."""
    return f"[{', '.join(map(str, values))}][$i]"
