"""The results of `partially_linear` and `doubly_robust`: an estimate with its nuisance predictions."""

import math
from dataclasses import dataclass

from dmlexplainer.arrays import Array
from dmlexplainer.display import Displayable
from dmlexplainer.estimators.estimate import Estimate

_MIN_SE = 1e-12
"""A standard error below this is rounding error, so it does not set the number of decimals."""
_DEFAULT_DECIMALS = 4


@dataclass(frozen=True, kw_only=True, repr=False)
class DmlFit(Estimate, Displayable):
    """An estimate that was cross-fitted in `folds` folds."""

    folds: int

    def format_value(self, value: float) -> str:
        """Round `value` to the second significant digit of the standard error."""
        has_usable_se = _MIN_SE < self.se < math.inf
        decimals = max(0, 1 - math.floor(math.log10(self.se))) if has_usable_se else _DEFAULT_DECIMALS
        return f"{value:z,.{decimals}f}".replace("-", "−")

    def __repr__(self) -> str:
        value, se, lower, upper = map(self.format_value, (self.value, self.se, *self.interval))
        row_count = 0 if self.influence is None else len(self.influence)
        method = f"cross-fitted in {self.folds} folds" if self.folds > 1 else "not cross-fitted"
        return (
            f"Effect {value} (standard error {se}; 95% interval {lower} to {upper}), "
            f"from {row_count:,} rows, {method}."
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class PartiallyLinearFit(DmlFit):
    """The slope θ, with the `residuals` (d − d̂, y − ŷ), each of shape (rows,)."""

    residuals: tuple[Array, Array]


@dataclass(frozen=True, kw_only=True, repr=False)
class DoublyRobustFit(DmlFit):
    """The ATT, with arrays of shape (rows,).

    Attributes:
        treated: The treatment, as booleans.
        propensity: The predicted probability of treatment.
        baseline: The predicted outcome without treatment.
    """

    treated: Array
    propensity: Array
    baseline: Array
