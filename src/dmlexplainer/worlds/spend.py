"""Weekly ad spend D and revenue Y, confounded by demand X, with variants. See docs/worlds.md.

The base model is partially linear: D = m(X) + v and Y = θD + g(X) + ε.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.worlds.quadrature import get_normal_rule

THETA = 0.5
"""The true effect: revenue per dollar of spend."""
SPEND_NOISE_SD = 0.8
BREAK_EVEN_RETURN = 1.0
DEMAND_GRID = np.pi * np.arange(-199, 200, 2) / 200
"""The midpoints of 200 equal parts of (−π, π). A mean over them is an expectation over demand."""


@dataclass(frozen=True)
class SpendData:
    """Arrays of shape (n,) for one dataset, or (datasets, n) for a batch. An index applies to all three."""

    demand: Array
    spend: Array
    revenue: Array

    @property
    def X(self) -> Array:
        """Demand as a feature matrix, shape (..., n, 1)."""
        return self.demand[..., None]

    def __getitem__(self, index: int | slice) -> "SpendData":
        return SpendData(self.demand[index], self.spend[index], self.revenue[index])


def compute_true_curves(demand: Array) -> tuple[Array, Array]:
    """Compute expected spend m(x) = 1.4 sin x + 0.3x, and baseline revenue g(x) = 2.5 sin x + 0.6 cos 2x."""
    sine = np.sin(demand)
    double_angle_cosine = 1 - 2 * sine * sine  # saves a second trigonometric call
    return 1.4 * sine + 0.3 * demand, 2.5 * sine + 0.6 * double_angle_cosine


def draw_demand(rngs: Sequence[Generator], n: int) -> Array:
    """Draw demand uniformly from (−π, π), shape (len(rngs), n)."""
    return 2 * np.pi * np.array([rng.random(n) for rng in rngs]) - np.pi


def draw_weeks(
    rngs: Sequence[Generator], n: int = 500, theta: float = THETA, confounding: float = 1.0
) -> SpendData:
    """Draw one dataset of `n` weeks per generator: D = m(X) + v and Y = θD + confounding·g(X) + ε."""
    demand = draw_demand(rngs, n)
    v, epsilon = np.array([rng.standard_normal((2, n)) for rng in rngs]).swapaxes(0, 1)
    expected_spend, baseline = compute_true_curves(demand)
    spend = expected_spend + SPEND_NOISE_SD * v
    return SpendData(demand, spend, theta * spend + confounding * baseline + epsilon)


def draw_linear(rng: Generator, n: int = 500) -> SpendData:
    """Draw a linear Gaussian variant with the base model's raw and adjusted slopes.

    All six complete graphs on X, D and Y fit it equally well.
    """
    demand, v, epsilon = rng.standard_normal((3, n))
    spend = 1.455 * demand + SPEND_NOISE_SD * v
    return SpendData(demand, spend, THETA * spend + 1.718 * demand + epsilon)


def draw_seasons(rng: Generator, n: int = 1000, theta: float = 0.1, gap: float = 80) -> SpendData:
    """Draw a variant with Simpson's paradox. Demand is 1 in the high season, when spend is `gap` lower."""
    is_high_season = (rng.random(n) < 0.5).astype(float)
    spend = 100 - gap * is_high_season + 5 * rng.standard_normal(n)
    revenue = 14 + 8.5 * is_high_season + theta * (spend - 60) + rng.standard_normal(n)
    return SpendData(is_high_season, spend, revenue)


def draw_wide(rng: Generator, n: int = 500, columns: int = 140) -> tuple[SpendData, Array]:
    """Draw the base model, and a matrix of shape (n, columns) with demand first and then irrelevant noise."""
    weeks = draw_weeks([rng], n)[0]
    return weeks, np.column_stack([weeks.demand, rng.uniform(-np.pi, np.pi, (n, columns - 1))])


def compute_saturating_response(spend: Array) -> Array:
    """Compute f(d) = 10(1 − e^(−d/3)): the revenue from ads with diminishing returns."""
    return np.asarray(10 * (1 - np.exp(-spend / 3)))


def draw_saturating(rng: Generator, level: float, n: int = 500) -> SpendData:
    """Draw a variant with diminishing returns: D = level + 0.4m(X) + 0.5v and Y = f(D) + g(X) + ε."""
    demand = rng.uniform(-np.pi, np.pi, n)
    v, epsilon = rng.standard_normal((2, n))
    expected_spend, baseline = compute_true_curves(demand)
    spend = level + 0.4 * expected_spend + 0.5 * v
    return SpendData(demand, spend, compute_saturating_response(spend) + baseline + epsilon)


def compute_saturating_returns(levels: Array) -> tuple[Array, Array]:
    """Compute the true returns in `draw_saturating` at each of `levels`, by quadrature.

    Returns:
        The marginal return E[f′(D)], and the average return E[f(D)] / level.
    """
    v, v_weights = get_normal_rule()
    expected_spend, _ = compute_true_curves(DEMAND_GRID)
    spend = levels[:, None, None] + 0.4 * expected_spend[:, None] + 0.5 * v  # (levels, demand, v)
    mean_revenue = (compute_saturating_response(spend) @ v_weights).mean(axis=1)
    marginal_return = (10 - mean_revenue) / 3  # since f′ = (10 − f) / 3
    return marginal_return, mean_revenue / levels


def draw_auction(
    rngs: Sequence[Generator], strength: float, leak: float, n: int = 500
) -> tuple[SpendData, Array, Array]:
    """Draw a variant with an unobserved confounder and an instrument Z = sin X + u, one per generator.

    Args:
        rngs: The random generators.
        strength: The first-stage coefficient: the effect of u on spend.
        leak: The direct effect of u on revenue. Unless it is 0, the exclusion restriction fails.
        n: The number of weeks.

    Returns:
        The data, the instrument and the unobserved confounder, with arrays of shape (len(rngs), n).
    """
    demand = draw_demand(rngs, n)
    u, confounder, v, epsilon = np.array([rng.standard_normal((4, n)) for rng in rngs]).swapaxes(0, 1)
    expected_spend, baseline = compute_true_curves(demand)
    spend = expected_spend + strength * u + 0.7 * confounder + 0.5 * v
    revenue = THETA * spend + baseline + 0.8 * confounder + leak * u + 0.6 * epsilon
    return SpendData(demand, spend, revenue), np.sin(demand) + u, confounder
