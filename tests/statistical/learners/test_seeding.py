"""`seed` fixes all of a learner's randomness, and keeps an ensemble's members different."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.ensemble import VotingRegressor
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit

from support.sample_learners import (
    NESTINGS,
    Wrapper,
    create_search,
    create_stack,
    create_tree,
    nest_learner,
    run_doubly_robust,
    run_estimate,
    run_partially_linear,
)

pytestmark = pytest.mark.filterwarnings("ignore::dmlexplainer.estimators.calibration.PoorPredictions")


class CreatesTreeInFit(Wrapper):
    """Its only sources of randomness are the global generators."""

    def fit(self, X, y):
        self.state.model = create_tree().fit(X, y + random.random())
        return self


class RandomOffset:
    def __init__(self, seed=None):
        self.seed = seed

    def fit(self, X, y):
        self.mean = y.mean() + np.random.default_rng(self.seed).random()
        return self

    def predict(self, X):
        return self.mean + X[:, 0]


RANDOM_LEARNERS = {
    "splitter": lambda: create_stack(KFold(2, shuffle=True)),
    "splitter in a grid": lambda: create_search({"model__cv": [KFold(2, shuffle=True)]}, create_stack(2)),
    "search": lambda: GridSearchCV(
        create_tree(), {"random_state": list(range(6))}, cv=ShuffleSplit(1, test_size=2)
    ),
    "estimator in a grid": lambda: create_search({"model": [create_tree()]}),
    "None in a grid": lambda: create_search({"model__random_state": [None]}, create_tree()),
    "wrapper": lambda: Wrapper(create_tree()),
    "RandomState": lambda: create_tree(random_state=np.random.RandomState()),
    "RandomState on PCG64": lambda: create_tree(random_state=np.random.RandomState(np.random.PCG64())),
    "Generator": lambda: RandomOffset(np.random.default_rng()),
    "seed parameter": RandomOffset,
    "global generators": lambda: CreatesTreeInFit(None),
}


def get_global_states():
    return pickle.dumps((np.random.get_state(), random.getstate()))


@pytest.mark.parametrize("name", RANDOM_LEARNERS)
def test_seed_fixes_every_source_of_randomness_and_modifies_none(name):
    learner = RANDOM_LEARNERS[name]()
    states = pickle.dumps(learner), get_global_states()
    expected = run_partially_linear(learner)
    assert (pickle.dumps(learner), get_global_states()) == states
    np.random.random(), random.random()
    assert run_partially_linear(RANDOM_LEARNERS[name]()) == expected


@pytest.mark.parametrize("run", [run_doubly_robust, run_estimate])
def test_seed_fixes_a_nested_splitter_in_the_other_entry_points(run):
    learner = create_stack(KFold(2, shuffle=True))
    assert run(learner, seed=3) == run(learner, seed=3)
    assert learner.cv.random_state is None


@settings(max_examples=12)
@given(NESTINGS.filter(lambda names: names.count("grid") < 2), st.integers(0, 2**31 - 1))
def test_unset_random_state_becomes_the_seed_at_any_depth(container_names, seed):
    nested = nest_learner(create_stack(KFold(2, shuffle=True)), container_names)
    expected = run_partially_linear(create_stack(KFold(2, shuffle=True, random_state=seed)), seed)
    assert run_partially_linear(nested, seed) == pytest.approx(expected, abs=1e-12)


class AveragingEnsemble:
    """Averages the estimators that `create_members(components)` returns, and records their predictions."""

    def __init__(self, components, create_members, record_predictions):
        self.components, self.create_members, self.record_predictions = (
            components,
            create_members,
            record_predictions,
        )

    def fit(self, X, y):
        self.members = [member.fit(X, y) for member in self.create_members(self.components)]
        return self

    def predict(self, X):
        predictions = [member.predict(X) for member in self.members]
        self.record_predictions(predictions)
        return np.mean(predictions, axis=0)


@pytest.mark.parametrize(
    ("components", "create_members"),
    [
        ([create_tree() for _ in range(3)], list),
        ([RandomOffset() for _ in range(3)], list),
        (create_tree(), lambda template: [clone(template) for _ in range(3)]),
        ({"random_state": None}, lambda parameters: [create_tree(**parameters) for _ in range(3)]),
    ],
    ids=["estimators", "custom members", "clones", "parameters"],
)
def test_seeding_keeps_the_members_of_a_custom_ensemble_different(components, create_members):
    distinct_counts = []
    learner = AveragingEnsemble(
        components, create_members, lambda rows: distinct_counts.append(len(np.unique(rows, axis=0)))
    )
    assert run_partially_linear(learner) == run_partially_linear(learner)
    assert set(distinct_counts) == {3}


def test_seeding_keeps_the_members_of_a_voting_ensemble_different():
    ensemble = VotingRegressor([(f"tree{index}", create_tree()) for index in range(3)])
    assert run_partially_linear(ensemble) != pytest.approx(run_partially_linear(create_tree()))


def test_seeding_keeps_an_integer_random_state():
    first, second = (create_stack(KFold(2, shuffle=True, random_state=state)) for state in (1, 2))
    assert run_partially_linear(first) != run_partially_linear(second)
