"""Executes a user's Python reproducibly, validates what it returns, and explains its errors."""

import linecache
import random
import reprlib
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.errors import UserCodeError
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.patches.numpy_entropy import replace_numpy_entropy

World = Callable[[Generator, int], Any]
"""A function of a generator and a row count that returns (y, d, X, truth)."""

_FILENAME = "your code"
"""The file name that tracebacks show for the user's source."""
_MAX_MAGNITUDE = 1e12
"""A larger value is almost certainly a mistake, and its higher powers could overflow."""
_NUMERIC_DTYPE_KINDS = "biufO"
"""Booleans, integers, floats, and objects, which may be convertible to floats."""
_OUT_OF_MEMORY_MESSAGE = "Your code ran out of memory. Look for a huge array, or a list that grows for ever."
_LEARNER_HINT = (
    "A learner needs fit before predict, an X of two dimensions such as X[:, :1], and one y for each row."
)
_MODULE_HINT = "The lab has NumPy, the standard library, and the learners and estimators of dmlexplainer."


class UserProgram:
    """A user's module, which defines `estimate(y, d, X)` and optionally `world(rng, n)`.

    Call `draw_dataset` and `estimate_effect` inside `guard_execution`.

    Args:
        code: The module's source, which is executed at once.
        seed: The seed of the global random generators during that execution.

    Raises:
        UserCodeError: `code` raises an exception, or defines no `estimate`.
    """

    def __init__(self, code: str, seed: int) -> None:
        self._namespace: dict[str, Any] = {"__name__": "__main__"}
        # With this entry, tracebacks can quote the source lines.
        linecache.cache[_FILENAME] = len(code), None, code.splitlines(keepends=True), _FILENAME
        with self.guard_execution(seed):
            exec(compile(code, _FILENAME, "exec", dont_inherit=True), self._namespace)
        if not callable(self._namespace.get("estimate")):
            raise UserCodeError("Define a function estimate(y, d, X) that returns (value, se).")

    @property
    def has_world(self) -> bool:
        return callable(self._namespace.get("world"))

    @contextmanager
    def guard_execution(self, seed: int) -> Iterator[None]:
        """Seed the global random generators in the block, and convert its exceptions to `UserCodeError`."""
        try:
            with _seed_global_generators(seed):
                yield
        except UserCodeError:
            raise
        except (Exception, SystemExit) as error:
            if _is_out_of_memory(error):
                # Release the user's data, or reporting the error could run out of memory too.
                self._namespace.clear()
                traceback.clear_frames(error.__traceback__)
                raise UserCodeError(_OUT_OF_MEMORY_MESSAGE, _find_error_line(error)) from None
            raise UserCodeError(_format_traceback(error), _find_error_line(error)) from None
        finally:
            sys.stdout.flush()

    def draw_dataset(self, rng: Generator, n: int) -> tuple[Array, Array, Array, float]:
        """Call the user's `world`, and return y and d of shape (rows,), X (rows, columns) and the truth."""
        returned = self._namespace["world"](rng, n)
        y, d, X, truth = self._convert_return_value("world", returned, ("y", "d", "X", "truth"))
        if X.ndim == 1:
            X = X[:, None]
        if y.ndim != 1 or d.shape != y.shape or X.ndim != 2 or len(X) != len(y) or truth.size != 1:
            shapes = ", ".join(str(array.shape) for array in (y, d, X, truth))
            problem = f"must give y, d and X a row each per case, and one truth. Their shapes are {shapes}."
            raise self._create_return_error("world", problem)
        coefficient_count = X.shape[1] + 2  # of the baseline regression: X, d and the intercept
        if len(y) <= coefficient_count or not X.size or d.min() == d.max():
            problem = "must give a column of X, more rows than columns, and a d that varies."
            raise self._create_return_error("world", problem)
        return y, d, X, truth.item()

    def estimate_effect(self, y: Array, d: Array, X: Array) -> Estimate:
        """Call the user's `estimate` on copies of the data, which it may modify, and validate the result."""
        returned = self._namespace["estimate"](y.copy(), d.copy(), X.copy())
        if isinstance(returned, Estimate):
            returned = returned.value, returned.se
        value, se = self._convert_return_value("estimate", returned, ("value", "se"))
        if value.size != 1 or se.size != 1:
            problem = f"must return two single numbers. Their shapes are {value.shape} and {se.shape}."
            raise self._create_return_error("estimate", problem)
        if se < 0:
            problem = f"returned a negative standard error, {se.item():.3g}."
            raise self._create_return_error("estimate", problem)
        return Estimate(value.item(), se.item())

    def _convert_return_value(
        self, function_name: str, returned: Any, item_names: tuple[str, ...]
    ) -> list[Array]:
        """Convert a returned sequence to one finite float array for each of `item_names`."""
        is_sequence = isinstance(returned, tuple | list) or (
            isinstance(returned, np.ndarray) and returned.ndim
        )
        if not is_sequence or len(returned) != len(item_names):
            problem = f"must return ({', '.join(item_names)}), but returned {_abbreviate_value(returned)}."
            raise self._create_return_error(function_name, problem)
        arrays = []
        for name, item in zip(item_names, returned, strict=True):
            array = _to_float_array(item)
            if array is None:
                problem = f"returned {_abbreviate_value(item)} for {name}, where ordinary numbers belong."
                raise self._create_return_error(function_name, problem)
            if not (np.abs(array) < _MAX_MAGNITUDE).all():
                problem = f"returned NaN, infinity or a huge number for {name}. Is something divided by zero?"
                raise self._create_return_error(function_name, problem)
            arrays.append(array)
        return arrays

    def _create_return_error(self, function_name: str, problem: str) -> UserCodeError:
        """Create an error about a function's return value, at its `def` line if the user's source has one."""
        code = getattr(self._namespace[function_name], "__code__", None)
        line = code.co_firstlineno if code and code.co_filename == _FILENAME else 0
        return UserCodeError(f"{function_name} {problem}", line)


@contextmanager
def _seed_global_generators(seed: int) -> Iterator[None]:
    """Seed `random`, `np.random` and every unseeded `default_rng()`, and restore them afterwards.

    Code that sets no seed then gives the same numbers to everyone who opens its link.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        with replace_numpy_entropy(random.getrandbits):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _to_float_array(value: Any) -> Array | None:
    """Convert `value` to an array of floats, or return None if it does not consist of real numbers."""
    try:
        if value is None or np.asarray(value).dtype.kind not in _NUMERIC_DTYPE_KINDS:
            return None
        return np.asarray(value, float)
    except (TypeError, ValueError, OverflowError):
        return None


def _abbreviate_value(value: Any) -> str:
    return reprlib.repr(value.tolist() if isinstance(value, np.generic) else value)


def _is_out_of_memory(error: BaseException) -> bool:
    # For an array beyond the browser's 32-bit address space, NumPy raises ValueError without allocating.
    return isinstance(error, MemoryError) or (type(error) is ValueError and "array is too big" in str(error))


def _find_error_line(error: BaseException) -> int:
    """Return the innermost line of the user's source in the traceback of `error`, or 0 if there is none."""
    if isinstance(error, SyntaxError) and error.filename == _FILENAME:
        return error.lineno or 0
    frames = traceback.walk_tb(error.__traceback__)
    user_lines = [line for frame, line in frames if frame.f_code.co_filename == _FILENAME]
    return user_lines[-1] if user_lines else 0


def _format_traceback(error: BaseException) -> str:
    """Format the traceback from the user's outermost frame on, with a hint for common mistakes."""
    user_traceback = error.__traceback__
    while user_traceback and user_traceback.tb_frame.f_code.co_filename != _FILENAME:
        user_traceback = user_traceback.tb_next
    text = "".join(traceback.format_exception(type(error), error, user_traceback)).rstrip()
    if isinstance(error, ModuleNotFoundError):
        return f"{text}\n\n{_MODULE_HINT}"
    packages = (frame.f_globals.get("__package__") for frame, _ in traceback.walk_tb(user_traceback))
    return f"{text}\n\n{_LEARNER_HINT}" if "dmlexplainer.learners" in packages else text
