"""scikit-learn's estimator interface, implemented without scikit-learn, which the browser does not have.

These mixins are what `clone`, `Pipeline`, `cross_val_predict` and `GridSearchCV` need. There is deliberately
no `__sklearn_clone__`: `clone` needs only `get_params`, and `cross_fit` takes that method as the mark of a
third-party estimator, which it copies by a much slower route.
"""

import inspect
from numbers import Real
from typing import Any, Self

import numpy as np

from dmlexplainer.arrays import Array


class ParameterMixin:
    """`get_params` and `set_params`, for a class whose constructor stores each argument by name."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments and, if `deep`, nested ones, such as `basis__penalty`."""
        parameters = {}
        for name in inspect.signature(type(self)).parameters:
            value = parameters[name] = getattr(self, name)
            if deep and hasattr(value, "get_params"):
                parameters |= {f"{name}__{key}": nested for key, nested in value.get_params().items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Set parameters in place, by the names that `get_params` returns.

        Raises:
            ValueError: If a name is not a parameter.
        """
        valid_names = list(self.get_params(deep=False))
        # Outer parameters first, so that `basis__penalty` applies to a `basis` given in the same call.
        for key in sorted(parameters, key=lambda key: key.count("__")):
            name, _, nested_key = key.partition("__")
            if name not in valid_names or (nested_key and not hasattr(getattr(self, name), "set_params")):
                raise ValueError(
                    f"Invalid parameter {key!r} for {self!r}. Valid parameters: {list(self.get_params())}."
                )
            if nested_key:
                getattr(self, name).set_params(**{nested_key: parameters[key]})
            else:
                object.__setattr__(self, name, parameters[key])  # bases are frozen dataclasses
        return self


class Regressor(ParameterMixin):
    """The base class of learners that predict a real number."""

    def predict(self, X: Array) -> Array:
        raise NotImplementedError

    def score(self, X: Array, y: Array) -> float:
        """Return R², which is scikit-learn's default score for a regressor, or 0 if `y` is constant."""
        y = to_numeric_array(y)
        return float(1 - np.mean((y - self.predict(X)) ** 2) / y.var()) if y.var() else 0.0

    def __sklearn_tags__(self) -> Any:
        utils = _get_sklearn_utils()
        return utils.Tags("regressor", utils.TargetTags(required=True), regressor_tags=utils.RegressorTags())


class BinaryClassifier(ParameterMixin):
    """The base class of learners that predict the labels 0 and 1."""

    def predict(self, X: Array) -> Array:
        raise NotImplementedError

    def score(self, X: Array, y: Array) -> float:
        """Return the accuracy, which is scikit-learn's default score for a classifier."""
        return float(np.mean(self.predict(X) == to_numeric_array(y)))

    def __sklearn_tags__(self) -> Any:
        utils = _get_sklearn_utils()
        classifier_tags = utils.ClassifierTags(multi_class=False)
        return utils.Tags("classifier", utils.TargetTags(required=True), classifier_tags=classifier_tags)


def to_numeric_array(values: Any) -> Array:
    """Convert a list, series or frame to floats. An array is returned as it is, with its identity.

    Raises:
        TypeError: If `values` holds text or dates, even if NumPy could cast them to floats.
    """
    if isinstance(values, np.ndarray):
        return values
    array = np.asarray(values)
    is_boxed = array.dtype.kind == "O" and all(isinstance(value, (Real, np.bool_)) for value in array.flat)
    if array.dtype.kind not in "biuf" and not is_boxed:
        raise TypeError(f"Expected only numbers, but the {type(values).__name__} has dtype {array.dtype}.")
    return array.astype(float)


def _get_sklearn_utils() -> Any:
    """Return the module of the tag classes. Only scikit-learn asks for tags, so it is installed."""
    from sklearn import utils

    return utils
