"""Diagnostics of covariate balance and overlap. Arrays have shape (rows,), and `d` is boolean."""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.doubly_robust import control_weights

OVERLAP_BIN_COUNT = 20


def compute_effective_sample_size(weights: Array) -> float:
    """Return (Σw)² / Σw²: the number of equally weighted rows that would be as precise (Kish 1965)."""
    return float(weights.sum() ** 2 / (weights * weights).sum())


def compute_standardized_difference(x: Array, d: Array, weights: Array | None = None) -> float:
    """Return the difference in weighted means of `x` over the pooled unweighted sd, or 0 if that is 0."""
    pooled_sd = np.sqrt((x[d].var(ddof=1) + x[~d].var(ddof=1)) / 2)
    treated_mean, untreated_mean = (
        np.average(x[arm], weights=None if weights is None else weights[arm]) for arm in (d, ~d)
    )
    return float((treated_mean - untreated_mean) / pooled_sd) if pooled_sd else 0.0


def compute_overlap_histogram(propensity: Array, d: Array) -> dict[str, Array]:
    """Return a table with a row for each equal-width bin of `propensity`.

    Its columns are the bin's `start`, the counts of `treated` and `untreated` rows, and `weighted`: the
    untreated count under the ATT's weights.
    """
    weights = {"treated": 1 * d, "untreated": 1 * ~d, "weighted": control_weights(d, propensity)}
    bins = (OVERLAP_BIN_COUNT * propensity).astype(np.intp).clip(0, OVERLAP_BIN_COUNT - 1)
    counts = {name: np.bincount(bins, w, OVERLAP_BIN_COUNT) for name, w in weights.items()}
    return {"start": np.arange(OVERLAP_BIN_COUNT) / OVERLAP_BIN_COUNT, **counts}


def compute_auc(score: Array, y: Array) -> float:
    """Return the area under the ROC curve of `score` for the boolean labels `y`. Ties count half."""
    negative_scores = np.sort(score[~y])
    twice_wins = negative_scores.searchsorted(score[y], "left") + negative_scores.searchsorted(
        score[y], "right"
    )
    return float(twice_wins.mean() / (2 * len(negative_scores)))
