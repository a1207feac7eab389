"""The exceptions that are shown to the user verbatim, and helpers for validating input and wording them."""

from collections.abc import Collection, Sequence
from numbers import Integral

from dmlexplainer.arrays import Array

OUT_OF_MEMORY_MESSAGE = (
    "There is not enough memory for this. Try fewer rows or columns, or close other programs."
)
MAX_QUOTED_LENGTH = 60
"""Characters of a quoted name or cell: enough to recognize it, while the message stays readable."""
MAX_LISTED_VALUES = 6
"""The default length of a list of examples within a sentence."""
MAX_LISTED_ALTERNATIVES = 25
"""The length of a list from which the user has to choose, which should usually be complete."""
MAX_POSITIONAL_MAGNITUDE = 1e15
"""Above this, float64 no longer holds every digit of the integer part, so scientific notation is used."""


class Refusal(ValueError):
    """The input cannot be used. The message names the cause in plain words, with no traceback."""


class UserCodeError(Refusal):
    """The user's own code failed.

    Attributes:
        line: The 1-based line number of the failure in that code, or 0 if it is unknown.
    """

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


def quote_value(value: object) -> str:
    """Quote a name or a cell for a message, truncating it and replacing control characters by spaces.

    The value may come from an untrusted file, so a terminal must find no escape sequence in it.
    """
    text = str(value)
    printable = "".join(
        character if character.isprintable() else " " for character in text[:MAX_QUOTED_LENGTH]
    )
    ellipsis = "…" if len(text) > MAX_QUOTED_LENGTH else ""
    return f"“{printable}{ellipsis}”"


def format_quoted_list(values: Sequence[object], max_count: int = MAX_LISTED_VALUES) -> str:
    """Quote and join the first `max_count` values, with an ellipsis if there are more."""
    return ", ".join(map(quote_value, values[:max_count])) + (", …" if len(values) > max_count else "")


def format_unknown_name(kind: str, name: str, known_names: Collection[str]) -> str:
    """Return the message for an unknown `name`, with the closest of `known_names` or else a list of them.

    `kind` is the noun for what was named, such as "scene".
    """
    import difflib  # deferred, because the browser's bundle excludes it

    if close_matches := difflib.get_close_matches(name, list(known_names), 1):
        suggestion = f"Did you mean {quote_value(close_matches[0])}?"
    else:
        alternatives = format_quoted_list(sorted(known_names), MAX_LISTED_ALTERNATIVES)
        suggestion = f"There are: {alternatives or 'none'}."
    return f"There is no {kind} {quote_value(name)}. {suggestion}"


def format_significant(value: float, digits: int = 4) -> str:
    """Format `value` to `digits` significant digits, but keep all of its integer part: 15,230 and 0.01523."""
    rounds_to_integer = 10 ** (digits - 1) <= abs(value) < MAX_POSITIONAL_MAGNITUDE
    text = f"{value:z,.0f}" if rounds_to_integer else f"{value:z,.{digits}g}"
    return text.replace("-", "−")


def format_row_count(row_mask: Array) -> str:
    """Return the number of true entries as text, such as "1 row" or "1,200 rows"."""
    row_count = row_mask.sum()
    return f"{row_count:,} {'row' if row_count == 1 else 'rows'}"


def is_integer(value: object) -> bool:
    """Return whether `value` is a Python or NumPy integer, and not a bool."""
    return isinstance(value, Integral) and not isinstance(value, bool)
