"""Quantitative axes whose domain stays fixed while settings change."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dmlexplainer.charts.expressions import Expr, select_by_layout, to_expression

_MAX_NARROW_TICK_COUNT = 4


@dataclass(frozen=True)
class Axis:
    """An axis and its scale.

    Attributes:
        title: The axis title. If it is None, the scale exists but no axis is drawn.
        domain: The (low, high) ends in data units.
        format: A d3 format for tick labels.
        ticks: An approximate tick count, a list of tick values, or a label for each value.
        hold: Expressions for values that must be inside the domain. If one is outside, the domain grows in
            steps of a quarter of its length, so that it does not change continuously while a slider moves.
        log: Whether the scale is logarithmic.
        label: An expression in `datum.value` for each tick's label.
    """

    title: str | None = None
    domain: tuple[Expr, Expr] = (0, 1)
    format: str | None = None
    ticks: int | Sequence[float] | Mapping[float, str] = 5
    hold: Sequence[str] = ()
    log: bool = False
    label: str | None = None

    def build_domain_expression(self) -> str:
        """Build the expression for `[low, high]`, extended to contain the values in `hold`."""
        low, high = (f"({end})" for end in self.domain)
        if not self.hold:
            return f"[{low}, {high}]"
        values = ", ".join(self.hold)
        step = f"(({high} - {low}) / 4)"
        extended_low = f"{low} - {step} * max(0, ceil(({low} - min({values})) / {step}))"
        extended_high = f"{high} + {step} * max(0, ceil((max({values}) - {high}) / {step}))"
        return f"[{extended_low}, {extended_high}]"

    def format_value(self, value: Expr) -> str:
        """Build the expression for `value` as text: a percentage, dollars, or three significant digits."""
        tick_format = self.format or ""
        if "%" in tick_format:
            value_format = ".1%"
        elif "$" in tick_format:
            value_format = "$,.0f"
        else:
            value_format = ",.3~r"
        return f"format({to_expression(value)}, '{value_format}')"

    def format_tooltip_line(self, value: Expr) -> str:
        """Build the text template "title: value", which is empty if the axis has no title."""
        return f"{self.title}: {{{self.format_value(value)}}}" if self.title else ""

    def build_encoding(self, channel: str) -> dict[str, Any]:
        """Build the Vega-Lite definition of `channel`, "x" or "y", whose domain is a signal."""
        scale = {"domain": {"expr": f"{channel}_domain"}, "nice": False, "zero": False}
        return {
            "datum": 1,
            "type": "quantitative",
            "scale": scale | {"type": "log" if self.log else "linear"},
            "axis": None if self.title is None else self._build_axis_properties(channel),
        }

    def _build_axis_properties(self, channel: str) -> dict[str, Any]:
        has_grid = channel == "y" and bool(self.ticks)
        # The chart draws the title itself, as a text mark.
        properties: dict[str, Any] = {"title": None, "grid": has_grid, "labelOverlap": False}
        if isinstance(self.ticks, int):
            narrow_count = min(self.ticks, _MAX_NARROW_TICK_COUNT)
            properties["tickCount"] = {"expr": select_by_layout(self.ticks, narrow_count)}
        else:
            properties["values"] = list(self.ticks)
        if isinstance(self.ticks, Mapping):
            labels = {f"{value:g}": label for value, label in self.ticks.items()}
            properties["labelExpr"] = f"{json.dumps(labels)}[datum.value]"
        if self.label:
            properties["labelExpr"] = self.label
        if self.format and self.format.endswith("~s") and not self.label:
            # As an axis format, it gives all ticks one SI prefix, so that zero reads "0k".
            properties["labelExpr"] = f"format(datum.value, '{self.format}')"
        elif self.format:
            properties["format"] = self.format
        return properties


NO_AXIS = Axis()
"""The default: a hidden scale from 0 to 1. Charts test for it by identity."""
