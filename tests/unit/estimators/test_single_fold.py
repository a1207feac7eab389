"""With `folds=1`, the one-call estimators fit their nuisance models without cross-fitting."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

from dmlexplainer import Refusal, doubly_robust, partially_linear
from dmlexplainer.studies.spend import draw_first_dataset

WEEKS = draw_first_dataset(1)
y, d, X = WEEKS.revenue, WEEKS.spend, WEEKS.X


def test_partially_linear_equals_least_squares_and_the_slope_of_its_residuals():
    fit = partially_linear(y, d, X, LinearRegression(), folds=1)
    assert fit.value == pytest.approx(LinearRegression().fit(np.column_stack([d, X]), y).coef_[0])
    assert fit.residuals[0] == pytest.approx(d - LinearRegression().fit(X, d).predict(X))
    assert np.polyfit(*fit.residuals, 1)[0] == pytest.approx(fit.value)
    assert "not cross-fitted" in repr(fit)


def test_partially_linear_refuses_a_learner_that_interpolates():
    with pytest.raises(Refusal, match="memorised"):
        partially_linear(y, d, X, KNeighborsRegressor(1), folds=1)


def test_partially_linear_refuses_the_outcome_as_a_control():
    with pytest.raises(Refusal, match="Is y among"):
        partially_linear(y, d, np.column_stack([X, y]), LinearRegression())


def test_doubly_robust_fits_its_baseline_on_all_untreated_rows():
    is_treated = d > 0
    fit = doubly_robust(y, is_treated, X, LinearRegression(), LogisticRegression(), folds=1)
    assert fit.baseline == pytest.approx(LinearRegression().fit(X[~is_treated], y[~is_treated]).predict(X))
