"""Builds Vega expressions from the shorthand that figures use.

The shorthand is `$column` for `datum.column`, `{expression}` inside text, and a (wide, narrow) pair for a
value that depends on the layout. It is expanded by patterns that match a string literal as one token, so
the contents of a literal never change.
"""

import json
import re
from collections.abc import Mapping

Expr = str | float | tuple[str | float, str | float]
"""A Vega expression or a number, or a pair of them for the wide and the narrow layout."""

_STRING_LITERAL = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_LITERAL_OR_COLUMN_PREFIX = re.compile(rf"(?P<literal>{_STRING_LITERAL})|\$(?=[A-Za-z_])")
_LITERAL_OR_IDENTIFIER = re.compile(rf"{_STRING_LITERAL}|\.?\w+")
_PLACEHOLDER = re.compile(rf"\{{((?:{_STRING_LITERAL}|[^}}])*+)\}}")
_KEYWORD_OR_HEX_COLOR = re.compile(r"[a-z][a-z0-9-]*|#\w+")


class Px(str):
    """A position in pixels from the plot area's top left corner, instead of in data units."""


LEFT, RIGHT, TOP, BOTTOM = Px(0), Px("width"), Px(0), Px("height")
"""The edges of the plot area."""
OUTER_LEFT = Px("1 - padding.left")
"""The left edge of the whole chart, including its margin."""
HEADER_Y = Px("9 - padding.top")
"""The vertical centre of the first line of text in the top margin."""
FOOTER_Y = Px("height + padding.bottom - 9")
"""The vertical centre of the last line of text in the bottom margin."""


def to_expression(value: Expr) -> str:
    """Convert `value` to a Vega expression, expanding a (wide, narrow) pair and each `$column`."""
    shorthand = select_by_layout(*value) if isinstance(value, tuple) else str(value)
    return _LITERAL_OR_COLUMN_PREFIX.sub(lambda token: token["literal"] or "datum.", shorthand)


def rename_variables(expression: str, new_names: Mapping[str, str]) -> str:
    """Replace variables by `new_names`. String literals and members, such as `b` in `a.b`, are left alone."""
    return _LITERAL_OR_IDENTIFIER.sub(lambda token: new_names.get(token[0], token[0]), expression)


def to_pixels(scale: str, position: Expr) -> str:
    """Build the expression for `position` in pixels. Data units pass through `scale`, "x" or "y"."""
    if isinstance(position, tuple):
        return select_by_layout(*(to_pixels(scale, variant) for variant in position))
    return f"({position})" if isinstance(position, Px) else f"scale('{scale}', {position})"


def is_in_data_units(*positions: Expr) -> bool:
    """Return whether none of `positions` is a `Px`, in either layout."""
    return not any(
        isinstance(variant, Px)
        for position in positions
        for variant in (position if isinstance(position, tuple) else [position])
    )


def compile_template(text: str | tuple[str, str]) -> str:
    """Build the expression for `text`, in which `{...}` holds an expression.

    Text with newlines becomes an array, which Vega draws as one line per element.
    """
    if isinstance(text, tuple):
        return select_by_layout(*map(compile_template, text))
    if "\n" in text:
        return f"[{', '.join(map(compile_template, text.splitlines()))}]"
    segments = _PLACEHOLDER.split(text)  # literal text at even indices, expressions at odd ones
    return " + ".join(
        f"({segment})" if index % 2 else json.dumps(segment, ensure_ascii=False)
        for index, segment in enumerate(segments)
    )


def quote_keyword(value: str | tuple[str, str]) -> str:
    """Quote a bare keyword such as `left` or `demand-2`. Any other `value` is already an expression."""
    if isinstance(value, tuple):
        return select_by_layout(*map(quote_keyword, value))
    return f"'{value}'" if _KEYWORD_OR_HEX_COLOR.fullmatch(value) else value


def either(condition: str, yes: str, no: str) -> str:
    """Build a conditional expression between two keywords, such as two colours, or two expressions."""
    return f"(({condition}) ? {quote_keyword(yes)} : {quote_keyword(no)})"


def select_by_layout(wide: object, narrow: object) -> str:
    """Build an expression that is `narrow` in the phone layout, and otherwise `wide`."""
    return f"(narrow ? {narrow} : {wide})"


def quantize_color(ramp: str, value: str, low: float, high: float, step_count: int = 7) -> str:
    """Build an expression that maps `value` in [low, high] to the colours `ramp`-1 to `ramp`-`step_count`.

    Palette colours are CSS variables, which Vega cannot interpolate, so the scale has to be discrete.
    """
    return f"'{ramp}-' + clamp(ceil((({value}) - {low}) / {high - low} * {step_count}), 1, {step_count})"


def extent(table: str, *columns: str) -> list[str]:
    """Build expressions for the minimum and the maximum of each column, as `Axis.hold` takes them."""
    return [f"extent(pluck(data('{table}'), '{column}'))[{end}]" for column in columns for end in (0, 1)]


def mix(start: Expr, end: Expr, share: str) -> str:
    """Build an expression that interpolates linearly from `start` to `end` as `share` goes from 0 to 1."""
    return f"lerp([{start}, {end}], {share})"


def pinned(key: str, otherwise: Expr) -> str:
    """Build an expression for the pinned row's number in the column `key`, or `otherwise` if there is none.

    The page sets the signal `pinned_mark` to the key column's name, a space, and the row's value.
    """
    return f"(indexof(pinned_mark, '{key} ') ? {otherwise} : toNumber(slice(pinned_mark, {len(key) + 1})))"
