"""Double machine learning in one call, on arrays or frames, with any scikit-learn learner."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dmlexplainer.errors import Refusal
from dmlexplainer.estimators.calibration import cross_fit_calibrated, is_exact_fit
from dmlexplainer.estimators.crossfit import shuffled_folds
from dmlexplainer.estimators.doubly_robust import att
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.estimators.results import DoublyRobustFit, PartiallyLinearFit
from dmlexplainer.estimators.validation import validate_inputs
from dmlexplainer.learners.external.adapter import EstimatorAdapter
from dmlexplainer.learners.protocol import Learner

_OVERFITTING_HINT = "With folds=1, the learner may just have memorised it."


def partially_linear(
    y: ArrayLike,
    d: ArrayLike,
    X: Any,
    learner: Learner,
    treatment_learner: Learner | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
) -> PartiallyLinearFit:
    """Estimate θ in Y = θD + g(X) + ε, by cross-fitted partialling out (Chernozhukov and others 2018).

    Args:
        y: The outcome, with one value per row.
        d: The treatment, with one value per row.
        X: The controls: an array, frame or sparse matrix of shape (rows, features).
        learner: Predicts `y` from `X`. It is copied, and never modified.
        treatment_learner: Predicts `d` from `X`. The default is `learner`.
        folds: The number of folds. 1 turns cross-fitting off.
        seed: Determines the folds, and the learners' randomness.

    Raises:
        Refusal: If an argument is invalid, a learner fails, or `X` predicts `d` or `y` exactly.
    """
    y, d, X = validate_inputs(y, d, X, folds, seed)
    outcome_adapter, treatment_adapter = _create_adapters(learner, treatment_learner, seed)
    fold_ids = shuffled_folds(np.zeros(len(y)), folds, np.random.default_rng(seed))
    d_hat = cross_fit_calibrated(treatment_adapter, X, d, fold_ids, "d")
    y_hat = cross_fit_calibrated(outcome_adapter, X, y, fold_ids, "y")
    for name, observed, predicted in (("d", d, d_hat), ("y", y, y_hat)):
        if is_exact_fit(observed, predicted):
            hint = f"Is {name} among its columns?" if folds > 1 else _OVERFITTING_HINT
            raise Refusal(f"X predicts {name} exactly, so nothing is left to compare. {hint}")
    residuals = d - d_hat, y - y_hat
    return PartiallyLinearFit(**vars(residual_slope(*residuals)), folds=folds, residuals=residuals)


def doubly_robust(
    y: ArrayLike,
    d: ArrayLike,
    X: Any,
    learner: Learner,
    treatment_learner: Learner | None = None,
    *,
    folds: int = 5,
    seed: int = 0,
) -> DoublyRobustFit:
    """Estimate the ATT of a binary treatment, by cross-fitted augmented inverse propensity weighting.

    Args:
        y: The outcome, with one value per row.
        d: The treatment, 0 or 1 in each row.
        X: The controls: an array, frame or sparse matrix of shape (rows, features).
        learner: Predicts `y` from `X` among the untreated. It is copied, and never modified.
        treatment_learner: A classifier that predicts `d` from `X`. The default is `learner`.
        folds: The number of folds. 1 turns cross-fitting off.
        seed: Determines the folds, and the learners' randomness.

    Raises:
        Refusal: If an argument is invalid, a learner fails, or `X` separates the treated from the untreated.
    """
    y, d, X = validate_inputs(y, d, X, folds, seed)
    outcome_adapter, treatment_adapter = _create_adapters(learner, treatment_learner, seed)
    if not np.isin(d, (0, 1)).all() or min(d.sum(), len(d) - d.sum()) < folds:
        raise Refusal(f"d must hold only 0 and 1, and each at least {folds} times.")
    if not treatment_adapter.is_classifier:
        raise Refusal("treatment_learner must be a classifier, with predict_proba.")
    treated, fold_ids = d == 1, shuffled_folds(d, folds, np.random.default_rng(seed))
    propensity = cross_fit_calibrated(treatment_adapter, X, d, fold_ids, "d")
    if not propensity[~treated].any():
        message = "X tells the treated from the untreated exactly, so none are alike enough to compare."
        raise Refusal(message if folds > 1 else f"{message} {_OVERFITTING_HINT}")
    baseline = cross_fit_calibrated(outcome_adapter, X, y, fold_ids, "y", train=~treated)
    effect = att(y, treated, propensity, baseline)
    return DoublyRobustFit(
        **vars(effect), folds=folds, treated=treated, propensity=propensity, baseline=baseline
    )


def _create_adapters(
    learner: Learner, treatment_learner: Learner | None, seed: int
) -> tuple[EstimatorAdapter, EstimatorAdapter]:
    """Return the adapters for the outcome and for the treatment."""
    treatment_learner = learner if treatment_learner is None else treatment_learner
    return EstimatorAdapter(learner, int(seed)), EstimatorAdapter(treatment_learner, int(seed))
