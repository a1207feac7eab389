"""`estimate` recovers known effects, with each learner and with difficult controls."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer

from dmlexplainer.analysis import estimate
from dmlexplainer.studies.sample_files import SEARCH_RETURN, TELEVISION_RETURN, draw_regional_panel

from support.analysis import PURCHASE_LIFT, draw_purchases
from support.tables import CONTROLS, CUSTOMERS, make_customers

OFFER_EFFECT = 300


@pytest.mark.parametrize(
    "learner",
    [
        "splines",
        "lasso",
        "forest",
        "boosting",
        ExtraTreesRegressor(20, min_samples_leaf=10),
        LogisticRegression(max_iter=1000),
    ],
    ids=str,
)
def test_alternative_learner_recovers_effect(learner):
    result = estimate(make_customers(600), "sales", "offer", CONTROLS, learner=learner)
    assert json.loads(json.dumps(result.to_dict()))["question"]["learner"] == str(learner)
    assert abs(result.estimate - OFFER_EFFECT) < 3 * result.se < result.raw["estimate"] - OFFER_EFFECT


def test_pipeline_learner_receives_controls_by_name():
    encoder = make_column_transformer((OneHotEncoder(), ["plan"]), (SplineTransformer(), ["age", "income"]))
    result = estimate(CUSTOMERS, "sales", "offer", CONTROLS, learner=make_pipeline(encoder, Ridge()))
    assert abs(result.estimate - OFFER_EFFECT) < 3 * result.se
    assert list(result.fit["learners"]["outcome"]) == ["Pipeline"]


def test_estimate_adjusts_for_high_cardinality_confounder():
    rng = np.random.default_rng(0)
    town = rng.integers(400, size=12_000)
    town_effect = rng.standard_normal(400)[town]
    d = town_effect + rng.standard_normal(len(town))
    y = 0.5 * d + town_effect + rng.standard_normal(len(town))
    result = estimate({"y": y, "d": d, "town": [f"town {code}" for code in town]}, "y", "d", ["town"])
    assert abs(result.estimate - 0.5) < (result.raw["estimate"] - 0.5) / 8


def test_estimate_adjusts_for_cluster_that_is_also_control():
    rng, store = np.random.default_rng(0), np.arange(2000) % 50
    store_effect = rng.standard_normal(50)[store]
    d = store_effect + rng.standard_normal(2000)
    table = {"y": 0.5 * d + 2 * store_effect + rng.standard_normal(2000), "d": d, "store": store}
    result = estimate(table, "y", "d", ["store"], cluster="store")
    assert abs(result.estimate - 0.5) < 3 * result.se < 0.1


def test_estimate_adjusts_for_sparse_confounding_among_300_controls():
    rng = np.random.default_rng(1)
    X = rng.standard_normal((300, 2000))
    confounder = X[:10].sum(axis=0) / 3
    d = confounder + rng.standard_normal(2000)
    controls = {f"x{index}": x for index, x in enumerate(X)}
    y = 0.5 * d + confounder + rng.standard_normal(2000)
    result = estimate({"y": y, "d": d, **controls}, "y", "d", list(controls))
    assert abs(result.estimate - 0.5) < 3 * result.se < 0.08


def test_segments_recover_heterogeneous_effects():
    table = make_customers(3000)
    table["sales"] += 400 * table.offer * (table.plan == "plus")
    result = estimate(table, "sales", "offer", CONTROLS, by="plan")
    effects = {segment["segment"]: segment["estimate"] for segment in result.segments}
    assert effects == pytest.approx({"básico": 300, "plus": 700, "señor": 300}, abs=60)


def test_estimate_is_equivariant_to_location_and_scale():
    original = estimate(CUSTOMERS, "sales", "offer", CONTROLS)
    table = CUSTOMERS.assign(sales=1e6 + CUSTOMERS.sales / 1000, income=CUSTOMERS.income * 1e6)
    rescaled = estimate(table, "sales", "offer", CONTROLS)
    assert (rescaled.estimate, rescaled.se) == pytest.approx(
        (original.estimate / 1000, original.se / 1000), rel=1e-5
    )


@pytest.mark.parametrize("estimand", ["att", "ate"])
def test_lift_interval_covers_true_lift(estimand):
    lifts = [
        estimate(draw_purchases(seed, 1500), "bought", "ad", ["x"], estimand=estimand).lift
        for seed in range(60)
    ]
    assert np.mean([lift.ci[0] < PURCHASE_LIFT < lift.ci[1] for lift in lifts]) >= 0.88
    assert np.mean([lift.se for lift in lifts]) == pytest.approx(
        np.std([lift.estimate for lift in lifts]), rel=0.25
    )


def test_each_treatment_controls_for_the_other():
    table, controls = pd.DataFrame(draw_regional_panel(0)), ["region", "week", "price"]
    output = estimate(table, "sales", ["television", "search"], controls).to_dict()
    assert (
        output["question"]["treatment"]
        == [effect["name"] for effect in output["effects"]]
        == ["television", "search"]
    )
    for effect, true_effect in zip(output["effects"], (TELEVISION_RETURN, SEARCH_RETURN), strict=True):
        assert abs(effect["estimate"] - true_effect) < 3 * effect["se"] and effect["lift"] is None
    confounded = estimate(table, "sales", "television", controls)
    assert confounded.estimate > TELEVISION_RETURN + 3 * confounded.se
