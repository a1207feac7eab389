"""Array type aliases, the logistic function and its inverse, and a fast row-wise argsort."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Generator = np.random.Generator

_LOG2_E = 1 / np.log(2)
_PROBABILITY_EPSILON = 1e-15
"""The smallest power of ten that float64 can subtract from 1 with a digit to spare."""
_UINT16_MAX = 65535


@np.errstate(over="ignore")
def sigmoid(scores: Array) -> Array:
    """Return the logistic function σ(s) = 1 / (1 + e⁻ˢ), elementwise."""
    values = np.asarray(np.multiply(scores, -_LOG2_E, dtype=float))
    np.exp2(values, out=values)  # exp2 is faster than exp in WebAssembly
    values += 1
    np.reciprocal(values, out=values)
    return values


def logit(probabilities: Array) -> Array:
    """Return the log-odds, the inverse of `sigmoid`. Probabilities of 0 and 1 give large finite values."""
    clipped = np.clip(probabilities, _PROBABILITY_EPSILON, 1 - _PROBABILITY_EPSILON)
    return np.asarray(np.log(clipped / (1 - clipped)))


def argsort_rows_flat(rows: Array) -> Array:
    """Return the stable argsort of each row of a 2-D array, as indices into `rows.ravel()`.

    NumPy radix-sorts 16-bit integers about ten times as fast as it sorts floats. So the rows are first
    sorted by their values quantized to 16 bits, and the exact sort then runs on nearly sorted input.
    """
    row_offsets = rows.shape[1] * np.arange(len(rows))[:, None]
    minimum = rows.min()
    with np.errstate(all="ignore"):  # an infinite value makes the first sort useless, but not wrong
        quantized = ((rows - minimum) * (_UINT16_MAX / (rows.max() - minimum))).astype(np.uint16)
    coarse_order = (quantized.argsort(axis=1, kind="stable") + row_offsets).ravel()
    nearly_sorted = rows.ravel()[coarse_order].reshape(rows.shape)
    return np.asarray(coarse_order[nearly_sorted.argsort(axis=1, kind="stable") + row_offsets])
