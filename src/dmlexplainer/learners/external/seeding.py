"""Makes a learner's fit a function of one seed, whichever sources of randomness it has."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from dmlexplainer.learners.external.components import (
    get_attributes,
    get_constructor_parameters,
    get_package_name,
    has_method,
    walk_components,
)

SEED_PARAMETERS = ("seed", "random_seed")
"""Constructor parameters that other libraries use for scikit-learn's `random_state`."""


def seed_components(model: Any, seed: int) -> None:
    """Seed `model` in place, at any depth, so it must be a copy. `seed` is from 0 to 2³² − 1.

    Each `random_state` of None gets a different seed, starting with `seed`: ensemble members that shared
    one would be identical. An integer is kept. A generator instance is reseeded with a stream of its own,
    since its state depends on whatever drew from it before.

    A custom learner may build an ensemble from copies of one scikit-learn estimator, or from one dictionary
    of parameters. So those keep None, and draw from the generator that `seed_global_generators` seeds.
    """
    seeds = _generate_seeds(seed)
    generator_count = 0
    for _, component, is_shared, is_in_custom_learner in walk_components(model):
        if is_shared:
            continue
        is_template = isinstance(component, dict) or (
            has_method(component, "fit") and get_package_name(component) == "sklearn"
        )
        if is_in_custom_learner and is_template:
            continue
        if isinstance(component, (np.random.RandomState, np.random.Generator, random.Random)):
            _reseed_generator(component, np.random.SeedSequence([seed, generator_count]))
            generator_count += 1
        elif isinstance(component, dict):
            _seed_dictionary(component, seeds)
        else:
            _seed_attributes(component, seeds)


@contextmanager
def seed_global_generators(seed: int) -> Iterator[None]:
    """Seed the global generators of NumPy and `random`, and restore their states on exit.

    They serve code that has no seed parameter to set, as in `SelectKBest(mutual_info_regression)`.
    """
    numpy_state, python_state = np.random.get_state(legacy=False), random.getstate()
    np.random.seed(seed)
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


def _generate_seeds(seed: int) -> Iterator[int]:
    """Yield `seed`, and then seeds derived from it. Those are below 2³¹, which is LightGBM's limit."""
    yield seed
    rng = np.random.default_rng(seed)
    while True:
        yield int(rng.integers(2**31))


def _reseed_generator(generator: Any, sequence: np.random.SeedSequence) -> None:
    if isinstance(generator, random.Random):
        generator.seed(int(sequence.generate_state(1)[0]))
    elif isinstance(generator, np.random.Generator):
        generator.bit_generator.state = type(generator.bit_generator)(sequence).state
    else:
        bit_generator_class = type(generator._bit_generator)
        generator.set_state(np.random.RandomState(bit_generator_class(sequence)).get_state(legacy=False))


def _seed_dictionary(parameters: dict[Any, Any], seeds: Iterator[int]) -> None:
    """Seed keyword arguments, or a parameter grid such as `{"forest__random_state": [None]}`."""
    for name, value in parameters.items():
        if isinstance(name, str) and name.endswith("random_state"):
            if value is None:
                parameters[name] = next(seeds)
            elif isinstance(value, (list, tuple)):
                parameters[name] = [next(seeds) if candidate is None else candidate for candidate in value]


def _seed_attributes(component: Any, seeds: Iterator[int]) -> None:
    is_estimator = has_method(component, "get_params") and has_method(component, "__sklearn_clone__")
    parameters = component.get_params(deep=False) if is_estimator else {}
    for name, value in (get_attributes(component) | parameters).items():
        is_seed = name.endswith("random_state") or (
            name in SEED_PARAMETERS and name in get_constructor_parameters(component)
        )
        if value is None and is_seed:
            if name in parameters:
                component.set_params(**{name: next(seeds)})
            else:
                object.__setattr__(component, name, next(seeds))
