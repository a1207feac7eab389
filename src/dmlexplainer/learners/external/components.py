"""Traverses the objects that a learner is composed of, at any depth.

scikit-learn's `get_params(deep=True)` omits parameter grids, splitters' attributes, functions' variables,
and everything inside a class that is not an estimator. This traverses the objects themselves instead.
"""

import dis
import inspect
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from pathlib import PurePath
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

PREDICT_METHODS = ("predict", "predict_proba")
_LEAF_TYPES = (str, bytes, int, float, np.generic, type(None), type, ModuleType)


class Component(NamedTuple):
    path: str
    """Where it is, as in `Pipeline.steps[0][1]`."""
    value: Any
    is_shared: bool
    """Whether a deep copy of the learner has this same object, which therefore must not be modified."""
    is_in_custom_learner: bool
    """Whether a learner from outside scikit-learn holds it, and so may make any number of copies of it."""


def walk_components(learner: Any) -> Iterator[Component]:
    """Yield the learner and each object in it once, breadth first, in a deterministic order.

    An object's children are read after it is yielded, so the caller may replace them.
    """
    queue = deque([Component(type(learner).__name__, learner, False, False)])
    visited: dict[tuple[int, bool], Any] = {}  # holds each object, so that its id is not reused
    while queue:
        path, value, is_shared, is_in_custom_learner = queue.popleft()
        is_shared = is_shared or _is_shared_by_copies(value)
        if (id(value), is_shared) in visited:
            continue
        visited[id(value), is_shared] = value
        yield Component(path, value, is_shared, is_in_custom_learner)
        is_in_custom_learner |= has_method(value, "fit") and get_package_name(value) != "sklearn"
        queue.extend(
            Component(path + suffix, child, is_shared, is_in_custom_learner)
            for suffix, child in _iterate_children(value, is_shared)
            if not isinstance(child, _LEAF_TYPES)
        )


def get_attributes(value: Any) -> dict[str, Any]:
    """Return the attributes in `__dict__` and `__slots__`, without running properties or `__getattr__`."""
    state: Any = object.__getstate__(value)
    parts = state if isinstance(state, tuple) else (state,)
    return {name: attribute for part in parts for name, attribute in (part or {}).items()}


def get_constructor_parameters(value: Any) -> list[str]:
    """Return the named parameters of the constructor of `value`'s class."""
    try:
        parameters = inspect.signature(type(value)).parameters.values()
    except (TypeError, ValueError):
        return []
    return [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def has_method(value: Any, name: str) -> bool:
    return callable(getattr(type(value), name, None))


def get_package_name(value: Any) -> str:
    """Return the top-level package that defines the class of `value`."""
    return str(type(value).__module__).partition(".")[0]


def _is_shared_by_copies(value: Any) -> bool:
    return isinstance(value, FunctionType) or (has_method(value, "__deepcopy__") and deepcopy(value) is value)


def _iterate_children(value: Any, is_shared: bool) -> Iterator[tuple[str, Any]]:
    """Yield (path suffix, child)."""
    if isinstance(value, FunctionType):
        yield from ((f".<variable {name}>", child) for name, child in _get_variables(value).items())
    elif isinstance(value, MethodType):
        yield ".__self__", value.__self__
    elif isinstance(value, partial):
        yield from {".func": value.func, ".args": value.args, ".keywords": value.keywords}.items()
    elif isinstance(value, Mapping):
        yield from ((f"[{key!r}]", child) for key, child in value.items())
    elif isinstance(value, (list, tuple, deque)):
        yield from ((f"[{index}]", child) for index, child in enumerate(value))
    elif isinstance(value, np.ndarray) and value.dtype == object:
        yield from ((f".flat[{index}]", child) for index, child in enumerate(value.flat))
    # A statsmodels result is a proxy, whose methods belong to the object that it wraps.
    for name in PREDICT_METHODS:
        with suppress(AttributeError, KeyError):  # a dictionary with attribute access may raise either
            if not has_method(value, name) and isinstance(method := getattr(value, name), MethodType):
                yield f".{name}", method
    # A logger, or an arbitrary global variable, can lead to every object in the process.
    is_standard = get_package_name(value) in sys.stdlib_module_names
    if isinstance(value, SimpleNamespace) or has_method(value, "fit") or not (is_shared or is_standard):
        yield from ((f".{name}", child) for name, child in get_attributes(value).items())


def _get_variables(function: FunctionType) -> dict[str, Any]:
    """Return the default arguments, closure variables and globals that `function` reads, by name.

    Their attributes are included if `function` names them, as in `helpers.forest.predict`. Functions of
    installed libraries are omitted, so that the traversal does not enter whole libraries.
    """
    code, namespace = function.__code__, function.__globals__
    variables = {name: namespace[name] for name in _iterate_names(code, "LOAD_GLOBAL") if name in namespace}
    positional_names = code.co_varnames[: code.co_argcount]
    variables.update(zip(reversed(positional_names), reversed(function.__defaults__ or ()), strict=False))
    variables.update(function.__kwdefaults__ or {})
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # the variable is not assigned yet
            variables[name] = cell.cell_contents
    attribute_names = list(dict.fromkeys(_iterate_names(code, "LOAD_ATTR", "LOAD_METHOD")))
    paths, visited_ids = list(variables), set()
    for path in paths:
        if id(variables[path]) not in visited_ids:
            visited_ids.add(id(variables[path]))
            attributes = _get_named_attributes(variables[path], attribute_names)
            variables |= {f"{path}.{name}": attribute for name, attribute in attributes.items()}
            paths += (f"{path}.{name}" for name in attributes)
    return {path: value for path, value in variables.items() if not _is_library_function(value)}


def _get_named_attributes(owner: Any, names: Sequence[str]) -> dict[str, Any]:
    """Return the attributes of a module, class or instance that are in `names`. No property is evaluated."""
    stored = getattr(owner, "__dict__", {})
    return {name: stored[name] for name in names if name in stored}


def _is_library_function(value: Any) -> bool:
    if not isinstance(value, FunctionType):
        return False
    is_installed = bool({"site-packages", "dist-packages"} & set(PurePath(value.__code__.co_filename).parts))
    return is_installed or str(value.__module__).partition(".")[0] in sys.stdlib_module_names


def _iterate_names(code: CodeType, *opnames: str) -> Iterator[str]:
    """Yield the operands of the instructions called `opnames`, in `code` and its nested functions."""
    yield from (op.argval for op in dis.get_instructions(code) if op.opname in opnames)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iterate_names(constant, *opnames)
