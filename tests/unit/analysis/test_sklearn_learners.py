"""The lasso passes only current parameters to the installed scikit-learn, and to the other supported ones."""

import inspect
import warnings

import pytest
from sklearn import linear_model

from dmlexplainer.analysis.fitting import sklearn_learners
from dmlexplainer.estimators.crossfit import blocks
from dmlexplainer.estimators.partially_linear import compute_r_squared
from dmlexplainer.scene import stream

COMMON_PARAMETERS = {"Cs", "l1_ratios", "cv", "scoring", "solver", "tol", "intercept_scaling"}


@pytest.mark.parametrize("is_binary", [True, False])
def test_lasso_emits_no_warning(is_binary):
    x, noise = stream(0).standard_normal((2, 200))
    y = 1.0 * (x > noise) if is_binary else x + noise
    learner = sklearn_learners.create_named_learner("lasso", is_binary, seed=0)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        predictions = learner.out_of_fold(x[:, None], y, blocks(200, 2))
    assert [str(warning.message) for warning in caught] == []
    assert compute_r_squared(y, predictions) > 0.1


@pytest.mark.parametrize(
    ("added_parameters", "deprecated_parameters", "solver"),
    [
        pytest.param({"penalty"}, set(), "liblinear", id="1.6"),
        pytest.param({"penalty", "use_legacy_attributes"}, {"penalty"}, "liblinear", id="1.8"),
        pytest.param(
            {"alphas", "use_legacy_attributes"},
            {"Cs", "intercept_scaling", "use_legacy_attributes"},
            "newton-cd-gram",
            id="1.10",
        ),
    ],
)
def test_logistic_lasso_matches_each_sklearn_signature(
    monkeypatch, added_parameters, deprecated_parameters, solver
):
    """Python 3.11 cannot install scikit-learn 1.10, so a stub has each version's parameter names."""
    names, arguments = COMMON_PARAMETERS | added_parameters, {}

    def record_arguments(**keywords):
        arguments.update(keywords)

    record_arguments.__signature__ = inspect.Signature(
        [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in sorted(names)]
    )
    monkeypatch.setattr(linear_model, "LogisticRegressionCV", record_arguments)
    sklearn_learners.create_estimator("lasso", is_binary=True)
    assert arguments.keys() <= names - deprecated_parameters
    assert arguments["solver"] == solver
    assert arguments.get("penalty") == "l1" or arguments["l1_ratios"] == [1]
