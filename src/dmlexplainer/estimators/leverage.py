"""The HC2 correction of residuals for their leverage (MacKinnon and White 1985)."""

import numpy as np

from dmlexplainer.arrays import Array

MAX_LEVERAGE = 0.75
"""Leverage is capped here: beyond it, a residual says too little about its row's error to be rescaled."""


def apply_hc2_correction(residual: Array, leverage: Array) -> Array:
    """Return r / √(1 − h), which under homoskedasticity has the variance of the error itself."""
    return np.asarray(residual / np.sqrt(1 - np.minimum(leverage, MAX_LEVERAGE)))
