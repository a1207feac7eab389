"""Readouts: floats that carry a label and their formatted text."""

import re
from typing import Any, Self

_DECIMAL_NUMBER = re.compile(r"−?\d+\.?(?P<decimals>\d*)")


class Readout(float):
    """A float in arithmetic, and its `text`, with a typographic minus sign, when printed."""

    label: str
    text: str

    def __new__(cls, value: Any, label: str = "", text: str = "") -> Self:
        readout = super().__new__(cls, value)
        readout.label, readout.text = label, text.replace("-", "−")
        return readout

    def __str__(self) -> str:
        return self.text

    def __format__(self, spec: str) -> str:
        return super().__format__(spec).replace("-", "−") if spec else self.text

    def as_rest_of(self, whole: "Readout", *parts: "Readout") -> "Readout":
        """Return a copy whose text is the printed `whole` minus the printed `parts`. Its value is unchanged.

        The copy absorbs the rounding errors, so that the numbers add up as printed.
        """
        remainder = _parse_printed_value(whole) - sum(map(_parse_printed_value, parts))
        text = _DECIMAL_NUMBER.sub(lambda match: f"{remainder:z.{len(match['decimals'])}f}", self.text)
        return Readout(self, self.label, text)


def number(value: Any, label: str = "", digits: int = 2) -> Readout:
    """Create a readout with `digits` decimal places: 1,234.50."""
    return Readout(value, label, f"{value:z,.{digits}f}")


def count(value: Any, label: str = "") -> Readout:
    """Create a readout with no decimal places: 1,234."""
    return number(value, label, 0)


def points(value: Any, label: str = "", digits: int = 1) -> Readout:
    """Create a readout from a `value` that is already in percentage points: 6.8 pp."""
    return Readout(value, label, f"{value:z.{digits}f}\u00a0pp")


def percent(share: Any, label: str = "", digits: int = 0) -> Readout:
    """Create a readout that prints a `share` from 0 to 1 as a percentage: 95%."""
    return Readout(share, label, f"{share:z,.{digits}%}")


def change(share: Any, label: str = "", digits: int = 0) -> Readout:
    """Create a readout that prints a relative change as a signed percentage: +24%."""
    return Readout(share, label, f"{share:+z,.{digits}%}")


def dollars(value: Any, label: str = "", digits: int = 0) -> Readout:
    """Create a readout in dollars, with any sign before the symbol: −$1,234."""
    sign = "-" if round(value, digits) < 0 else ""
    return Readout(value, label, f"{sign}${abs(value):,.{digits}f}")


def _parse_printed_value(readout: Readout) -> float:
    """Return the first number in the text of `readout`, without its unit."""
    match = _DECIMAL_NUMBER.search(readout.text)
    if not match:
        raise ValueError(f"as_rest_of needs readouts whose text has a number, but got {readout.text!r}.")
    return float(match[0].replace("−", "-"))
