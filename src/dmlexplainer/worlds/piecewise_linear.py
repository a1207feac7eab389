"""The lab's partially linear model, whose two nuisance functions the user draws. See docs/worlds.md."""

from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.worlds.spend import SPEND_NOISE_SD

KNOTS = np.linspace(-np.pi, np.pi, 13)
"""The values of demand between which the functions are linear."""


@dataclass(frozen=True)
class PiecewiseLinearWorld:
    """D = m(X) + v and Y = θD + g(X) + ε, with demand X uniform on (−π, π). It is hashable, for `study`.

    Attributes:
        spend: The values of m at `KNOTS`.
        revenue: The values of g at `KNOTS`.
        theta: The true effect θ.
    """

    spend: tuple[float, ...]
    revenue: tuple[float, ...]
    theta: float

    def __call__(self, rng: Generator, n: int) -> tuple[Array, Array, Array, float]:
        """Draw y and d of shape (n,) and X of shape (n, 1), and return (y, d, X, θ)."""
        demand = rng.uniform(-np.pi, np.pi, n)
        v, epsilon = rng.standard_normal((2, n))
        d = np.interp(demand, KNOTS, self.spend) + SPEND_NOISE_SD * v
        y = self.theta * d + np.interp(demand, KNOTS, self.revenue) + epsilon
        return y, d, demand[:, None], self.theta
