"""Difference in differences with staggered adoption (Callaway and Sant'Anna 2021).

A cohort is the units that are first treated in the same period. Its controls are the units not yet treated.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import encode_groups, is_constant_within_groups
from dmlexplainer.learners.stacking.target import NuisanceTarget

MIN_UNITS_PER_COVARIATE = 5
"""A cohort gets a propensity model only if it, and its controls, have this many units per covariate."""
MIN_SPELLS_PER_UNIT, MAX_SPELLS_PER_UNIT = 0.8, 1.1
"""The range of spells per treated unit that counts as one spell each, allowing for a few recording errors."""
MIN_MEAN_SPELL_LENGTH = 3
MIN_CALIBRATION_FACTOR = 0.01
"""Keeps a control's weight positive when the weights are calibrated to balance the covariates."""


@dataclass(frozen=True)
class StaggeredAdoption:
    """A panel in which units start treatment at different times. All three arrays have shape (rows,).

    Attributes:
        unit: Unit ids from 0.
        period: Period ids from 0, in time order.
        d: Whether the row is treated.
    """

    unit: Array
    period: Array
    d: Array

    @cached_property
    def adoption_period(self) -> Array:
        """Each unit's first treated period, or the number of periods if it has none. Shape (units,)."""
        first_period = np.full(self.unit.max() + 1, self.period.max() + 1)
        np.minimum.at(first_period, self.unit[self.d], self.period[self.d])
        return first_period

    @property
    def event_time(self) -> Array:
        """Each row's periods since its unit's adoption: negative before it, and NaN if there is none."""
        adoption_period = self.adoption_period[self.unit]
        return np.where(adoption_period > self.period.max(), np.nan, self.period - adoption_period)

    @property
    def is_reverted(self) -> Array:
        """A mask of the rows that are untreated after their unit's adoption."""
        return np.asarray(~self.d & (self.period >= self.adoption_period[self.unit]))

    def is_absorbing(self) -> bool:
        """Return whether units stay treated: permanently, or for about one spell each of several periods."""
        if not self.is_reverted.any():
            return True
        cell_ids = encode_groups(self.unit, self.period)
        cell_rows = np.unique(cell_ids, return_index=True)[1]  # one row per cell, by unit and then period
        d, unit = self.d[cell_rows], self.unit[cell_rows]
        spell_count = np.count_nonzero(d[1:] & ~d[:-1] & (unit[1:] == unit[:-1]))
        adopter_count = len(np.unique(unit[d]))
        return bool(
            is_constant_within_groups(cell_ids, self.d)
            and MIN_SPELLS_PER_UNIT * adopter_count <= spell_count <= MAX_SPELLS_PER_UNIT * adopter_count + 1
            and d.sum() >= MIN_MEAN_SPELL_LENGTH * spell_count
        )

    def find_comparable_rows(self) -> Array:
        """Return a mask of the rows whose unit and period each have an untreated row."""
        unit_has_untreated = np.bincount(self.unit, ~self.d)[self.unit] > 0
        period_has_untreated = np.bincount(self.period, ~self.d)[self.period] > 0
        return np.asarray(unit_has_untreated & period_has_untreated)

    def compute_cohort_weights(self, unit_covariates: Array) -> dict[int, Array]:
        """Return, by adoption period, the weights of that cohort's controls, with shape (units,).

        They are logistic propensity odds, calibrated linearly to balance `unit_covariates`, of shape
        (columns, units). If there are too few units to model, they are equal, and only the outcome model
        adjusts.
        """
        weights = {}
        adoption_period, min_unit_count = self.adoption_period, MIN_UNITS_PER_COVARIATE * len(unit_covariates)
        for start in np.unique(adoption_period[adoption_period <= self.period.max()]).tolist():
            has_pre_period = np.bincount(self.unit, self.period < start) > 0
            cohort = has_pre_period & (adoption_period == start)
            controls = has_pre_period & (adoption_period > start)
            weights[start] = 1.0 * controls
            if 0 < min_unit_count <= min(cohort.sum(), controls.sum()):
                model = NuisanceTarget(1.0 * cohort, unit_covariates, train=cohort | controls, is_binary=True)
                odds = controls * np.exp(model.offset)
                calibration_factor = FixedEffects(unit_covariates, weights=odds).solve(1.0 * cohort)
                weights[start] = odds * calibration_factor.clip(min=MIN_CALIBRATION_FACTOR)
        return weights

    def compute_comparison_weights(self, rows: Array, cohort_weights: dict[int, Array]) -> Array:
        """Return row weights c such that Σ(`rows` − c)·Y is the sum of the differences in differences.

        Each difference is a selected row's change from its unit's pre-adoption mean, less the weighted mean
        of the same change among the units not yet treated.

        Args:
            rows: A mask that selects rows of adopting units.
            cohort_weights: From `compute_cohort_weights`.
        """
        weights = np.zeros(len(rows))
        for start, unit_weights in cohort_weights.items():
            cohort_rows = rows & (self.adoption_period[self.unit] == start)
            # In each period, the controls' weights sum to the number of the cohort's selected rows.
            raw_weights = unit_weights[self.unit] * ~self.d
            cohort_counts, raw_totals = (
                np.bincount(self.period, cohort_rows),
                np.bincount(self.period, raw_weights),
            )
            control_weights = (
                raw_weights * (cohort_counts / np.where(raw_totals > 0, raw_totals, 1))[self.period]
            )
            # Each unit's net weight is offset evenly over its rows before the cohort's adoption.
            is_pre_period = self.period < start
            pre_period_counts = np.bincount(self.unit, is_pre_period).clip(min=1)
            baseline_weights = np.bincount(self.unit, cohort_rows - control_weights) / pre_period_counts
            weights += control_weights + is_pre_period * baseline_weights[self.unit]
        return weights
