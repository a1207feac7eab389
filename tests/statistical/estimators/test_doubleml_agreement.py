"""Our estimators agree with DoubleML, when both are given the same nuisance predictions."""

from types import SimpleNamespace

import doubleml
import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression

from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.doubly_robust import att, control_weights, odds
from dmlexplainer.estimators.partially_linear import estimate_iv_slope, residual_slope
from dmlexplainer.estimators.weighting import ArmModel, estimate_weighted_ate
from dmlexplainer.inference.sensitivity import OmittedVariableBound
from dmlexplainer.learners import Bumps, Logistic, Ridge
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.scene import run, stream
from dmlexplainer.studies import campaign, spend
from dmlexplainer.worlds.regions import draw_rollout
from dmlexplainer.worlds.spend import draw_auction


def fit_with_predictions(model, **predictions):
    return model.fit(
        external_predictions={"d": {name: values[:, None] for name, values in predictions.items()}}
    )


def fit_irm(data, score, **predictions):
    """Fit DoubleML's interactive regression model to a campaign, without clipping the propensities."""
    config = doubleml.utils.PSProcessorConfig(clipping_threshold=1e-12)
    table = doubleml.DoubleMLData.from_arrays(data.X, 1.0 * data.bought, 1 * data.exposed)
    model = doubleml.DoubleMLIRM(
        table, DummyRegressor(), DummyClassifier(), score=score, ps_processor_config=config
    )
    return fit_with_predictions(model, **predictions)


def create_model_stub(bound, theta):
    """Return the attributes of a fitted DoubleML model that `gain_statistics` reads."""
    elements = {"sigma2": np.full((1, 1, 1), bound.sigma2), "nu2": np.full((1, 1, 1), bound.nu2)}
    return SimpleNamespace(
        framework=SimpleNamespace(sensitivity_elements=elements),
        all_coef=np.array([[theta]]),
        _dml_data=SimpleNamespace(y=np.array([0.0, 1.0])),
    )


@pytest.fixture(scope="module")
def campaign_predictions():
    """A campaign, its propensities, and its two outcome models' predictions."""
    data, fits = campaign.get_first_campaign(1)
    propensity = fits.predict_propensity("flexible").clip(0.005, 0.995)
    return data, propensity, fits.predict_mu0("flexible"), fits.predict_mu1("flexible")


@pytest.mark.parametrize("short_nu2", [9.0, 4.0])
def test_compute_benchmark_matches_doubleml(short_nu2):
    long, short = OmittedVariableBound(0.11, 12.0), OmittedVariableBound(0.13, short_nu2)
    expected = doubleml.utils.gain_statistics(create_model_stub(long, 0.07), create_model_stub(short, 0.14))
    assert long.compute_benchmark(short) == pytest.approx((expected["cf_y"][0], expected["cf_d"][0]))


def test_residual_slope_and_its_sensitivity_match_doubleml():
    weeks = spend.draw_first_dataset(1)
    v, u = spend.SpendFits(weeks).cross_fit_residuals
    data = doubleml.DoubleMLData.from_arrays(weeks.X, weeks.revenue, weeks.spend)
    model = doubleml.DoubleMLPLR(data, DummyRegressor(), DummyRegressor())
    expected = fit_with_predictions(model, ml_l=weeks.revenue - u, ml_m=weeks.spend - v)
    actual = residual_slope(v, u)
    assert (actual.value, actual.se) == pytest.approx((expected.coef[0], expected.se[0]), abs=1e-8)

    bound = OmittedVariableBound.from_riesz_representer(u - actual.value * v, v / np.mean(v * v))
    sensitivity = expected.sensitivity_analysis(0.03, 0.03).sensitivity_params
    upper_bound = actual.value + bound.compute_max_bias(0.03, 0.03)
    assert upper_bound == pytest.approx(sensitivity["theta"]["upper"][0], abs=1e-8)
    assert bound.compute_robustness_value(actual.value) == pytest.approx(sensitivity["rv"][0], abs=1e-4)


@pytest.mark.filterwarnings("ignore")
def test_att_matches_doubleml(campaign_predictions):
    data, e, mu0, mu1 = campaign_predictions
    y, d = data.bought, data.exposed
    actual = att(y, d, e, mu0)
    # DoubleML does not normalise its weights, so it gets predictions for which that changes nothing.
    w = control_weights(d, e)
    normalized_odds = odds(e) / (w.sum() / d.sum())
    centered_mu0 = mu0 + np.average(y - mu0, weights=w)
    expected = fit_irm(
        data, "ATTE", ml_g0=centered_mu0, ml_g1=mu1, ml_m=normalized_odds / (1 + normalized_odds)
    )
    assert (actual.value, actual.se) == pytest.approx((expected.coef[0], expected.se[0]), abs=1e-8)


@pytest.mark.filterwarnings("ignore")
def test_estimate_weighted_ate_matches_doubleml(campaign_predictions):
    data, e, mu0, mu1 = campaign_predictions
    y, d = data.bought, data.exposed
    no_covariates = np.empty((0, len(y)))
    treated = ArmModel.refit(y, mu1, FixedEffects(no_covariates, weights=d / e))
    untreated = ArmModel.refit(y, mu0, FixedEffects(no_covariates, weights=~d / (1 - e)))
    actual = estimate_weighted_ate(np.ones(len(y), bool), treated, untreated)
    # Ours refits each model's intercept under the weights, so DoubleML gets the refitted predictions.
    expected = fit_irm(data, "ATE", ml_g0=y - untreated.residual, ml_g1=y - treated.residual, ml_m=e)
    assert actual.value == pytest.approx(expected.coef[0], abs=1e-8)
    # DoubleML neither normalises the weights nor corrects for leverage.
    assert actual.se == pytest.approx(expected.se[0], rel=0.05)


def test_estimate_iv_slope_matches_doubleml():
    weeks, z, _ = draw_auction([stream(3)], 0.8, 0)
    X, observed = weeks.X[0], np.array([z[0], weeks.spend[0], weeks.revenue[0]])
    z_hat, d_hat, y_hat = predicted = cross_fit(Ridge(Bumps(2)), X, observed, blocks(500))
    data = doubleml.DoubleMLData.from_arrays(X, observed[2], observed[1], observed[0])
    model = doubleml.DoubleMLPLIV(data, *[LinearRegression()] * 3)
    expected = fit_with_predictions(model, ml_m=z_hat, ml_r=d_hat, ml_l=y_hat)
    actual = estimate_iv_slope(*observed - predicted)
    assert (actual.value, actual.se) == pytest.approx((expected.coef[0], expected.se[0]), abs=1e-10)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_launch_scene_estimate_matches_doubleml():
    regions = draw_rollout(stream(82))
    X, d = regions.size[:, None], regions.launched
    change = regions.sales[8:].mean(0) - regions.sales[:8].mean(0)
    propensity, mu0 = cross_fit(Logistic(), X, d, blocks(200)), cross_fit(Ridge(), X, change, blocks(200), ~d)
    data = doubleml.DoubleMLDIDData.from_arrays(X, change, 1 * d)
    expected = doubleml.DoubleMLDID(data, LinearRegression(), LogisticRegression(), clipping_threshold=1e-9)
    fit_with_predictions(expected, ml_m=propensity, ml_g0=mu0, ml_g1=mu0)

    estimates = run("launch", runs=10).tables["estimates"]
    is_first_run = (estimates["method"] == "dr") & (estimates["run"] == 0)
    assert estimates["estimate"][is_first_run][0] == pytest.approx(expected.coef[0], abs=1e-10)
    # Ours accounts for the normalisation of the weights.
    assert estimates["se"][is_first_run][0] == pytest.approx(expected.se[0], rel=0.03)
