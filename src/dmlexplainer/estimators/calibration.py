"""Cross-fitting with calibration checks on the out-of-fold predictions."""

import warnings
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array, logit
from dmlexplainer.estimators.partially_linear import compute_r_squared, estimate_ols_slope
from dmlexplainer.learners import Logistic
from dmlexplainer.learners.external.adapter import EstimatorAdapter
from dmlexplainer.learners.folds import ALL_ROWS, Rows

MISCALIBRATION_Z_THRESHOLD = 4
"""The z statistic above which a miscalibration is significant."""
MIN_VARIANCE_LOSS = 0.05
"""The share of the variance that a poor model must lose to be reported. It moves a slope by about as much."""
_MIN_RELATIVE_BIAS = 0.01
"""A mean error below this many residual standard deviations is ignored, however significant."""
_MIN_PROBABILITY = 1e-6
_EXACT_R_SQUARED = 1 - 1e-9


class PoorPredictions(UserWarning):
    """A learner's predictions are miscalibrated, or worse than the mean."""


def cross_fit_calibrated(
    learner: EstimatorAdapter, X: Any, y: Array, folds: Array, name: str, train: Array | None = None
) -> Array:
    """Cross-fit `learner`, and warn with `PoorPredictions` if the predictions fail a calibration check.

    Probabilities that are biased on average, as class weights make them, are also recalibrated.

    Args:
        learner: The estimator.
        X: The features, in any form that `learner` takes.
        y: The target, with shape (rows,), which is also the shape of the result.
        folds: Each row's fold id.
        name: The target's name in the warning.
        train: A mask of the rows to train on and to check. The default is all.
    """
    predictions = learner.out_of_fold(X, y, folds, train)
    rows = ALL_ROWS if train is None else train
    observed, predicted = y[rows], predictions[rows]
    if observed.min() == observed.max() or is_exact_fit(observed, predicted):
        return predictions
    problem = _describe_bias(observed, predicted, name)
    if problem and learner.is_classifier and np.isin(observed, (0, 1)).all():
        predictions = _recalibrate_probabilities(predictions, observed, rows)
        problem += " Its chances were recalibrated. Leave out class weights and resampling."
    if problem := problem or _describe_poor_fit(observed, predicted, name):
        # The stack level is that of the code that called `partially_linear` or `doubly_robust`.
        warnings.warn(f"{learner.name} {problem}", PoorPredictions, stacklevel=3)
    return predictions


def is_exact_fit(y: Array, predicted: Array) -> bool:
    """Return whether `y` varies, and `predicted` reproduces it to within rounding error."""
    return bool(y.min() < y.max() and compute_r_squared(y, predicted) > _EXACT_R_SQUARED)


def _describe_bias(y: Array, predicted: Array, name: str) -> str | None:
    """Test calibration in the large: that the mean error is zero. Return the problem, if any."""
    error = y - predicted
    bias = error.mean()
    if abs(bias) > error.std() * max(MISCALIBRATION_Z_THRESHOLD / np.sqrt(len(y)), _MIN_RELATIVE_BIAS):
        return f"predicts {name} too {'low' if bias > 0 else 'high'} on average, by {abs(bias):.3g}."
    return None


def _describe_poor_fit(y: Array, predicted: Array, name: str) -> str | None:
    """Test that R² is not negative, and that the calibration slope is 1. Return the problem, if any."""
    if predicted.std() == 0:
        return None
    if compute_r_squared(y, predicted) < -MIN_VARIANCE_LOSS:
        return f"predicts {name} worse than its mean does. Restrain it, or choose another."
    slope, error_variance = estimate_ols_slope(predicted, y), (y - predicted).var()
    lost_share = (slope.value - 1) ** 2 * predicted.var() / error_variance if error_variance else 0
    if lost_share > MIN_VARIANCE_LOSS and abs(slope.value - 1) > MISCALIBRATION_Z_THRESHOLD * slope.se:
        return f"is badly calibrated: {name} rises by {slope.value:.2f} for each 1 that it predicts."
    return None


def _recalibrate_probabilities(probabilities: Array, train_y: Array, train_rows: Rows) -> Array:
    """Apply Platt scaling (1999), on the probability too, since a forest's error is not a constant logit."""
    logits = logit(probabilities.clip(_MIN_PROBABILITY, 1 - _MIN_PROBABILITY))
    features = np.column_stack([logits, probabilities])
    return Logistic().fit(features[train_rows], train_y).predict_proba(features)[:, 1]
