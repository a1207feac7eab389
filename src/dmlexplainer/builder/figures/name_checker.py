"""Checks that the names in a scene's figure and text exist, and reports a wrong one with its source line."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from dmlexplainer.builder.figures.expression_parser import ExpressionReferences
from dmlexplainer.builder.source_errors import create_located_refusal
from dmlexplainer.errors import Refusal, format_unknown_name
from dmlexplainer.resources import get_content_directory

_VEGA_GLOBALS = (
    *("true", "false", "null", "event"),
    *("NaN", "E", "PI", "LN2", "LN10", "SQRT2", "SQRT1_2", "MAX_VALUE", "MIN_VALUE"),
)
_READOUT_OBJECTS = ("r", "t", "usual")
"""The variables whose members are readouts: values, texts, and values in the default run."""
_PALETTE_DECLARATION = re.compile(r"--([\w-]+): var\(--light")


@cache
def read_palette_colours() -> list[str]:
    """Read the names of the colours that scenes can use from site/css/palette.css."""
    stylesheet = get_content_directory() / "site" / "css" / "palette.css"
    return _PALETTE_DECLARATION.findall(stylesheet.read_text("utf-8"))


@dataclass(frozen=True)
class NameChecker:
    """The names in scope at one position in a scene's source. Each check raises a `Refusal` if it fails.

    Attributes:
        file: The source file that error messages name.
        parameters: The variables in scope: settings, view parameters and signals.
        result: The scene's result as from `Result.to_dict`, which defines tables, readouts and fragments.
        line: The line of `file` from which to search for a wrong name.
    """

    file: Path
    parameters: Collection[str]
    result: Mapping[str, Any]
    line: int = 1

    def with_context(self, line: int, *parameters: str) -> Self:
        """Return a copy that searches from `line`, and also has `parameters` in scope."""
        return replace(self, line=line, parameters=[*self.parameters, *parameters])

    def create_refusal(self, reason: str, source_text: str = "") -> Refusal:
        """Create an error that gives the file, the line that contains `source_text`, and `reason`."""
        return create_located_refusal(self.file, reason, source_text, self.line)

    def check_name(self, kind: str, name: str, known: Collection[str] | None = None) -> None:
        """Check that `name` is in `known`. If it is not, the error suggests the nearest match.

        Args:
            kind: The noun for the error message.
            name: The name to check.
            known: The valid names. It can be omitted if `kind` is "table", "readout", "fragment", "colour"
                or "parameter".
        """
        if known is None:
            known = self._get_known_names(kind)
        if name not in known:
            raise self.create_refusal(format_unknown_name(kind, name, known), name)

    def check_references(
        self, references: ExpressionReferences, columns: Collection[str] | None = ()
    ) -> None:
        """Check every name in a parsed expression. `columns` are those of `datum`; None accepts any."""
        for table in references["tables"]:
            self.check_name("table", table["name"])
            if table["column"]:
                self.check_name("column", table["column"], self.result["tables"][table["name"]])
        for variable in references["variables"]:
            self._check_variable(variable["name"], variable["member"], columns)
        for color in references["colors"]:
            self.check_name("colour", color)

    def _check_variable(self, name: str, member: str | None, columns: Collection[str] | None) -> None:
        """Check the variable `name`, or its `member` if it is one of the objects with known members."""
        if name in _READOUT_OBJECTS and name not in self.parameters:
            if member:
                self.check_name("readout", member)
        elif name == "pointer" and member:
            self.check_name("coordinate", member, ("x", "y"))
        elif name == "datum":
            if member and columns is not None:
                self.check_name("column", member, columns)
        elif name not in _VEGA_GLOBALS:
            self.check_name("parameter", name)

    def _get_known_names(self, kind: str) -> Collection[str]:
        if kind == "colour":
            return read_palette_colours()
        if kind == "parameter":
            return self.parameters
        return list(self.result[f"{kind}s"])
