"""Compiles the charts of `dmlexplainer.charts`, through Vega-Lite, to Vega specs for the page."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from dmlexplainer.builder.figures.chart_analysis import ChartDefinition, ChartInputs, analyze_charts
from dmlexplainer.builder.figures.name_checker import NameChecker, read_palette_colours
from dmlexplainer.builder.source_errors import shorten_reason
from dmlexplainer.resources import FIGURE_WIDTHS

_VEGA_LITE_VERSION = "6.4"
_COLOUR_CHANNELS = ("color", "fill", "stroke")
_COLOUR_CONTAINERS = ("value", "scale", "range", "condition")
"""Inside a colour channel, these keys also hold colours."""
_NAME_IN_ALTAIR_ERROR = re.compile(r"""(?:["'`]|^(?=\w+ encoding))(\w+)""")

# The horizontal space in a faceted or concatenated chart, in pixels.
_OUTER_MARGIN = 50
_VIEW_PADDING = 10
_VIEW_AXIS_WIDTH = 45
"""Each concatenated view has its own y axis, whereas facets share one."""


def compile_charts(charts: Sequence[Any], checker: NameChecker | None = None) -> list[dict[str, Any]]:
    """Compile `charts`. With a `checker`, validate their names, and report errors at their source lines.

    Returns:
        For each chart: "spec", a Vega spec without data; "sizes", of the wide and the narrow view; "tables"
        and "readouts", the names that the page must supply; and "roles", each mark's interactive behaviour.
    """
    definitions = [_create_definition(chart, checker) for chart in charts]
    return [
        _create_chart_spec(definition, inputs, checker)
        for definition, inputs in zip(definitions, analyze_charts(definitions, checker), strict=True)
    ]


def _create_definition(chart: Any, checker: NameChecker | None) -> ChartDefinition:
    layers = chart.get_layers()
    vega_lite = _convert_to_vega_lite(chart, layers, checker)
    inline_datasets = vega_lite.pop("datasets", {})
    vega_lite = _resolve_data_references(vega_lite, inline_datasets)
    return ChartDefinition(chart, layers, _resolve_palette_colours(vega_lite))


def _convert_to_vega_lite(chart: Any, layers: list[Any], checker: NameChecker | None) -> dict[str, Any]:
    """Serialize `chart`. Altair detects some errors only now, when their line is no longer on the stack."""
    try:
        return dict(chart.to_vega_lite(layers))
    except Exception as error:
        if not checker:
            raise
        line_number = next(
            (layer.line_number for layer in layers if not _is_valid_layer(layer)), chart.line_number
        )
        quoted_name = _NAME_IN_ALTAIR_ERROR.search(str(error))
        raise checker.with_context(line_number).create_refusal(
            shorten_reason(str(error)), quoted_name[1] if quoted_name else ""
        ) from error


def _is_valid_layer(layer: Any) -> bool:
    try:
        layer.chart.to_dict(validate=not layer.name)
    except Exception:
        return False
    return True


def _resolve_data_references(spec: Any, inline_datasets: Mapping[str, Any]) -> Any:
    """Make each "data" a named table, or inline rows. Altair takes the name in `Chart("weeks")` for a URL."""
    if isinstance(spec, list):
        return [_resolve_data_references(item, inline_datasets) for item in spec]
    if not isinstance(spec, dict):
        return spec
    resolved = {
        key: value if key == "data" else _resolve_data_references(value, inline_datasets)
        for key, value in spec.items()
    }
    if isinstance(data := spec.get("data"), dict) and (name := data.get("name", data.get("url"))):
        resolved["data"] = {"values": inline_datasets[name]} if name in inline_datasets else {"name": name}
    return resolved


def _resolve_palette_colours(spec: Any, is_colour: bool = False) -> Any:
    """Replace the palette's colour names with CSS variables, so that a plain Altair chart can use them."""
    if isinstance(spec, list):
        return [_resolve_palette_colours(item, is_colour) for item in spec]
    if isinstance(spec, dict):
        colour_keys = _COLOUR_CHANNELS + _COLOUR_CONTAINERS if is_colour else _COLOUR_CHANNELS
        return {
            key: value if key == "data" else _resolve_palette_colours(value, key in colour_keys)
            for key, value in spec.items()
        }
    return f"var(--{spec})" if is_colour and spec in read_palette_colours() else spec


def _create_chart_spec(
    definition: ChartDefinition, inputs: ChartInputs, checker: NameChecker | None
) -> dict[str, Any]:
    import vl_convert

    from dmlexplainer.charts.marks import build_mark_query_expression

    chart, layers, vega_lite = definition
    spec: Any = vl_convert.vegalite_to_vega(dict(vega_lite), vl_version=_VEGA_LITE_VERSION)
    spec.pop("$schema", None)
    _divide_width_among_views(spec)

    datasets = [part for dataset in spec.get("data", []) for part in _split_leading_filter(dataset)]
    # Vega-Lite does not declare a table that only an expression reads.
    undeclared_tables = inputs.tables - {dataset["name"] for dataset in datasets}
    spec["data"] = [*({"name": name} for name in sorted(undeclared_tables)), *datasets]

    derived_signals = chart.signals | {"mark_query_result": build_mark_query_expression(layers)}
    spec["signals"] = [
        *spec.get("signals", []),
        *({"name": name, "update": expression} for name, expression in derived_signals.items()),
    ]
    return {
        "spec": spec,
        "sizes": [chart.get_view_size(is_narrow) for is_narrow in (False, True)],
        "tables": [dataset["name"] for dataset in spec["data"] if _is_result_table(dataset, checker)],
        "readouts": inputs.readouts,
        "roles": {f"{layer.name}_marks": layer.role for layer in layers if layer.role},
    }


def _is_result_table(dataset: Mapping[str, Any], checker: NameChecker | None) -> bool:
    """Return whether the page must fill the Vega `dataset` from the scene's result."""
    has_own_rows = "values" in dataset or "source" in dataset
    is_selection_store = dataset["name"].endswith("_store")
    return (
        not has_own_rows
        and not is_selection_store
        and (not checker or dataset["name"] in checker.result["tables"])
    )


def _split_leading_filter(dataset: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Move a leading filter into a dataset of its own.

    Vega copies every source row of a dataset that has a formula, even the rows that a filter drops first.
    """
    first_transform, *other_transforms = dataset.get("transform") or [{}]
    if first_transform.get("type") != "filter" or not other_transforms or "source" not in dataset:
        return [dataset]
    filtered = {
        "name": f"{dataset['name']}_kept",
        "source": dataset["source"],
        "transform": [first_transform],
    }
    return [filtered, {**dataset, "source": filtered["name"], "transform": other_transforms}]


def _divide_width_among_views(spec: dict[str, Any]) -> None:
    """Size the views of a facet or a concatenation in place, since Vega-Lite cannot fit them to a width."""
    wide_width, narrow_width = FIGURE_WIDTHS
    available_width = f"(narrow ? {narrow_width} : {wide_width}) - {_OUTER_MARGIN}"
    for signal in spec.get("signals", []):
        is_facet = signal["name"].endswith("child_width")
        if is_facet or signal["name"].endswith("childWidth"):
            margin = _VIEW_PADDING if is_facet else _VIEW_PADDING + _VIEW_AXIS_WIDTH
            spec["layout"]["padding"] = _VIEW_PADDING
            signal.pop("value", None)
            signal["update"] = f"({available_width}) / ({_get_column_count(spec)}) - {margin}"


def _get_column_count(spec: Mapping[str, Any]) -> str | int:
    """Return the number of views in a row, as a number or a Vega expression."""
    facet_domains = [dataset["name"] for dataset in spec["data"] if dataset["name"].endswith("facet_domain")]
    view_count = f"length(data('{facet_domains[0]}'))" if facet_domains else len(spec["marks"])
    columns = spec["layout"].get("columns", view_count)
    column_count: str | int = columns["signal"] if isinstance(columns, dict) else columns
    return column_count
