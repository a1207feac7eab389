"""No fitted state reaches a fold, and the caller's learner is not modified."""

import logging
import pickle
from functools import partial
from types import ModuleType, SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingRegressor, StackingRegressor
from sklearn.feature_selection import SelectFromModel
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, TargetEncoder

from dmlexplainer import Refusal, doubly_robust
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.learners import Ridge

from support.sample_learners import (
    LINEAR,
    NESTINGS,
    D,
    Delegate,
    Wrapper,
    X,
    Y,
    create_forest,
    create_stack,
    nest_learner,
    run_doubly_robust,
    run_estimate,
    run_partially_linear,
)

pytestmark = pytest.mark.filterwarnings("ignore::dmlexplainer.estimators.calibration.PoorPredictions")
FITTED_FOREST = create_forest(random_state=0).fit(X, Y)
FROZEN_FOREST = FrozenEstimator(FITTED_FOREST)

ENTRY_POINTS = [run_partially_linear, run_doubly_robust, run_estimate]


class PredictOnly(Delegate):
    def fit(self, X, y):
        return self


class KeepsStateWhenCloned(LinearRegression):
    def __sklearn_clone__(self):
        return pickle.loads(pickle.dumps(self))


class WarmStartMean:
    def __init__(self):
        self.targets_ = []

    def fit(self, X, y):
        self.targets_.extend(y)
        return self

    def predict(self, X):
        return np.full(len(X), np.mean(self.targets_))


class StatsmodelsOls:
    def fit(self, X, y):
        self.result = sm.OLS(y, X).fit()
        return self

    def predict(self, X):
        return self.result.predict(X)


def predict_column(X, model):
    return model.predict(X)[:, None]


def predict_with_global_forest(X):
    return predict_column(X, FITTED_FOREST)


def create_closure(model):
    return lambda X: predict_column(X, model)


def create_function_pipeline(function, **parameters):
    return make_pipeline(FunctionTransformer(function, **parameters), LINEAR)


@pytest.mark.parametrize("run", [*ENTRY_POINTS, lambda learner: cross_fit(learner, X, Y, blocks(len(Y)))])
def test_frozen_estimator_in_a_pipeline_is_refused_with_its_path(run):
    with pytest.raises(Refusal, match=r"FrozenEstimator at Pipeline.steps\[0\]\[1\] cannot be refitted"):
        run(make_pipeline(FROZEN_FOREST))


@settings(max_examples=20)
@given(NESTINGS)
def test_frozen_estimator_is_refused_at_any_depth(container_names):
    with pytest.raises(Refusal, match=r"FrozenEstimator at .* cannot be refitted"):
        run_partially_linear(nest_learner(FROZEN_FOREST, container_names))


FROZEN_ENCODER = FrozenEstimator(TargetEncoder().fit(X[:, :1], Y))
FORMULA_RESULT = smf.ols("y ~ bs(a, df=8)", pd.DataFrame({"y": Y, "a": X[:, 0]})).fit()
RESULTS = [FORMULA_RESULT]
HELPERS = ModuleType("helpers")
HELPERS.forest, HELPERS.options = FITTED_FOREST, SimpleNamespace(model=FITTED_FOREST)
exec("def score(X): return forest.predict(X)[:, None]", vars(HELPERS))
PREFITTED_LEARNERS = {
    "formula result": create_function_pipeline(
        lambda X: np.c_[FORMULA_RESULT.predict(pd.DataFrame({"a": X[:, 0]}))]
    ),
    "result in a list": create_function_pipeline(
        lambda X: np.c_[RESULTS[0].predict(pd.DataFrame({"a": X[:, 0]}))]
    ),
    "module attribute": create_function_pipeline(lambda X: HELPERS.forest.predict(X)[:, None]),
    "nested attribute": create_function_pipeline(lambda X: predict_column(X, HELPERS.options.model)),
    "another module's function": create_function_pipeline(lambda X: HELPERS.score(X)),
    "bagging": BaggingRegressor(FROZEN_FOREST, 2),
    "stack": StackingRegressor([("forest", FROZEN_FOREST)]),
    "target encoder": make_pipeline(make_column_transformer((FROZEN_ENCODER, [0])), LINEAR),
    "prefit stack": StackingRegressor([("forest", FITTED_FOREST)], cv="prefit"),
    "prefit selector": make_pipeline(SelectFromModel(FITTED_FOREST, prefit=True), LINEAR),
    "custom clone": make_pipeline(KeepsStateWhenCloned().fit(X, Y)),
    "never refitted": PredictOnly(Wrapper(FITTED_FOREST)),
    "statsmodels result": PredictOnly(sm.OLS(Y, X).fit()),
    "global": create_function_pipeline(predict_with_global_forest),
    "closure": create_function_pipeline(create_closure(FITTED_FOREST)),
    "default argument": create_function_pipeline(lambda X, model=FITTED_FOREST: predict_column(X, model)),
    "partial": create_function_pipeline(partial(predict_column, model=FITTED_FOREST)),
    "keyword argument": create_function_pipeline(predict_column, kw_args={"model": FITTED_FOREST}),
    "bound method": create_function_pipeline(FROZEN_ENCODER.estimator.transform),
}


@pytest.mark.parametrize("name", PREFITTED_LEARNERS)
def test_prefitted_component_is_refused(name):
    with pytest.raises(Refusal, match="would not be out of fold"):
        run_partially_linear(PREFITTED_LEARNERS[name])
    assert len(FITTED_FOREST.estimators_) == 2


def test_calibrator_of_a_frozen_classifier_is_refused():
    calibrator = CalibratedClassifierCV(FrozenEstimator(LogisticRegression().fit(X, D)))
    with pytest.raises(Refusal, match=r"CalibratedClassifierCV\.estimator cannot be refitted"):
        doubly_robust(Y, D, X, LINEAR, calibrator)


@pytest.mark.parametrize(
    "create_learner",
    [
        lambda: Wrapper(create_forest(warm_start=True, random_state=0)),
        lambda: Delegate(Wrapper(make_pipeline(create_forest(warm_start=True, random_state=0)))),
        lambda: create_forest(random_state=np.random.RandomState(0)),
        WarmStartMean,
        StatsmodelsOls,
        Ridge,
    ],
)
def test_estimate_ignores_an_earlier_fit(create_learner):
    fitted = create_learner().fit(X, Y)
    state = pickle.dumps(fitted)
    assert run_partially_linear(fitted) == run_partially_linear(create_learner())
    assert pickle.dumps(fitted) == state


def test_clone_accepts_a_logger_and_a_stateless_function(monkeypatch):
    learner = Wrapper(create_function_pipeline(lambda X: np.asarray(X, dtype=float)))
    learner.logger = logging.getLogger(__name__)
    monkeypatch.setattr(learner.logger, "last_model", FROZEN_FOREST, raising=False)
    assert run_partially_linear(learner) == pytest.approx(run_partially_linear(LINEAR))


class StatsmodelsGlm(RegressorMixin, BaseEstimator):
    def __init__(self, family):
        self.family = family

    def fit(self, X, y):
        self.result_ = sm.GLM(y, sm.add_constant(X), self.family).fit()
        return self

    def predict(self, X):
        return self.result_.predict(sm.add_constant(X))


def test_clone_accepts_a_statsmodels_family():
    learner = StatsmodelsGlm(sm.families.Gaussian())
    assert run_partially_linear(learner) == pytest.approx(run_partially_linear(LINEAR))


def test_uncopyable_learner_is_refused():
    with pytest.raises(Refusal, match="cannot be copied for each fold"):
        run_partially_linear(create_stack(cv=KFold().split(X)))


def test_adapter_accepts_a_stack_with_the_default_final_estimator():
    assert np.isfinite(run_partially_linear(StackingRegressor([("linear", LINEAR)], cv=2)))
