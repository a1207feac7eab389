"""The properties of a causal parameter that code outside the models depends on.

`config.py` lists the estimands. Code reads these properties, and never compares an estimand's name.
"""

from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array


@dataclass(frozen=True)
class Estimand:
    """A causal parameter that the user can ask for.

    Attributes:
        name: The value of `--estimand`, and of the result's `estimand` field.
        label: Its entry in the page's menu.
        modelled_arms: The treatment values, 0 or 1, that each get an outcome regression. Empty for a slope.
        is_treated_only: Whether it averages over the treated rows rather than over all rows. The total,
            the overlap check and the memo's wording follow from it. A model of any other population, such as
            an overlap-weighted one, must override those: see `BinaryTreatmentModel`.
    """

    name: str
    label: str
    modelled_arms: tuple[int, ...] = ()
    is_treated_only: bool = False

    @property
    def is_arm_contrast(self) -> bool:
        """Whether it is a difference between the arms of a binary treatment, rather than a slope."""
        return bool(self.modelled_arms)

    @property
    def population_label(self) -> str:
        """The target population, as messages name it."""
        return "treated rows" if self.is_treated_only else "rows"

    def get_target_rows(self, d: Array) -> Array:
        """Return the mask of the target population, given the treatment `d`."""
        return np.asarray((d == 1) | (not self.is_treated_only))
