"""Adapts an ordinary Altair chart to the panel interface that the builder compiles."""

from typing import Any

import altair as alt

from dmlexplainer.charts.marks import Layer, find_caller_line
from dmlexplainer.resources import FIGURE_WIDTHS

_PADDING_PIXELS = 4
_AXIS_WIDTH_PIXELS = 60
_DEFAULT_HEIGHT_PIXELS = 340
_MAX_NARROW_HEIGHT_PIXELS = 260


class AltairPanel:
    """An Altair chart with the attributes and methods that the builder uses on a `Chart`.

    Args:
        chart: The Altair chart. Its `name` is the panel's, and its `description`, or else its title, is the
            text alternative.
        number: Its position among the figure's Altair charts, from 1. It names a chart that has no `name`.
    """

    def __init__(self, chart: Any, number: int) -> None:
        self.chart = chart
        self.line_number = find_caller_line()
        self.signals: dict[str, str] = {}
        self.name = _get_property(chart, "name", f"chart{number}")
        self.summary = _get_property(chart, "description", _get_property(chart, "title", "A chart."))
        wide_height = _get_property(chart, "height", _DEFAULT_HEIGHT_PIXELS)
        self.width = FIGURE_WIDTHS
        self.height = wide_height, min(wide_height, _MAX_NARROW_HEIGHT_PIXELS)

    @property
    def is_single_view(self) -> bool:
        """False for facets and concatenations, which Vega-Lite cannot fit to a given size."""
        return isinstance(self.chart, alt.Chart | alt.LayerChart)

    def get_view_size(self, narrow: bool) -> dict[str, Any]:
        """Return the top-level Vega properties that differ between the wide and the narrow layout."""
        if isinstance(self.chart, alt.VConcatChart):
            return {"width": self.width[narrow] - _AXIS_WIDTH_PIXELS, "padding": _PADDING_PIXELS}
        if not self.is_single_view:
            return {"padding": _PADDING_PIXELS}  # the builder divides the width among the views
        return {
            "width": self.width[narrow],
            "height": self.height[narrow],
            "padding": _PADDING_PIXELS,
            "autosize": {"type": "fit", "contains": "padding", "resize": True},
        }

    def get_layers(self) -> list[Layer]:
        """Return the whole chart as one unnamed layer."""
        return [Layer("", self.chart, line_number=self.line_number)]

    def to_vega_lite(self, layers: list[Layer]) -> dict[str, Any]:
        """Convert the chart to a validated spec with tooltips on. `get_view_size` overrides its size."""
        chart = self.chart.properties(width=100, height=100) if self.is_single_view else self.chart
        spec: dict[str, Any] = chart.to_dict()
        spec["config"]["mark"] = {"tooltip": True} | spec["config"].get("mark", {})
        return spec


def _get_property(chart: Any, name: str, default: Any) -> Any:
    """Return an Altair chart's property if it has the type of `default`, and otherwise `default`."""
    value = getattr(chart, name, alt.Undefined)
    return value if isinstance(value, type(default)) else default
