"""Two region-by-week panels: one with continuous spend, and one with a launch. See docs/worlds.md."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dmlexplainer.arrays import Array, Generator, sigmoid

THETA = 0.5
"""The true effect of spend on sales in `draw_spend_panel`."""
REGION_COUNT = 40
WEEK_COUNT = 104

LAUNCH_EFFECT = 1.0
"""The true effect of the launch on sales in `draw_rollout`."""
LAUNCH_WEEK = 8
"""The first treated week, counting from 0."""


@dataclass(frozen=True)
class SpendPanel:
    """A batch of panels.

    Attributes:
        demand: The unobserved demand that all regions share, shape (datasets, weeks).
        spend: The treatment, shape (datasets, regions, weeks).
        sales: The outcome, shape (datasets, regions, weeks).
    """

    demand: Array
    spend: Array
    sales: Array


def draw_spend_panel(rngs: Sequence[Generator], autocorrelation: float = 0.7) -> SpendPanel:
    """Draw one panel per generator, confounded by region effects, a season, a trend and weekly shocks.

    Within a region, the errors of spend and of sales are each AR(1), with variance 1 and `autocorrelation`.
    """
    region_effects = np.array([rng.standard_normal((REGION_COUNT, 1)) for rng in rngs])
    week_shocks = np.array([rng.standard_normal(WEEK_COUNT) for rng in rngs])
    errors = np.array([rng.standard_normal((WEEK_COUNT, 2, REGION_COUNT)) for rng in rngs])
    innovation_sd = np.sqrt(1 - autocorrelation**2)
    for week in range(1, WEEK_COUNT):
        errors[:, week] = autocorrelation * errors[:, week - 1] + innovation_sd * errors[:, week]
    v, epsilon = errors.transpose(2, 0, 3, 1)
    weeks = np.arange(WEEK_COUNT)
    demand = np.sin(2 * np.pi * weeks / 52) + weeks / WEEK_COUNT + 0.6 * week_shocks
    regional_demand = region_effects + demand[:, None]
    spend = regional_demand + 0.8 * v
    return SpendPanel(demand, spend, THETA * spend + 1.2 * regional_demand + epsilon)


@dataclass(frozen=True)
class Rollout:
    """A panel in which some regions are treated from `LAUNCH_WEEK` on.

    Attributes:
        size: Each region's standardised size, shape (regions,).
        launched: Whether the region is ever treated, shape (regions,).
        sales: The outcome, shape (weeks, regions).
    """

    size: Array
    launched: Array
    sales: Array


def draw_rollout(rng: Generator, growth: float = 0.15, regions: int = 200, weeks: int = 16) -> Rollout:
    """Draw a panel in which trends are parallel only conditional on size.

    Args:
        rng: The random generator.
        growth: The weekly growth in sales per unit of size. Larger regions are also likelier to launch.
        regions: The number of regions.
        weeks: The number of weeks.
    """
    size, region_effects = rng.standard_normal((2, regions))
    launched = rng.random(regions) < sigmoid(size - 0.5)
    week = np.arange(weeks)[:, None]
    week_effects = 0.5 * rng.standard_normal((weeks, 1))
    untreated_mean = 10 + 2 * size + region_effects + week_effects + growth * size * week
    effect = LAUNCH_EFFECT * launched * (week >= LAUNCH_WEEK)
    return Rollout(size, launched, untreated_mean + effect + rng.standard_normal(untreated_mean.shape))
