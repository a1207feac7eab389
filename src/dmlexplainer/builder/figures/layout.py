"""Computes a figure's proportions, so that the CSS can size it before any script runs.

Every pair of sizes here is (wide layout, narrow layout), in the pixels of `FIGURE_WIDTHS`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dmlexplainer.resources import FIGURE_WIDTHS

# These must match site/css/figure.css.
_TEXT_LINE_HEIGHTS = 20.25, 17.6
_TEXT_PADDINGS = 16, 12
_TILE_HEIGHTS = 52, 42
_SLOT_GAP = 4

Slot = Sequence[Sequence[Mapping[str, Any]]]
"""A position in the figure: the groups of compiled panels, of which each step shows one."""


class FigureLayout(NamedTuple):
    """Each slot's width, as a percentage of the figure's, and the figure's ratio of width to height."""

    wide_percentages: list[float]
    narrow_percentages: list[float]
    wide_aspect_ratio: float
    narrow_aspect_ratio: float


def compute_figure_layout(slots: Sequence[Slot]) -> FigureLayout:
    wide_percentages, wide_aspect_ratio = _measure_slots(slots, layout_index=0)
    narrow_percentages, narrow_aspect_ratio = _measure_slots(slots, layout_index=1)
    return FigureLayout(wide_percentages, narrow_percentages, wide_aspect_ratio, narrow_aspect_ratio)


def _measure_slots(slots: Sequence[Slot], layout_index: int) -> tuple[list[float], float]:
    """Return the slots' width percentages and the figure's aspect ratio, in one of the two layouts."""
    figure_width = FIGURE_WIDTHS[layout_index]
    percentages, figure_height = [], 0.0
    for slot in slots:
        slot_width = sum(panel.get("width", FIGURE_WIDTHS)[layout_index] for panel in slot[0])
        percentage = int(1e4 * slot_width / figure_width) / 100  # rounded down, so that a row never wraps
        slot_height = max(_get_panel_height(panel, layout_index) for group in slot for panel in group)
        # Slots that share a row each add their fraction of its height.
        figure_height += (slot_height + _SLOT_GAP) * percentage / 100
        percentages.append(percentage)
    return percentages, round(figure_width / figure_height, 3)


def _get_panel_height(panel: Mapping[str, Any], layout_index: int) -> float:
    if panel["kind"] == "chart":
        return float(panel["height"][layout_index])
    if panel["kind"] == "words":
        return float(
            panel["lines"][layout_index] * _TEXT_LINE_HEIGHTS[layout_index] + _TEXT_PADDINGS[layout_index]
        )
    return _TILE_HEIGHTS[layout_index]
