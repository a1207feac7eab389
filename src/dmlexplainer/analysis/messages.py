"""Structured notices, warnings and refusals, which each interface renders in its own words.

A message is a `str.format` template and its parameters::

    create_warning(
        "shared_values",
        "{rows:rows} share {column:quoted}. Name it as the cluster {option}.",
        rows=120,
        column="store",
        option=OptionReference("cluster"),
    )

The command and Python render `{option}` as "(--cluster)", and the page as "(More options: Cluster)". Text
from the user's file belongs in a parameter and never in the template, where its braces would be parsed.

Besides the standard format specifications, a template can use:

- `quoted`: a column name or cell, quoted, shortened and made safe for a terminal.
- `rows`: an integer followed by "row" or "rows".
- `significant`: a number to four significant digits.

A parameter can be another `Message`, which is rendered in place.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from string import Formatter
from typing import Any

from dmlexplainer.errors import Refusal, format_significant, quote_value


class Severity(Enum):
    """How much a message bears on the estimate."""

    NOTICE = "notice"
    """States what was mapped, dropped or detected."""
    WARNING = "warning"
    """Gives a reason to doubt the estimate or its interval."""
    ERROR = "error"
    """Explains why there is no estimate."""


@dataclass(frozen=True)
class OptionReference:
    """A parameter that points the user to an option. It is rendered with its parentheses.

    Attributes:
        name: A field of `EstimationConfig`, such as "header_row".
        value: The value to suggest, if any.
    """

    name: str
    value: str | None = None


OptionFormatter = Callable[[OptionReference], str]


def format_command_option(option: OptionReference) -> str:
    """Return the reference as the command spells it, such as "(--trim 0.05)"."""
    flag = "--" + option.name.replace("_", "-")
    return f"({flag} {option.value})" if option.value else f"({flag})"


@dataclass(frozen=True)
class Message:
    """One or more sentences for the user. `str(message)` is the command's wording.

    Attributes:
        code: A snake_case identifier of the condition, independent of its wording.
        severity: How much the message bears on the estimate.
        template: The text, with a replacement field for each parameter.
        parameters: The value of each replacement field.
    """

    code: str
    severity: Severity
    template: str
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def render(self, format_option: OptionFormatter = format_command_option) -> str:
        """Return the text, with each `OptionReference` worded by `format_option`."""
        return _TemplateFormatter(format_option).vformat(self.template, (), self.parameters)

    def __str__(self) -> str:
        return self.render()


class AnalysisRefusal(Refusal):
    """A refusal that carries its `Message`, so that the page can word its option references."""

    def __init__(self, message: Message) -> None:
        super().__init__(message.render())
        self.message = message

    def __reduce__(self) -> tuple[Any, ...]:
        # The default would call the constructor with the rendered text in `args`.
        return type(self), (self.message,), vars(self)


def create_notice(code: str, template: str, /, **parameters: Any) -> Message:
    """Return a message that states what was mapped, dropped or detected."""
    return Message(code, Severity.NOTICE, template, parameters)


def create_warning(code: str, template: str, /, **parameters: Any) -> Message:
    """Return a message that gives a reason to doubt the estimate or its interval."""
    return Message(code, Severity.WARNING, template, parameters)


def create_error(code: str, template: str, /, **parameters: Any) -> Message:
    """Return a message that explains why there is no estimate."""
    return Message(code, Severity.ERROR, template, parameters)


def create_refusal(code: str, template: str, /, **parameters: Any) -> AnalysisRefusal:
    """Return the exception for an error message, for the caller to raise."""
    return AnalysisRefusal(create_error(code, template, **parameters))


def prefix_effect_name(message: Message, effect_name: str) -> Message:
    """Return `message`, with its code and severity, introduced by the name of the effect that it concerns."""
    parameters = {"effect": effect_name, "message": message}
    return Message(message.code, message.severity, "For {effect:quoted}: {message}", parameters)


TIME_COLUMN_ADVICE = create_warning(
    "time_column_advice",
    "If the rows follow one another in time, name the time column {option}, "
    "or the interval is likely too narrow.",
    option=OptionReference("time"),
)
"""Ends each warning about serial dependence, as a nested parameter."""


class _TemplateFormatter(Formatter):
    """`str.format` with option references, nested messages and this module's format specifications."""

    def __init__(self, format_option: OptionFormatter) -> None:
        self._format_option = format_option

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, OptionReference):
            return self._format_option(value)
        if isinstance(value, Message):
            return value.render(self._format_option)
        if format_spec == "quoted":
            return quote_value(value)
        if format_spec == "rows":
            return f"{value:,} {'row' if value == 1 else 'rows'}"
        if format_spec == "significant":
            return format_significant(value)
        return format(value, format_spec)
