"""Finds what Vega expressions refer to, by running Vega's own parser under Node."""

from collections.abc import Iterable
from typing import TypedDict

from dmlexplainer.builder.figures.node_renderer import run_node_command


class VariableReference(TypedDict):
    """A free variable. `member` is `b` in `a.b` and `a['b']`, and None if there is none or it is computed."""

    name: str
    member: str | None


class TableReference(TypedDict):
    """An argument of `data()`, with the column that the expression reads from that table, if it names one."""

    name: str
    column: str | None


class ExpressionReferences(TypedDict):
    """What one expression refers to. It mirrors the type in site/src/export/expression_references.ts."""

    variables: list[VariableReference]
    tables: list[TableReference]
    colors: list[str]
    """The palette names that the expression can turn into a CSS variable."""


def parse_expressions(expressions: Iterable[str]) -> dict[str, ExpressionReferences]:
    """Map each expression to its references.

    Each call starts a Node process, so pass a scene's expressions together, from inside a cached job.
    An expression with a syntax error has no references: Vega reports the error when it evaluates it.
    """
    distinct_expressions = list(dict.fromkeys(expressions))
    if not distinct_expressions:
        return {}
    references = run_node_command("findExpressionReferences", distinct_expressions)
    return dict(zip(distinct_expressions, references, strict=True))
