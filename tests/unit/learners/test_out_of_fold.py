"""The learners that share work between folds behave as if each fold were fitted separately."""

from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer import Refusal
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.learners import Bumps, Linear, Logistic, Neighbours, Ridge, Splines
from dmlexplainer.learners.protocol import predict_mean
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS, FoldByFold

CONVERGED_LEARNERS = [
    Ridge(Bumps(6.5)),
    Ridge(Linear(1)),
    Neighbours(3),
    Logistic(tolerance=1e-16),
    Logistic(Splines(), 1e-16),
]
FOLD_AWARE_LEARNERS = [Ridge(), Logistic(Linear(1)), Neighbours()]


@given(SEEDS, st.sampled_from(CONVERGED_LEARNERS), st.integers(2, 7), st.booleans(), st.booleans())
def test_out_of_fold_matches_separate_fits(seed, learner, fold_count, is_shuffled, has_train_mask):
    rng = stream(seed)
    X, y, folds = rng.uniform(-3, 3, (300, 2)), 1.0 * (rng.random(300) < 0.4), blocks(300, fold_count)
    folds = rng.permutation(folds) if is_shuffled else folds
    train = rng.random(300) < 0.7 if has_train_mask else None
    expected = cross_fit(FoldByFold(learner), X, y, folds, train)
    assert cross_fit(learner, X, y, folds, train) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("learner", [Ridge(), Ridge(Bumps(1)), Neighbours(3), Logistic()], ids=repr)
def test_learner_rereads_features_that_were_modified_in_place(learner):
    rng = stream(0)
    X, y = rng.uniform(-3, 3, (50, 1)), rng.random(50) < 0.5
    model = deepcopy(learner).fit(X, y)
    X[:] = X[::-1]
    assert predict_mean(model, X) == pytest.approx(predict_mean(model, X[::-1].copy())[::-1])
    assert cross_fit(model, X, y, blocks(50)) == pytest.approx(cross_fit(learner, X, y, blocks(50)))


@given(SEEDS, st.sampled_from([Ridge(Linear(1)), Logistic(Linear(1), 1e-14), Neighbours(3)]))
def test_learner_is_invariant_to_a_large_integer_offset(seed, learner):
    rng = stream(seed)
    X, y = rng.integers(-9, 9, (60, 2), dtype=np.int32), rng.random(60) < 0.5
    for model in (learner, FoldByFold(learner)):
        expected, actual = (cross_fit(model, X + offset, y, blocks(60)) for offset in (0, 1_700_000_000))
        assert actual == pytest.approx(expected, abs=1e-5)


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("bad_value", [np.nan, 1e17])
@pytest.mark.parametrize("learner", FOLD_AWARE_LEARNERS, ids=repr)
def test_learner_isolates_bad_values_in_rows_that_are_only_predicted(learner, bad_value):
    rng, train, folds = stream(0), np.arange(60) < 20, np.arange(60) % 3
    X, y = rng.standard_normal((60, 1)), rng.random(60) < 0.5
    contaminated, model = np.where(train[:, None], X, bad_value), deepcopy(learner).fit(X, y)
    assert predict_mean(model, contaminated)[:20] == pytest.approx(predict_mean(model, X)[:20])
    assert np.isnan(predict_mean(model, contaminated)[20:]).all() == np.isnan(bad_value)
    expected, actual = (cross_fit(learner, features, y, folds, train)[:20] for features in (X, contaminated))
    assert actual == pytest.approx(expected)


@pytest.mark.parametrize("learner", FOLD_AWARE_LEARNERS, ids=repr)
def test_cross_fit_refuses_training_rows_in_one_fold(learner):
    X, folds = np.arange(10.0)[:, None], np.arange(10) % 2
    for arguments in ((folds, folds == 0), (0 * folds, None)):
        with pytest.raises(Refusal, match="at least two folds"):
            cross_fit(learner, X, X[:, 0] > 4, *arguments)


@pytest.mark.parametrize(
    ("learner", "y"),
    [
        (Logistic(), [1, 2] * 5),
        (Logistic(), [-1, 1] * 5),
        (Neighbours(), [[0, 1] * 5] * 2),
        (Ridge(), [[1]] * 10),
    ],
)
def test_learner_refuses_invalid_targets(learner, y):
    X = np.arange(10.0)[:, None]
    with pytest.raises(Refusal, match="one y for each row"):
        cross_fit(learner, X, np.array(y), blocks(10))
    with pytest.raises(Refusal, match="one y for each row"):
        deepcopy(learner).fit(X, np.array(y))
