"""The units of columns, and the formatting of quantities in them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from dmlexplainer.scene import Readout, number

CURRENCY_PATTERN = (
    r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪₦₱฿₫]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|SGD"
    r"|HKD|AED|Rs\.?|kr\.?|S/\.?|zł)"
)
PERCENTAGE_POINTS = "pp"
MAX_DECIMALS = 12
"""Further decimals would show floating-point rounding."""


def attach_unit(digits: str, unit: str) -> str:
    """Return a formatted number with its unit in the customary position: −$1,200, 12% or 5 kg."""
    if re.fullmatch(CURRENCY_PATTERN, unit) and not unit[-1].isalpha():
        return re.sub(r"^[-−]?", lambda sign: sign[0] + unit, digits)
    return digits + ("\u00a0" if unit not in ("", "%") else "") + unit


@dataclass(frozen=True)
class EffectFormatter:
    """Formats effects in display units, rounded at the second significant digit of a standard error.

    Attributes:
        se: The standard error, in the result's units.
        unit: The display unit.
        scale: The factor from the result's units to display units, such as 100 for percentage points.
    """

    se: float
    unit: str = ""
    scale: float = 1.0

    def __call__(self, value: float, label: str = "") -> Readout:
        decimals = min(MAX_DECIMALS, max(0, 1 - math.floor(math.log10(self.se * self.scale or 1))))
        if decimals == 1 and re.fullmatch(CURRENCY_PATTERN, self.unit):
            decimals = 2  # whole cents
        readout = number(value * self.scale, label, decimals)
        return Readout(readout, label, attach_unit(readout.text, self.unit))

    def format_interval(self, bounds: Sequence[float]) -> str:
        return f"{self(bounds[0])} to {self(bounds[1])}"
