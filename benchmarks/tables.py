"""Simulated tables of `n` rows for timing `estimate`. Each has "y", then "d", then the controls."""

import numpy as np
from scipy.special import expit

DECIMALS = 4
"""Values are rounded, so that a CSV file has the size of a typical export."""


def make_smooth_table(rng, n):
    """Binary y and d, with ten controls that are all nonlinear: the most work for the spline learner."""
    X = rng.standard_normal((n, 10))
    confounding = (np.sin(1.5 * X) + 0.3 * np.abs(X)).sum(axis=1) / 3 + 0.3 * X[:, 0] * X[:, 1]
    d = rng.random(n) < expit(confounding - 1.3)
    y = rng.random(n) < expit(confounding - 1.5 + 0.4 * d)
    return {"y": 1 * y, "d": 1 * d, **_make_control_columns(X.T)}


def make_stepped_table(rng, n):
    """Continuous y and d, with ten controls that act through thresholds: the most work for the trees."""
    X = rng.standard_normal((n, 10))
    confounding = ((X[:, :5] > 0) * (X[:, 5:] > -0.5)).sum(axis=1) + X[:, 0] / 2
    d = confounding + rng.standard_normal(n)
    y = d + confounding + rng.standard_normal(n)
    return {"y": y.round(DECIMALS), "d": d.round(DECIMALS), **_make_control_columns(X.T)}


def make_grouped_table(rng, n):
    """Three numeric controls and a category of 200 levels, as in a large export of orders."""
    X, store = rng.standard_normal((3, n)), rng.integers(200, size=n)
    confounding = np.sin(X).sum(axis=0) + rng.standard_normal(200)[store]
    d = confounding + rng.standard_normal(n)
    y = d + confounding + rng.standard_normal(n)
    controls = _make_control_columns(X) | {"store": np.char.add("s", store.astype(str))}
    return {"y": y.round(DECIMALS), "d": d.round(DECIMALS), **controls}


def _make_control_columns(X):
    """Return the rows of `X`, of shape (controls, n), as the rounded columns "x0", "x1" and so on."""
    return {f"x{index}": values.round(DECIMALS) for index, values in enumerate(X)}
