"""`EffectView`: one effect, with everything that the report needs to word it and to choose its units."""

from dataclasses import dataclass
from typing import Any

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.effect import Effect
from dmlexplainer.analysis.estimand import Estimand
from dmlexplainer.analysis.messages import Message
from dmlexplainer.analysis.presentation import Presentation
from dmlexplainer.analysis.units import PERCENTAGE_POINTS, EffectFormatter, attach_unit


@dataclass(frozen=True)
class EffectView:
    """One effect in the context of its analysis.

    Attributes:
        effect: The numbers.
        estimand: The causal parameter that `effect.estimand` names.
        presentation: The model's wording and plot.
        messages: The structured form of `effect.warnings`.
        config: The options of the whole analysis.
        columns: How each column was read, as in `Analysis.columns`.
    """

    effect: Effect
    estimand: Estimand
    presentation: Presentation
    messages: list[Message]
    config: EstimationConfig
    columns: list[dict[str, Any]]

    @property
    def formatter(self) -> EffectFormatter:
        """Formats quantities in the display units of this effect, to its precision."""
        return self.create_formatter(self.config.outcome, self.effect.se)

    @property
    def is_outcome_binary(self) -> bool:
        return bool(self._get_column(self.config.outcome)["kind"] == "yes/no")

    @property
    def treatment_unit(self) -> str:
        return str(self._get_column(self.effect.treatment)["unit"])

    @property
    def increment_label(self) -> str:
        """The amount of treatment that a slope is displayed for, such as "$1", "day" or "unit"."""
        unit = self.treatment_unit
        if unit == "%":
            return "percentage point"
        if not unit:
            return "unit"
        return unit.removesuffix("s") if unit.isalpha() else attach_unit("1", unit)

    def create_formatter(self, outcome_name: str, se: float) -> EffectFormatter:
        """Return the formatter for an effect on the column `outcome_name` that has the standard error `se`.

        An effect on a rate is in percentage points, and a slope in a percentage is for one point of it.
        """
        outcome = self._get_column(outcome_name)
        is_rate = outcome["kind"] == "yes/no" or outcome["unit"] == "%"
        is_per_point = not self.estimand.is_arm_contrast and self.treatment_unit == "%"
        scale = (100 if is_rate else 1) / (100 if is_per_point else 1)
        return EffectFormatter(se, PERCENTAGE_POINTS if is_rate else outcome["unit"], scale)

    def _get_column(self, name: str) -> dict[str, Any]:
        return next(column for column in self.columns if column["name"] == name)
