"""The result's `inference` field, against statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from dmlexplainer.analysis import estimate
from dmlexplainer.scene import stream

ROW_COUNT = 600
HAC_MAX_LAG = 31
"""The bandwidth is ⌈1.3√600⌉ = 32, and statsmodels counts the last lag that has a positive weight."""


@pytest.fixture(scope="module")
def table():
    """Heteroskedastic rows in 30 clusters. The one control is binary, so no learner adds to least squares."""
    rng, store = stream(0), np.arange(ROW_COUNT) // 20
    x = 1.0 * (rng.random(ROW_COUNT) < 0.5)
    d = x + rng.standard_normal(30)[store] + rng.standard_normal(ROW_COUNT)
    noise = rng.standard_normal(30)[store] + (1 + x) * rng.standard_normal(ROW_COUNT)
    is_treated = 1.0 * (rng.random(ROW_COUNT) < 0.3 + 0.3 * x)
    return pd.DataFrame({"y": d + x + noise, "d": d, "x": x, "store": store, "treated": is_treated})


def fit_final_stage(table, controls="x", **covariance):
    """Return statsmodels' regression of the outcome's OLS residual on the treatment's."""
    y_residual, d_residual = (smf.ols(f"{name} ~ {controls}", table).fit().resid for name in "yd")
    return sm.OLS(y_residual.to_numpy(), d_residual.to_numpy()).fit(**covariance)


def assert_student_critical_value(inference):
    assert inference.critical_value == pytest.approx(
        stats.t.ppf(0.975, inference.degrees_of_freedom), rel=1e-3
    )


def test_robust_inference_matches_statsmodels(table):
    result, expected = estimate(table, "y", "d", ["x"]), fit_final_stage(table, cov_type="HC1")
    assert result.inference.type == "robust"
    assert (result.estimate, result.inference.unadjusted_se) == pytest.approx(
        (expected.params[0], expected.bse[0])
    )
    assert_student_critical_value(result.inference)
    assert result.se > result.inference.unadjusted_se * result.inference.critical_value / 1.96


def test_cluster_inference_matches_statsmodels(table):
    result = estimate(table, "y", "d", ["x", "store"], cluster="store")
    expected = fit_final_stage(table, "x + C(store)", cov_type="cluster", cov_kwds={"groups": table.store})
    assert result.to_dict()["inference"]["type"] == "cluster"
    assert (result.estimate, result.inference.unadjusted_se) == pytest.approx(
        (expected.params[0], expected.bse[0])
    )
    assert 1 < result.inference.degrees_of_freedom <= 29
    assert_student_critical_value(result.inference)


def test_hac_inference_matches_statsmodels():
    rng = stream(1)
    x, d, noise = 1.0 * (rng.random(ROW_COUNT) < 0.5), *rng.standard_normal((2, ROW_COUNT))
    table = pd.DataFrame({"y": d + x + noise, "d": d, "x": x, "t": np.arange(ROW_COUNT)})
    result = estimate(table, "y", "d", ["x"], time="t")
    expected = fit_final_stage(table, "x + t", cov_type="HAC", cov_kwds={"maxlags": HAC_MAX_LAG})
    assert (result.inference.type, result.inference.degrees_of_freedom) == ("hac", None)
    assert (result.estimate, result.inference.unadjusted_se) == pytest.approx(
        (expected.params[0], expected.bse[0])
    )
    assert 1.96 < result.inference.critical_value < 2.2


@pytest.mark.parametrize("estimand", ["att", "ate"])
def test_arm_inference_matches_saturated_regression(table, estimand):
    """With one binary control, the estimator is the interacted regression at the target's mean control."""
    result = estimate(table, "y", "treated", ["x"], estimand=estimand)
    target_mean = table.x[table.treated == 1].mean() if estimand == "att" else table.x.mean()
    expected = smf.ols("y ~ treated * x", table.assign(x=table.x - target_mean)).fit(cov_type="HC0")
    assert result.estimate == pytest.approx(expected.params["treated"])
    # The regression treats that mean as known, and lacks the factor n / (n − 1).
    assert result.inference.unadjusted_se == pytest.approx(expected.bse["treated"], rel=0.005)
    assert result.se > result.inference.unadjusted_se
