"""Nearest-neighbour matching on a score, with replacement (Abadie and Imbens 2006, 2011)."""

from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array, argsort_rows_flat
from dmlexplainer.estimators.estimate import Estimate


@dataclass(frozen=True)
class Matches:
    """The result of matching, as row indices.

    Attributes:
        treated_indices: The treated rows.
        matched_indices: The control that is matched to each of `treated_indices`.
        control_indices: The untreated rows, sorted by score.
        nearest_control_indices: The other control that is closest to each of `control_indices`.
    """

    treated_indices: Array
    matched_indices: Array
    control_indices: Array
    nearest_control_indices: Array

    @property
    def match_counts(self) -> Array:
        """K: the number of times that each row is used as a match, with shape (rows,)."""
        row_count = len(self.treated_indices) + len(self.control_indices)
        return np.bincount(self.matched_indices, minlength=row_count)


def match_nearest_neighbors(score: Array, d: Array) -> Matches:
    """Match each row where `d` is true to the untreated row whose `score` is closest."""
    treated, controls = np.flatnonzero(d), np.flatnonzero(~d)
    controls = controls[argsort_rows_flat(score[controls][None])[0]]
    control_scores = score[controls]
    midpoints = (control_scores[1:] + control_scores[:-1]) / 2
    matched = controls[midpoints.searchsorted(score[treated])]
    gaps = np.concatenate([[np.inf], np.diff(control_scores), [np.inf]])
    nearest_controls = controls[np.arange(len(controls)) + np.where(gaps[:-1] <= gaps[1:], -1, 1)]
    return Matches(treated, matched, controls, nearest_controls)


def estimate_matching_att(y: Array, matches: Matches) -> Estimate:
    """Estimate the ATT as the mean difference Δ̄ within pairs. For bias correction, pass Y − μ̂₀ as `y`.

    se² = [Σ(Δᵢ − Δ̄)² + ΣKⱼ(Kⱼ − 1)sⱼ²] / n₁², where sⱼ² is half the squared difference between control j and
    its nearest control. The second sum accounts for reused controls. The score is treated as known.
    """
    y = y.astype(float)
    differences = y[matches.treated_indices] - y[matches.matched_indices]
    k = matches.match_counts[matches.control_indices]
    control_differences = y[matches.control_indices] - y[matches.nearest_control_indices]
    pair_term = ((differences - differences.mean()) ** 2).sum()
    reuse_term = (k * (k - 1.0) * control_differences**2).sum() / 2
    return Estimate(differences.mean(), np.sqrt(pair_term + reuse_term) / len(differences))
