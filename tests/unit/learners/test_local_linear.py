"""LocalLinear against scikit-learn's weighted least squares."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from dmlexplainer.learners import LocalLinear
from dmlexplainer.scene import stream


@pytest.mark.parametrize("query", [-1.5, 0.2])
def test_local_linear_matches_weighted_least_squares(query):
    x, y = stream(0).standard_normal((2, 300))
    weights = np.exp(-((x - query) ** 2) / 0.5)
    expected = LinearRegression().fit(x[:, None], y, weights).predict([[query]])
    assert LocalLinear(0.5).fit(x[:, None], y).predict(np.array([[query]])) == pytest.approx(
        expected, abs=1e-10
    )
