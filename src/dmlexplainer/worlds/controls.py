"""The campaign with bad controls: a mediator, a collider, an instrument and noise. See docs/worlds.md."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from dmlexplainer.arrays import Array, Generator, sigmoid
from dmlexplainer.worlds.campaign import (
    HIDDEN_WEIGHT,
    compute_baseline_logit,
    compute_exposure_logit,
    draw_features,
)
from dmlexplainer.worlds.quadrature import build_product_rule, get_clamped_normal_rule, get_normal_rule

_JUNK_COLUMN_COUNT = 5


@dataclass(frozen=True)
class ControlsDataset:
    """A sample of customers with their candidate controls.

    Attributes:
        columns: Each candidate's features, shape (features, n). "intent" and "recency" are confounders,
            "visits" is a mediator, "loyalty" a collider, "inventory" an instrument, and "junk" is noise.
        exposed: The boolean treatment, shape (n,).
        bought: The boolean outcome, shape (n,).
    """

    columns: dict[str, Array]
    exposed: Array
    bought: Array


def draw_dataset(
    rng: Generator, n: int = 5000, confounded: bool = False, junk: bool = True
) -> ControlsDataset:
    """Draw `n` customers.

    Args:
        rng: The random generator.
        n: The number of customers.
        confounded: Whether an unobserved confounder affects exposure and purchases.
        junk: Whether to draw the noise columns. They are drawn last, so omitting them changes nothing else.
    """
    intent, recency = draw_features(rng, n)
    inventory, habit, loyalty_noise, confounder = rng.standard_normal((4, n))
    hidden = HIDDEN_WEIGHT * confounded * confounder
    exposed = rng.random(n) < _compute_propensity(intent, recency, inventory, hidden)
    visits = _compute_visits(exposed, habit)
    bought = rng.random(n) < _compute_purchase_probability(intent, recency, visits, exposed, hidden)
    columns = {
        "intent": intent[None],
        "recency": np.array([recency, recency**2]),
        "visits": visits[None],
        "loyalty": (0.8 * exposed + 1.2 * bought + loyalty_noise)[None],
        "inventory": inventory[None],
        "junk": rng.standard_normal((_JUNK_COLUMN_COUNT if junk else 0, n)),
    }
    return ControlsDataset(columns, exposed, bought)


@cache
def compute_true_effects(confounded: bool = False) -> tuple[float, float]:
    """Compute, by quadrature, the ATT and its direct part, which holds visits at their level under ads."""
    nodes, weights = build_product_rule(
        get_clamped_normal_rule(20), get_clamped_normal_rule(20), get_normal_rule(8 if confounded else 1)
    )
    intent, recency, confounder = (values[:, None] for values in nodes)
    hidden = HIDDEN_WEIGHT * confounder
    # Inventory affects only exposure and habit only visits, so each is integrated out separately.
    inventory, inventory_weights = habit, habit_weights = get_normal_rule(12)
    exposed_weights = weights * (_compute_propensity(intent, recency, inventory, hidden) @ inventory_weights)

    def compute_purchase_rate(ads: int, visits_under_ads: int) -> float:
        """Compute E[Y(ads, visits(visits_under_ads)) | exposed]."""
        visits = _compute_visits(visits_under_ads, habit)
        probability = _compute_purchase_probability(intent, recency, visits, ads, hidden) @ habit_weights
        return float(np.average(probability, weights=exposed_weights))

    exposed_rate = compute_purchase_rate(ads=1, visits_under_ads=1)
    total_effect = exposed_rate - compute_purchase_rate(ads=0, visits_under_ads=0)
    direct_effect = exposed_rate - compute_purchase_rate(ads=0, visits_under_ads=1)
    return total_effect, direct_effect


def _compute_propensity(intent: Array, recency: Array, inventory: Array, hidden: Array) -> Array:
    return sigmoid(compute_exposure_logit(intent, recency) + 1.2 * inventory + hidden)


def _compute_visits(exposed: Array | int, habit: Array) -> Array:
    return np.asarray(0.35 * exposed + habit)


def _compute_purchase_probability(
    intent: Array, recency: Array, visits: Array, exposed: Array | int, hidden: Array
) -> Array:
    return sigmoid(compute_baseline_logit(intent, recency) - 0.2 + 1.2 * visits + 0.1 * exposed + hidden)
