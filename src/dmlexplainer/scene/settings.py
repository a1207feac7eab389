"""The types of a scene's settings. Controls, URL parameters, `--set` and validation derive from them.

Each type has a `label`, a `default`, a description `allowed` of its valid values for error messages, and a
method `parse`, which converts text or a value and raises `ValueError` if it is not valid.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from dmlexplainer.errors import Refusal

Value = float | str | bool | None

_MAX_QUOTED_LENGTH = 40
"""The characters of an invalid name or value that an error message repeats."""
_BOOLEAN_SPELLINGS = {"false": False, "0": False, "off": False, "true": True, "1": True, "on": True}


@dataclass(frozen=True)
class Number:
    """A number from `min` to `max`, set with a slider. It is an integer if `step` is an int.

    Attributes:
        unit: A pattern for displaying the value, such as "${}" or "{}%".
        scale: A factor for display only, so that a share can read as a percentage.
        typed: Whether the control is a text field, for a range too wide for a slider.
        group: The title of a collapsed section that holds the control, for rarely used settings.
    """

    label: str
    default: float
    min: float
    max: float
    step: float
    unit: str = "{}"
    scale: float = 1
    typed: bool = False
    group: str = ""

    @property
    def is_integer(self) -> bool:
        return isinstance(self.step, int)

    @property
    def allowed(self) -> str:
        return f"a {'whole number' if self.is_integer else 'number'} from {self.min} to {self.max}"

    def parse(self, given: Any) -> Value:
        value = float(given)
        if not self.min <= value <= self.max or (self.is_integer and not value.is_integer()):
            raise ValueError(f"the value must be {self.allowed}.")
        return int(value) if self.is_integer else value


@dataclass(frozen=True)
class Choice:
    """One of `options`, which maps each value to its label. With a default of None, none is selected."""

    label: str
    default: Value
    options: Mapping[Any, str]

    def __post_init__(self) -> None:
        normalized_options = map(_normalize_option, self.options)
        if self.default is not None and _normalize_option(self.default) not in normalized_options:
            raise ValueError(f"the default, {self.default!r}, must be {self.allowed}.")

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(map(str, self.options))

    def parse(self, given: Any) -> Value:
        for option in self.options:
            if _normalize_option(option) == _normalize_option(given):
                return option  # type: ignore[no-any-return]
        raise ValueError(f"the value must be {self.allowed}.")


@dataclass(frozen=True)
class Switch:
    """A boolean."""

    label: str
    default: bool
    allowed = "true or false"

    def parse(self, given: Any) -> Value:
        spelling = str(given).lower()
        if spelling not in _BOOLEAN_SPELLINGS:
            raise ValueError(f"the value must be {self.allowed}.")
        return _BOOLEAN_SPELLINGS[spelling]


@dataclass(frozen=True)
class Code:
    """Python source of at most `max` characters. The page runs it only on request, in a separate worker."""

    label: str
    default: str = ""
    max: int = 20_000

    @property
    def allowed(self) -> str:
        return f"Python of at most {self.max:,} characters"

    def parse(self, given: Any) -> Value:
        if not isinstance(given, str) or len(given) > self.max:
            raise ValueError(f"the value must be {self.allowed}.")
        return given


Setting = Number | Choice | Switch | Code
_SETTING_TYPES: dict[str, type[Setting]] = {
    "number": Number,
    "choice": Choice,
    "switch": Switch,
    "code": Code,
}


def seed(default: int) -> Number:
    """Create the setting "seed", which every scene must have."""
    return Number("Seed", default, 0, 2**31 - 1, 1)


def runs(default: int, label: str = "Simulated datasets") -> Number:
    """Create the setting "runs": the number of Monte Carlo runs."""
    return Number(label, default, 10, 1000, 10)


def resolve_settings(settings: Mapping[str, Setting], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Return the value of every setting: parsed from `overrides`, which may hold text, or else its default.

    Raises:
        Refusal: `overrides` has an unknown name or an invalid value.
    """
    values = {name: setting.default for name, setting in settings.items()}
    for name, value in overrides.items():
        if name not in settings:
            known_names = ", ".join(settings)
            raise Refusal(
                f"There is no setting {name[:_MAX_QUOTED_LENGTH]!r}. The settings are: {known_names}."
            )
        try:
            values[name] = settings[name].parse(value)
        except (ValueError, TypeError, OverflowError):
            quoted_value = repr(str(value)[:_MAX_QUOTED_LENGTH])
            raise Refusal(f"{name} cannot be {quoted_value}. It must be {settings[name].allowed}.") from None
    return values


def serialize_setting(setting: Setting) -> dict[str, Any]:
    """Convert `setting` to JSON-compatible data, for the page and for `scenes --json`."""
    type_name = next(
        name for name, setting_type in _SETTING_TYPES.items() if isinstance(setting, setting_type)
    )
    data = {"type": type_name, **asdict(setting), "allowed": setting.allowed}
    if isinstance(setting, Choice):  # JSON keys are strings, so an object would lose the options' types
        data |= {"options": list(setting.options), "labels": list(setting.options.values())}
    return data


def deserialize_setting(data: Mapping[str, Any]) -> Setting:
    """Invert `serialize_setting`."""
    setting_type, arguments = _SETTING_TYPES[data["type"]], dict(data)
    if "options" in data:
        arguments["options"] = dict(zip(data["options"], data["labels"], strict=True))
    return setting_type(**{field.name: arguments[field.name] for field in fields(setting_type)})


def _normalize_option(value: Any) -> str | float:
    """Return a key under which 2, 2.0 and "2" are equal, and so are True and "true"."""
    text = str(value)
    try:
        return float(text)
    except ValueError:
        return text.lower() if text in ("True", "False") else text
