"""Customers with heterogeneous treatment effects, for comparing targeting rules. See docs/worlds.md."""

from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array, Generator, sigmoid


@dataclass(frozen=True)
class Customers:
    """A sample of customers. The two probabilities are ground truth, which no estimator may use.

    Attributes:
        X: The features habit and responsiveness, shape (n, 2).
        without_ads: The probability of buying without ads, shape (n,).
        with_ads: The probability of buying with ads, shape (n,).
    """

    X: Array
    without_ads: Array
    with_ads: Array


def draw_customers(rng: Generator, n: int = 20_000) -> Customers:
    """Draw `n` customers. Habit raises the baseline purchase rate, and responsiveness the effect of ads."""
    habit, responsiveness = features = rng.standard_normal((2, n))
    without_ads = sigmoid(-1.66 + 1.28 * habit)
    uplift = (1 - without_ads) * 0.4 * sigmoid(-1.3 + 1.5 * responsiveness - 0.35 * habit)
    return Customers(features.T, without_ads, without_ads + uplift)


def draw_pilot(rng: Generator, n: int = 10_000) -> tuple[Array, Array, Array]:
    """Draw a randomised experiment in which each customer sees ads with probability 1/2.

    Returns:
        The features, shape (n, 2), and the boolean exposure and purchase indicators, each of shape (n,).
    """
    customers = draw_customers(rng, n)
    exposed = rng.random(n) < 0.5
    bought = rng.random(n) < np.where(exposed, customers.with_ads, customers.without_ads)
    return customers.X, exposed, bought
