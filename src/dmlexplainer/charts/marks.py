"""Converts a mark's data and style to an Altair layer whose properties are Vega expressions.

Expressions can use the scene's settings and view parameters by name, a readout's value as `r.name` and
its text as `t.name`, the current row as `$column`, and `narrow`, `width` and `height`.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import altair as alt

from dmlexplainer.charts.expressions import (
    compile_template,
    quote_keyword,
    rename_variables,
    to_expression,
    to_pixels,
)
from dmlexplainer.errors import format_unknown_name

Data = str | Sequence[Mapping[str, Any]] | None
"""A table's name, literal rows, or None for a single mark."""
Style = dict[str, Any]
"""The keyword arguments of a mark."""

_PROPERTY_ALIASES = {
    "width": "strokeWidth",
    "dash": "strokeDash",
    "weight": "fontWeight",
    "corner": "cornerRadius",
}
_POSITION_PROPERTIES = ("x", "x2", "y", "y2")
_COLOR_PROPERTIES = ("fill", "stroke")
_CONSTANT_PROPERTIES = {"strokeJoin", "orient"}
"""Properties whose value is passed to Vega-Lite as it is, never as an expression."""
_KEYWORD_PROPERTIES = {"align", "baseline", "shape", "cursor", "fontStyle", "strokeCap", "interpolate"}
"""Properties in which a bare word is a string, not a variable."""
_KNOWN_PROPERTIES = [
    *inspect.signature(alt.MarkDef).parameters,
    *_PROPERTY_ALIASES,
    *("where", "tip", "drag", "key", "label"),
]


def find_caller_line() -> int:
    """Return the line number of the innermost call from outside this package, for error messages."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def with_defaults(style: Mapping[str, Any], **defaults: Any) -> Style:
    """Return a copy of `style` with `defaults` for the properties that it lacks."""
    return defaults | dict(style)


@dataclass
class Layer:
    """One layer of a chart.

    Attributes:
        name: The Vega-Lite layer's name, or "" for the axes and for an Altair chart from the figure's author.
        chart: The Altair chart.
        role: What the page needs beyond the Vega spec: see `MarkRole` in site/src/charts/types.ts.
        query_expression: The expression for the tooltip, or for the [setting, value] pairs of a drag.
        line_number: The line of figure.py that created the layer.
    """

    name: str
    chart: Any
    role: dict[str, Any] = field(default_factory=dict)
    query_expression: str = ""
    line_number: int = field(default_factory=find_caller_line)

    @property
    def mark_name(self) -> str:
        """The name that Vega-Lite gives to this layer's mark in the compiled Vega spec."""
        return f"{self.name}_marks"

    @property
    def is_text(self) -> bool:
        mark = getattr(self.chart, "mark", None)
        return isinstance(mark, dict) and mark["type"] == "text"


def create_base_chart(data: Data) -> alt.Chart:
    """Create an Altair chart of `data` with no mark. None becomes one empty row."""
    return alt.Chart(alt.NamedData(data) if isinstance(data, str) else {"values": list(data or [{}])})


def create_layer(
    name: str,
    mark_type: str,
    data: Data,
    where: str | None = None,
    transform: Callable[[alt.Chart], alt.Chart] | None = None,
    tip: str | None = None,
    drag: Mapping[str, str] | None = None,
    key: str | None = None,
    role: Mapping[str, Any] = {},
    **style: Any,
) -> Layer:
    """Create a layer with one mark per row of `data`.

    Args:
        name: The layer's name, unique in its chart.
        mark_type: A Vega-Lite mark type, such as "point".
        data: The rows.
        where: A condition that selects rows.
        transform: A function that adds Altair transforms, which run after `where`.
        tip: The tooltip's text template. A mark with `drag` has no tooltip.
        drag: For each setting that dragging changes, an expression in `pointer.x` and `pointer.y`.
            A setting given as `$column` takes its name from the dragged row.
        key: The column by which a pinned row is matched in other layers. By default, the row's index is.
        role: Further entries for `Layer.role`.
        **style: Vega-Lite mark properties, or their aliases.

    Raises:
        NameError: `style` has an unknown property.
    """
    chart = create_base_chart(data)
    if where:
        chart = chart.transform_filter(to_expression(where))
    if transform:
        chart = transform(chart)
    properties = _convert_style(style)
    # Vega-Lite infers the orientation of a line or a rule from its encoding, so positions go there.
    positions = [channel for channel in _POSITION_PROPERTIES if channel in properties]
    chart = chart.encode(**{channel: alt.value(properties.pop(channel)) for channel in positions})
    chart.mark = {"type": mark_type, **properties}

    layer = Layer(name, chart, dict(role))
    if key:
        layer.role["keyColumn"] = key
    if drag:
        _make_draggable(layer, drag, is_single_point=data is None and mark_type == "point")
    elif tip:
        layer.query_expression = to_expression(compile_template(tip))
        layer.role = {"hasTooltip": True, "table": data if isinstance(data, str) else name} | layer.role
    return layer


def build_mark_query_expression(layers: Sequence[Layer]) -> str:
    """Build the expression that gives a mark's tooltip, or the settings for a drag position.

    The page sets the signal `mark_query` to `{mark, datum, x, y}`, and reads the value of this expression.
    """
    branches = "".join(
        f"mark_query.mark == '{layer.mark_name}' ? ({layer.query_expression}) : "
        for layer in layers
        if layer.query_expression
    )
    branches = rename_variables(branches, {"datum": "mark_query.datum", "pointer": "mark_query"})
    return f"!mark_query ? null : {branches}null"


def _make_draggable(layer: Layer, drag: Mapping[str, str], is_single_point: bool) -> None:
    """Set the query expression and the role of `layer` from the `drag` argument of `create_layer`."""
    pairs = ", ".join(
        f"[{setting if setting.startswith('$') else repr(setting)}, {value}]"
        for setting, value in drag.items()
    )
    layer.query_expression = to_expression(f"[{pairs}]")
    drag_axes = "".join(axis for axis in "xy" if any(f"pointer.{axis}" in value for value in drag.values()))
    follows_pointer = set(drag.values()) <= {"pointer.x", "pointer.y"}
    layer.role |= {
        "dragSettings": list(drag),
        "dragAxes": drag_axes,
        "dragsFromAnywhere": is_single_point and follows_pointer,
    }


def _convert_style(style: Style) -> dict[str, Any]:
    """Convert keyword arguments to Vega-Lite mark properties."""
    for name in style:
        if name not in _KNOWN_PROPERTIES:
            raise NameError(format_unknown_name("property", name, _KNOWN_PROPERTIES))
    return {_PROPERTY_ALIASES.get(name, name): _convert_value(name, value) for name, value in style.items()}


def _convert_value(property_name: str, value: Any) -> Any:
    """Convert a property's value to a constant or to `{"expr": ...}`."""
    if property_name in _CONSTANT_PROPERTIES:
        return value
    if property_name in _POSITION_PROPERTIES:
        value = to_pixels(property_name[0], value)
    elif property_name in _COLOR_PROPERTIES:
        value = f"'var(--' + ({quote_keyword(value)}) + ')'"
    elif property_name in _KEYWORD_PROPERTIES:
        value = quote_keyword(value)
    return {"expr": to_expression(value)} if isinstance(value, str | tuple) else value
