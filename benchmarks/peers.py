"""Reference implementations of the cross-fitted estimates, in scikit-learn and in DoubleML.

Each `estimate_<world>_with_<library>(rng)` uses the same dataset, folds and models as the scene that it is
compared with, and computes only the point estimate.
"""

import warnings

import doubleml
import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, SplineTransformer
from threadpoolctl import threadpool_limits

from benchmarks.timing import time_call
from dmlexplainer.estimators.doubly_robust import odds
from dmlexplainer.learners.splines import build_roughness_matrix
from dmlexplainer.scene import stream
from dmlexplainer.worlds import campaign, spend

# These hyperparameters repeat those of the scenes spend-scorecard and playground.
FOLD_COUNT = 5
RBF_CENTER_COUNT = 20
RIDGE_PENALTY = 6.5
NEIGHBOUR_COUNT = 2
SPLINE_KNOTS = np.tile(np.linspace(-3, 3, 7)[:, None], 2)
SPLINE_PENALTY = 0.1 * build_roughness_matrix() + 0.001 * np.eye(9)

SPLINE_WHITENING = np.linalg.inv(np.linalg.cholesky(np.kron(np.eye(2), SPLINE_PENALTY))).T
"""On the spline basis times this matrix, scikit-learn's L2 penalty equals `SPLINE_PENALTY` per feature."""
LIGHTGBM_PARAMETERS = {"n_estimators": 200, "max_depth": 3, "n_jobs": 1, "verbose": -1}
SPLIT_COUNT = 3
"""Repetitions of cross-fitting, as in `estimate`."""


def expand_splines(X):
    """Return the whitened cubic B-spline basis of two features, of shape (rows, 18)."""
    return SplineTransformer(knots=SPLINE_KNOTS).fit_transform(X) @ SPLINE_WHITENING


def expand_gaussian_rbf(X):
    """Return Gaussian radial basis functions of one feature, centred evenly on [−π, π]."""
    centers = np.linspace(-np.pi, np.pi, RBF_CENTER_COUNT)
    bandwidth = 2 * np.pi / (RBF_CENTER_COUNT - 1)
    return np.exp(-((X - centers) ** 2) / (2 * bandwidth**2))


def _fit_with_contiguous_folds(model, row_count):
    """Fit a DoubleML model on the scenes' unshuffled folds, and return its estimate."""
    folds = list(KFold(FOLD_COUNT).split(np.arange(row_count)))
    return model.set_sample_splitting(folds).fit().coef[0]


def estimate_spend_with_sklearn(rng):
    """Return the partially linear slope, with ridge for the treatment and k-NN for the outcome."""
    weeks = spend.draw_weeks([rng])[0]
    X, basis, d, y = weeks.X, expand_gaussian_rbf(weeks.X), weeks.spend, weeks.revenue
    d_residual, y_residual = np.empty((2, len(y)))
    for train, test in KFold(FOLD_COUNT).split(X):
        d_residual[test] = d[test] - Ridge(RIDGE_PENALTY).fit(basis[train], d[train]).predict(basis[test])
        y_residual[test] = y[test] - KNeighborsRegressor(NEIGHBOUR_COUNT).fit(X[train], y[train]).predict(
            X[test]
        )
    return d_residual @ y_residual / (d_residual @ d_residual)


def estimate_spend_with_doubleml(rng):
    """Return the same slope as `estimate_spend_with_sklearn`, from DoubleMLPLR."""
    weeks = spend.draw_weeks([rng])[0]
    data = doubleml.DoubleMLData.from_arrays(weeks.X, weeks.revenue, weeks.spend)
    treatment_model = make_pipeline(FunctionTransformer(expand_gaussian_rbf), Ridge(RIDGE_PENALTY))
    model = doubleml.DoubleMLPLR(data, KNeighborsRegressor(NEIGHBOUR_COUNT), treatment_model)
    return _fit_with_contiguous_folds(model, len(weeks.X))


def estimate_campaign_with_sklearn(rng):
    """Return the doubly robust ATT in percentage points, with logistic spline models."""
    data = campaign.draw_campaign(rng)
    basis, d, y = expand_splines(data.X), data.exposed, data.bought
    propensity_model = LogisticRegression(solver="newton-cholesky", warm_start=True)
    outcome_model = LogisticRegression(solver="newton-cholesky", warm_start=True)
    propensity, mu0 = np.empty((2, len(y)))
    for train, test in KFold(FOLD_COUNT).split(basis):
        propensity[test] = propensity_model.fit(basis[train], d[train]).predict_proba(basis[test])[:, 1]
        untreated = train[~d[train]]
        mu0[test] = outcome_model.fit(basis[untreated], y[untreated]).predict_proba(basis[test])[:, 1]
    residual = y - mu0
    return 100 * (residual[d].mean() - np.average(residual, weights=~d * odds(propensity)))


def estimate_campaign_with_doubleml(rng):
    """Return the same ATT as `estimate_campaign_with_sklearn`, from DoubleMLIRM."""
    people = campaign.draw_campaign(rng)
    data = doubleml.DoubleMLData.from_arrays(expand_splines(people.X), 1 * people.bought, 1 * people.exposed)
    learner = LogisticRegression(solver="newton-cholesky")
    model = doubleml.DoubleMLIRM(data, learner, learner, score="ATTE", normalize_ipw=True)
    return 100 * _fit_with_contiguous_folds(model, len(people.X))


def time_study(estimator, seed, run_count):
    """Return the seconds taken and the mean of `estimator`, on a scene's datasets for `seed`."""
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        seconds, estimates = time_call(lambda: [estimator(stream(seed, index)) for index in range(run_count)])
    return seconds, np.mean(estimates)


def estimate_table_with_doubleml(table):
    """Return DoubleML's counterpart of `estimate` for a DataFrame with "y" and "d", using LightGBM."""
    data = doubleml.DoubleMLData(table, "y", "d")
    if table.d.nunique() == 2:
        outcome_class = LGBMClassifier if table.y.nunique() == 2 else LGBMRegressor
        learners = outcome_class(**LIGHTGBM_PARAMETERS), LGBMClassifier(**LIGHTGBM_PARAMETERS)
        model = doubleml.DoubleMLIRM(data, *learners, score="ATTE", n_rep=SPLIT_COUNT)
    else:
        learners = LGBMRegressor(**LIGHTGBM_PARAMETERS), LGBMRegressor(**LIGHTGBM_PARAMETERS)
        model = doubleml.DoubleMLPLR(data, *learners, n_rep=SPLIT_COUNT)
    with warnings.catch_warnings(action="ignore"):
        return model.fit().coef[0]
