"""The Vega expressions in a scene's text: the conditions of phrases, and computed numbers.

A live expression is re-evaluated by the page whenever the result changes. A claim is a phrase's condition,
which the build asserts. The build and the page evaluate both with the same code.

Runs are identified by name: "shown" has the settings that the page opens with, "" the defaults, "exercise"
the exercise's settings, and any other name is a query such as "n=125".
"""

import html
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from markupsafe import Markup, escape

from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.figures.expression_parser import parse_expressions
from dmlexplainer.builder.figures.name_checker import NameChecker
from dmlexplainer.builder.figures.node_renderer import compute_renderer_key, run_node_command

_CONDITIONAL_SPAN = re.compile(r'<span(?P<attributes>(?: [\w-]+="[^"]*")*? if="[^"]*"(?: [\w-]+="[^"]*")*)>')
"""The start tag that Markdown makes from `[phrase]{if="…"}`."""
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_CONDITION_ATTRIBUTES = ("if", "else", "at", "class")
_TOGGLED_SPAN = re.compile(r'<span data-(?P<kind>if|unless)="(?P<index>\d+)"')
_VALUE_SPAN = re.compile(r'<span data-expression="(?P<index>\d+)">')
_RUN_DESCRIPTIONS = {"": "the default settings", "exercise": "the exercise’s settings"}


class Claim(NamedTuple):
    """A condition that must be true in the named run."""

    expression: str
    run_name: str


def find_claim_queries(source: str) -> list[str]:
    """List the distinct values of `at="…"` in the `source` of a scene.md. Each needs a run of its own."""
    unescaped_source = source.replace('\\"', '"')  # quotes are escaped inside TOML and Jinja strings
    return list(dict.fromkeys(re.findall(r'\bat="([^"]*)"', unescaped_source)))


def parse_settings_query(query: str) -> dict[str, str]:
    """Parse `name=value` pairs that are separated by spaces, commas or ampersands."""
    return dict(parse_qsl("&".join(query.replace(",", " ").split())))


@dataclass
class TextExpressions:
    """Collects one scene's expressions while its text is rendered, so that one job can evaluate them all.

    Attributes:
        checker: The names that the expressions may use.
        live_expressions: The live expressions. The markup refers to them by index.
        claims: The conditions that the build asserts.
    """

    checker: NameChecker
    live_expressions: list[str] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    _unformatted_expressions: dict[str, str] = field(default_factory=dict)
    """For an expression that was wrapped in a format, the author's text, which error messages quote."""

    def register_expression(self, expression: str, format: str = "") -> int:
        """Add a live expression, and return its index. A numeric value is printed with the d3 `format`."""
        if format:
            formatted = f"isNumber({expression}) ? format({expression}, '{format}') : ({expression})"
            self._unformatted_expressions[formatted] = expression
            expression = formatted
        if expression not in self.live_expressions:
            self.live_expressions.append(expression)
        return self.live_expressions.index(expression)

    def rewrite_conditions(
        self, markup: str, render_else: Callable[[str], str], run_name: str = ""
    ) -> Markup:
        """Register each conditional phrase in `markup`, and rewrite its tag for the page's script.

        Args:
            markup: HTML rendered from Markdown.
            render_else: Converts the Markdown of an `else` attribute to HTML.
            run_name: The run that the text describes, unless a phrase names its own with `at`.
        """

        def rewrite_start_tag(match: re.Match[str]) -> str:
            attributes = {
                name: html.unescape(value) for name, value in _ATTRIBUTE.findall(match["attributes"])
            }
            for name in attributes:
                self.checker.check_name("attribute", name, _CONDITION_ATTRIBUTES)
            class_attribute = f' class="{escape(attributes["class"])}"' if "class" in attributes else ""
            claim = Claim(attributes["if"], attributes.get("at", run_name))
            self.claims.append(claim)
            if claim.run_name:  # a claim about another run does not depend on the page's settings
                return f"<span{class_attribute}>"
            index = self.register_expression(claim.expression)
            start_tag = f'<span data-if="{index}"{class_attribute}>'
            if "else" not in attributes:
                return start_tag
            return f'<span data-unless="{index}">{render_else(attributes["else"])}</span>{start_tag}'

        return Markup(_CONDITIONAL_SPAN.sub(rewrite_start_tag, markup))

    def create_evaluation_job(self, runs: Mapping[str, tuple[Mapping[str, Any], Mapping[str, Any]]]) -> Job:
        """Create the cached job whose output `verify_claims` takes. `runs` has (settings, result) by name."""
        _, default_result = runs[""]

        def build_case(expressions: list[str], run_name: str) -> list[Any]:
            settings, result = runs[run_name]
            return [expressions, settings, result["readouts"], default_result["readouts"]]

        cases = [build_case(self.live_expressions, "shown")]
        cases += [build_case([claim.expression], claim.run_name) for claim in self.claims]
        return Job(compute_digest(compute_renderer_key(), json.dumps(cases)), _parse_and_evaluate, (cases,))

    def verify_claims(self, output: Mapping[str, Any]) -> list[Any]:
        """Check the `output` of the evaluation job, and return the values of the live expressions.

        Raises:
            Refusal: An expression has an unknown name or cannot be evaluated, or a claim is false.
        """
        live_values = self._extract_live_values(output)
        for claim, values in zip(self.claims, output["values"][1:], strict=True):
            self._check_evaluation(values)
            if not values[0]:
                run_description = _RUN_DESCRIPTIONS.get(claim.run_name, claim.run_name)
                reason = f"the text needs “{claim.expression}”, which is false at {run_description}."
                raise self.checker.create_refusal(reason, claim.expression)
        return live_values

    def evaluate_live_expressions(self, settings: Mapping[str, Any], result: Mapping[str, Any]) -> list[Any]:
        """Return the values of the live expressions in one run, without caching and without the claims."""
        case = [self.live_expressions, settings, result["readouts"], {}]
        return self._extract_live_values(_parse_and_evaluate([case]))

    def _extract_live_values(self, output: Mapping[str, Any]) -> list[Any]:
        """Check the names in all of the expressions, and return the values of the first case."""
        for references in output["references"]:
            self.checker.check_references(references)
        live_values = output["values"][0]
        self._check_evaluation(live_values)
        return list(live_values)

    def _check_evaluation(self, values_or_error: list[Any] | dict[str, str]) -> None:
        """Raise a `Refusal` that quotes the author's expression, if a case gave an error and not values."""
        if isinstance(values_or_error, dict):
            expression = values_or_error["sourceText"]
            source_text = self._unformatted_expressions.get(expression, expression)
            reason = values_or_error["reason"].replace(expression, source_text)
            raise self.checker.create_refusal(f"cannot work out “{source_text}”: {reason}", source_text)


def apply_expression_values(markup: str, values: Sequence[Any]) -> Markup:
    """Fill in the computed numbers in `markup`, and hide the phrases that do not apply.

    `values` are those of the live expressions, by index.
    """

    def insert_value(match: re.Match[str]) -> str:
        return match[0] + str(escape(values[int(match["index"])]))

    def hide_if_inapplicable(match: re.Match[str]) -> str:
        is_true = bool(values[int(match["index"])])
        is_visible = is_true if match["kind"] == "if" else not is_true
        return match[0] if is_visible else f'{match[0]} hidden=""'

    return Markup(_TOGGLED_SPAN.sub(hide_if_inapplicable, _VALUE_SPAN.sub(insert_value, markup)))


def _parse_and_evaluate(cases: list[list[Any]]) -> dict[str, Any]:
    """Parse and evaluate expressions under Node.

    Args:
        cases: Each is [expressions, settings, readouts, readouts of the default run].

    Returns:
        "references" has those of each distinct expression. "values" has, for each case, a list of its
        expressions' values, or else the first error as a dict with `reason` and `sourceText`.
    """
    references = parse_expressions(expression for expressions, *_ in cases for expression in expressions)
    if not references:  # saves starting Node for a text without expressions
        return {"references": [], "values": [[] for _ in cases]}
    return {"references": list(references.values()), "values": run_node_command("evaluateExpressions", cases)}
