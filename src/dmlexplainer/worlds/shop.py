"""A partially linear model with six controls and adjustable nonlinearity. See docs/worlds.md."""

from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array, Generator

THETA = 0.5
"""The true effect of spend on revenue."""
CONTROL_NAMES = ("season", "heat", "price", "reviews", "holiday", "payday")
"""The columns of X. The first four are uniform on (−1, 1), and the last two are indicators."""
_HOLIDAY_RATE = 0.25
_PAYDAY_RATE = 0.5


@dataclass(frozen=True)
class Shop:
    """Weekly data: the controls `X`, shape (n, 6), the treatment `spend` and the outcome `revenue`."""

    X: Array
    spend: Array
    revenue: Array


def compute_expected_spend(X: Array, nonlinearity: float) -> Array:
    """Compute m(X) = E[spend | X]. It is linear in X if `nonlinearity` is 0."""
    season, heat, price, _, holiday, payday = X.T
    interaction = 0.8 * (holiday - _HOLIDAY_RATE) * (payday - _PAYDAY_RATE)
    nonlinear_terms = 0.7 * np.cos(np.pi * season) + abs(heat) - 0.5 + interaction
    return np.asarray(0.8 * holiday + 0.3 * payday - 0.3 * price + nonlinearity * nonlinear_terms)


def draw_shop(rng: Generator, nonlinearity: float = 1.0, n: int = 500) -> Shop:
    """Draw `n` weeks of D = m(X) + v and Y = θD + 1.2 m(X) + 0.5 reviews + ε."""
    continuous_controls = rng.uniform(-1, 1, (4, n))
    indicators = rng.random((2, n)) < [[_HOLIDAY_RATE], [_PAYDAY_RATE]]
    X = np.vstack([continuous_controls, indicators]).T
    v, epsilon = rng.standard_normal((2, n))
    expected_spend = compute_expected_spend(X, nonlinearity)
    spend = expected_spend + v
    reviews = X[:, CONTROL_NAMES.index("reviews")]
    return Shop(X, spend, THETA * spend + 1.2 * expected_spend + 0.5 * reviews + epsilon)
