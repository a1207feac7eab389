"""The base class of the result's typed parts, which users can also treat as dicts."""

from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, eq=False, repr=False)
class Record(dict[str, Any]):
    """A frozen dataclass that is also a dict of its fields: `lift.se` is `lift["se"]`.

    It is a real `dict`, so that `json.dumps`, `==`, `print` and pandas treat it as one. Declare subclasses
    with this class's `dataclass` arguments, so that `==` and `repr` remain those of `dict`.
    """

    def __post_init__(self) -> None:
        self.update({declared.name: getattr(self, declared.name) for declared in fields(self)})


def convert_to_builtins(value: Any) -> Any:
    """Return a deep copy of `value` in which every `Record` is a plain dict."""
    if isinstance(value, dict):
        return {key: convert_to_builtins(item) for key, item in value.items()}
    if isinstance(value, list):
        return [convert_to_builtins(item) for item in value]
    return value
