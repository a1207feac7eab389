"""Static analysis of charts in Vega-Lite: checks the names in them, and finds the data that they read."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dmlexplainer.builder.figures.expression_parser import ExpressionReferences, parse_expressions
from dmlexplainer.builder.figures.name_checker import NameChecker

Spec = Mapping[str, Any]
ReferencesByExpression = Mapping[str, ExpressionReferences]

_CHART_SIGNALS = ("narrow", "width", "height", "padding", "pointer", "pinned_mark")
"""Variables that every chart has, besides the scene's settings and view parameters."""
_ROW_EXPRESSION_KEYS = ("expr", "calculate", "filter", "test")
"""Vega-Lite properties that hold an expression in which `datum` is a row of the chart's data."""
_OTHER_EXPRESSION_KEYS = ("labelExpr", "signal", "update", "init")
"""Properties whose expressions have variables of their own. They are parsed, but not checked."""
_SUBCHART_KEYS = ("layer", "hconcat", "vconcat", "concat", "spec")
_UNCHECKED_KEYS = ("data", "datasets", "config")
_TRANSFORM_INPUT_KEYS = ("regression", "loess", "on", "density", "quantile", "fold", "flatten", "groupby")
"""Properties in which a transform names the columns that it reads."""
_DEFAULT_TRANSFORM_OUTPUTS = {
    "regression": ["coef", "rSquared"],
    "density": ["value", "density"],
    "fold": ["key", "value"],
    "quantile": ["prob", "value"],
}
"""The columns that these transforms add if they have no `as`."""
_DATA_DEPENDENT_TRANSFORMS = {"lookup", "pivot"}
"""Transforms whose output columns cannot be read from the spec."""


class ChartDefinition(NamedTuple):
    """A `Chart` or an `AltairPanel`, the result of its `get_layers`, and its Vega-Lite spec."""

    chart: Any
    layers: Sequence[Any]
    spec: Spec


@dataclass(frozen=True)
class ChartInputs:
    """The parts of a scene's result that a chart's expressions read."""

    tables: set[str]
    """The arguments of `data()`."""
    readouts: list[str] | None
    """Sorted names, or None if a name is computed, as in `r[key]`, so that any readout may be read."""


def analyze_charts(definitions: Sequence[ChartDefinition], checker: NameChecker | None) -> list[ChartInputs]:
    """Return each chart's inputs. All the charts' expressions are parsed in one Node process.

    Args:
        definitions: The charts of one figure.
        checker: The names that the charts may use, or None to skip the checks.

    Raises:
        Refusal: A chart names an unknown table, column, readout, parameter or colour.
    """
    expressions_by_chart = [_list_expressions(definition) for definition in definitions]
    references = parse_expressions(_flatten(expressions_by_chart))
    if checker:
        for definition in definitions:
            _check_chart(definition, checker, references)
    return [
        _find_inputs([references[expression] for expression in expressions])
        for expressions in expressions_by_chart
    ]


def _list_expressions(definition: ChartDefinition) -> list[str]:
    """List the expressions in a chart's signals, tooltips, drag handlers and spec."""
    candidates = [
        *definition.chart.signals.values(),
        *(layer.query_expression for layer in definition.layers),
        *_find_values(definition.spec, *_ROW_EXPRESSION_KEYS, *_OTHER_EXPRESSION_KEYS),
    ]
    return _select_expressions(candidates)


def _select_expressions(candidates: Iterable[Any]) -> list[str]:
    """Drop empty strings, and the predicate objects that `filter` and `test` also accept."""
    return [candidate for candidate in candidates if candidate and isinstance(candidate, str)]


def _find_inputs(references: Sequence[ExpressionReferences]) -> ChartInputs:
    tables = {table["name"] for reference in references for table in reference["tables"]}
    members = {
        variable["member"]
        for reference in references
        for variable in reference["variables"]
        if variable["name"] in ("r", "t")
    }
    return ChartInputs(tables, None if None in members else sorted(filter(None, members)))


def _check_chart(
    definition: ChartDefinition, checker: NameChecker, references: ReferencesByExpression
) -> None:
    """Check a chart's signals, selections and layers, each at the source line that defined it."""
    chart, layers, spec = definition
    checker = checker.with_context(chart.line_number, *_CHART_SIGNALS, *chart.signals, *_list_params(spec))
    for expression in chart.signals.values():
        checker.check_references(references[expression], columns=None)
    _check_selections(spec, checker)
    # Only a `Chart` has signals. Altair hoists the data that all its layers share to the top level.
    layer_specs = (
        [{"data": spec.get("data", {})} | layer for layer in spec["layer"]] if chart.signals else [spec]
    )
    for layer, layer_spec in zip(layers, layer_specs, strict=True):
        layer_checker = checker.with_context(layer.line_number)
        _check_spec(layer_spec, layer_checker, references, None, layer.query_expression)
        for setting in layer.role.get("dragSettings", []):
            if not setting.startswith("$"):  # `$column` takes the setting's name from the dragged row
                layer_checker.check_name("parameter", setting)


def _check_spec(
    spec: Spec,
    checker: NameChecker,
    references: ReferencesByExpression,
    inherited_columns: Collection[str] | None,
    query_expression: str = "",
) -> None:
    """Check the expressions and fields of a Vega-Lite spec and of the specs nested in it.

    Args:
        spec: A unit, layered, faceted or concatenated spec.
        checker: The names in scope.
        references: The references of every expression in `spec`.
        inherited_columns: The columns of the enclosing spec's data, or None if they are unknown.
        query_expression: The layer's tooltip or drag expression, which is not part of `spec`.
    """
    checker = checker.with_context(checker.line, *_list_params(spec))
    columns = _resolve_columns(spec, checker, inherited_columns)
    own_properties = {key: spec[key] for key in spec if key not in (*_SUBCHART_KEYS, *_UNCHECKED_KEYS)}
    candidates = [query_expression, *_find_values(own_properties, *_ROW_EXPRESSION_KEYS)]
    for expression in _select_expressions(candidates):
        checker.check_references(references[expression], columns)
    if columns is not None:
        encoded_fields = _find_values(own_properties, "field")
        transform_inputs = _find_values(spec.get("transform"), *_TRANSFORM_INPUT_KEYS)
        for column in _flatten([*encoded_fields, *transform_inputs]):
            if isinstance(column, str):
                checker.check_name("column", column, columns)
    for subchart in _flatten(spec[key] for key in _SUBCHART_KEYS if key in spec):
        _check_spec(subchart, checker, references, columns)


def _resolve_columns(
    spec: Spec, checker: NameChecker, inherited_columns: Collection[str] | None
) -> Collection[str] | None:
    """Return the columns of a spec's data, with those that its transforms add, or None if unknown."""
    data, transforms = spec.get("data", {}), spec.get("transform", [])
    columns = inherited_columns
    if "values" in data:
        columns = {column for row in data["values"] for column in row}
    elif "name" in data:
        checker.check_name("table", data["name"])
        columns = checker.result["tables"][data["name"]]
    transform_keys = {key for transform in transforms for key in transform}
    if columns is None or transform_keys & _DATA_DEPENDENT_TRANSFORMS:
        return None
    named_outputs = _flatten(_find_values(transforms, "as"))
    default_outputs = _flatten(_DEFAULT_TRANSFORM_OUTPUTS.get(key, []) for key in transform_keys)
    return {*columns, *named_outputs, *default_outputs}


def _check_selections(spec: Spec, checker: NameChecker) -> None:
    """Check the fields of selections. One is declared apart from its data, so any column is accepted."""
    tables_and_rows = [*checker.result["tables"].values(), *_flatten(_find_values(spec, "values"))]
    columns = {column for table in tables_and_rows if isinstance(table, dict) for column in table}
    columns.update(_flatten(_find_values(spec, "as")))
    selections = list(_find_values(spec, "select"))
    for column in _flatten(_find_values(selections, "fields")):
        checker.check_name("column", column, columns)


def _list_params(spec: Spec) -> list[str]:
    return [parameter["name"] for parameter in spec.get("params", [])]


def _flatten(values: Iterable[Any]) -> list[Any]:
    """Concatenate the lists among `values`. Any other value counts as a list of one."""
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _find_values(node: Any, *keys: str) -> Iterator[Any]:
    """Yield the value of each of `keys` in nested dicts and lists, at any depth."""
    if isinstance(node, dict):
        yield from (node[key] for key in keys if key in node)
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _find_values(child, *keys)
