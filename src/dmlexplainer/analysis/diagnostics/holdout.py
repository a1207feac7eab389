"""A power calculation for the randomised trial that would confirm an estimate."""

import math

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.effect import Holdout
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.limits import MIN_CLUSTERS_PER_ARM, MIN_ROWS_PER_ARM
from dmlexplainer.analysis.models.base import Model
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.inference import power


def plan_holdout(model: Model, fit: Fit, effect: float) -> Holdout | None:
    """Return the smallest holdout with 80% power at 5% if `effect` is true, or None if there is no such plan.

    The trial randomises whatever was treated together. If the target population is too small for any holdout,
    the plan is a larger trial, split in half.
    """
    sample, score = model.sample, fit.scores[0]
    rows, unit = fit.rows & sample.target_rows, _get_randomization_unit(sample)
    increment = model.get_trial_increment(score)
    difference = effect if increment is None else increment * effect
    noise = model.compute_structural_residual(score, effect)[rows]
    if unit:
        unit_ids = np.unique(unit.codes[rows], return_inverse=True)[1]
        noise = np.bincount(unit_ids, noise) / np.bincount(unit_ids)
    if not difference or not noise.std():
        return None

    size = len(noise)
    base_rate = _get_base_rate(sample, rows, difference) if not unit and increment is None else None
    if base_rate is None:
        share, sd = power.find_min_holdout_share_for_means(size, difference, noise.std()), noise.std()
    else:
        share = power.find_min_holdout_share(size, base_rate, difference / base_rate)
        sd = math.sqrt((base_rate + difference / 2) * (1 - base_rate - difference / 2))
    min_arm_size = MIN_CLUSTERS_PER_ARM if unit else MIN_ROWS_PER_ARM
    unit_name = unit.name if unit else None
    if share is None or 2 * min_arm_size > size:
        size = max(power.compute_required_sample_size(difference, sd), size + 1, 2 * min_arm_size)
        return Holdout(held_out=math.ceil(size / 2), of=size, larger=True, by=unit_name, change=increment)
    held_out = math.ceil(max(share * size, min_arm_size))
    return Holdout(held_out=held_out, of=size, larger=False, by=unit_name, change=increment)


def _get_randomization_unit(sample: Sample) -> Column | None:
    """Return the column whose values were treated as wholes, or None if rows were treated individually."""
    if sample.adoption_panel:
        return sample.adoption_panel.unit
    return None if sample.assignment_cluster_ids is None else sample.cluster or sample.time


def _get_base_rate(sample: Sample, rows: Array, difference: float) -> float | None:
    """Return the untreated rate on `rows`, if the outcome is 0 or 1 and both arms' rates are in (0, 1)."""
    y = sample.y[rows]
    base_rate = y.mean() - difference * sample.d[rows].mean()
    are_rates_valid = 0 < base_rate < 1 and 0 < base_rate + difference < 1
    return float(base_rate) if are_rates_valid and np.isin(y, (0, 1)).all() else None
