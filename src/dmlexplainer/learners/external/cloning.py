"""Copies a learner without its fitted state, which may have come from the rows that it must predict."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any

import numpy as np

from dmlexplainer.errors import Refusal
from dmlexplainer.learners.external.components import (
    PREDICT_METHODS,
    get_attributes,
    get_constructor_parameters,
    has_method,
    walk_components,
)

REFIT_ADVICE = (
    "Pass an estimator that is fitted again in each fold. "
    "If it was fitted to other rows only, add its output to the controls instead."
)
FUNCTION_ADVICE = (
    "If the function needs only its parameters or column names, copy those into a variable first."
)


def clone_unfitted(learner: Any) -> Any:
    """Return an independent copy of `learner`, with every component at any depth reset to its unfitted state.

    Raises `Refusal` for a component that cannot be reset. That includes one that was fitted to other data,
    such as a frozen scaler, since nothing records which rows a component has seen.
    """
    model = deepcopy(learner.__sklearn_clone__() if has_method(learner, "__sklearn_clone__") else learner)
    for path, component, is_shared, _ in walk_components(model):
        if not has_method(component, "fit"):
            continue
        if is_shared:
            is_reset = not (_is_fitted(component) or has_method(component, "__deepcopy__"))
        elif path.endswith(".__self__"):  # only a bound method holds it, so nothing will call its fit
            is_reset = not _is_fitted(component)
        elif has_method(component, "__sklearn_clone__"):
            is_reset = _reset_by_cloning(component)
        else:
            _reset_fitted_attributes(component)
            is_reset = True
        if not is_reset:
            raise _create_refusal(path, component)
    return model


@contextmanager
def require_refitting(model: Any) -> Iterator[None]:
    """Wrap `model.fit`, and raise `Refusal` if that leaves a predictor without a `fit` method unchanged.

    Such a predictor, like a LightGBM Booster or a statsmodels result, cannot be reset. It is harmless if
    `model.fit` replaces or retrains it.
    """
    before = [
        (component, _try_pickle(component.value))
        for component in walk_components(model)
        if component.value is not model and _is_fixed_predictor(component.value)
    ]
    yield
    remaining_ids = {id(component.value) for component in walk_components(model)} if before else set()
    for (path, predictor, is_shared, _), state in before:
        is_unchanged = is_shared or (state is not None and _try_pickle(predictor) == state)
        if id(predictor) in remaining_ids and is_unchanged:
            raise _create_refusal(path, predictor)


def _is_fixed_predictor(value: Any) -> bool:
    """Return whether `value` predicts, has no `fit` method, and holds arrays or custom pickled state.

    A statsmodels family has a `predict` method too, but holds nothing that could have been learned.
    """
    if has_method(value, "fit") or not any(has_method(value, name) for name in PREDICT_METHODS):
        return False
    return any(
        isinstance(part, np.ndarray) or any("__getstate__" in vars(base) for base in type(part).__mro__[:-1])
        for _, part, _, _ in walk_components(value)
    )


def _create_refusal(path: str, component: Any) -> Refusal:
    name = type(component).__name__
    subject = name if path == name else f"{name} at {path}"
    advice = f"{REFIT_ADVICE} {FUNCTION_ADVICE}" if "<variable " in path else REFIT_ADVICE
    return Refusal(f"{subject} cannot be refitted, so predictions would not be out of fold. {advice}")


def _reset_by_cloning(estimator: Any) -> bool:
    """Reset a scikit-learn estimator in place. Return False if its clone keeps the fitted state."""
    clone = estimator.__sklearn_clone__()
    if clone is estimator:
        return False
    if _is_fitted(estimator):
        attributes = deepcopy(vars(clone))
        vars(estimator).clear()
        vars(estimator).update(attributes)
    fitted_names = _get_fitted_attributes(estimator).keys()
    # Some constructors initialise such attributes, as in `self.coef_ = 0`.
    return not fitted_names or fitted_names <= get_attributes(_construct_instance(estimator)).keys()


def _reset_fitted_attributes(estimator: Any) -> None:
    """Restore any other learner's fitted attributes to those of a new instance, if one can be made."""
    names = _get_fitted_attributes(estimator)
    if not names or (instance := _construct_instance(estimator)) is None:
        return
    initial = get_attributes(instance)
    for name in names:
        if name in initial:
            object.__setattr__(estimator, name, deepcopy(initial[name]))
        else:
            object.__delattr__(estimator, name)


def _construct_instance(estimator: Any) -> Any:
    """Return a new instance with the same parameters, or None if they are not stored by name."""
    try:
        parameters = {name: getattr(estimator, name) for name in get_constructor_parameters(estimator)}
        return type(estimator)(**parameters)
    except Exception:
        return None


def _get_fitted_attributes(estimator: Any) -> dict[str, Any]:
    """Return the attributes that end in an underscore, as fitted ones do, and are not parameters."""
    attributes = {
        name: value
        for name, value in get_attributes(estimator).items()
        if name.endswith("_") and not name.startswith("__") and value is not None
    }
    parameters = get_constructor_parameters(estimator) if attributes else []
    return {name: value for name, value in attributes.items() if name not in parameters}


def _is_fitted(estimator: Any) -> bool:
    if has_method(estimator, "__sklearn_is_fitted__"):
        # A Pipeline's raises AttributeError if its last step is not a scikit-learn estimator.
        with suppress(AttributeError):
            return bool(estimator.__sklearn_is_fitted__())
    return bool(_get_fitted_attributes(estimator))


def _try_pickle(value: Any) -> bytes | None:
    try:
        return pickle.dumps(value)
    except Exception:
        return None
