"""An ad campaign with a binary treatment and outcome, confounded by intent and recency. See docs/worlds.md.

`sharpness` scales the dependence of exposure on the features: 0 is a randomised experiment.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dmlexplainer.arrays import Array, Generator, sigmoid
from dmlexplainer.worlds.quadrature import (
    CLAMP_LIMIT,
    build_product_rule,
    get_clamped_normal_rule,
    get_normal_rule,
)

HIDDEN_WEIGHT = 0.7
"""The coefficient, in both logits, of a standard normal unobserved confounder of strength 1."""


def compute_exposure_logit(intent: Array, recency: Array, sharpness: float = 1.0) -> Array:
    """Compute the logit of the propensity score."""
    return np.asarray(-0.95 + sharpness * 0.8 * intent + compute_exposure_quadratic(recency, sharpness))


def compute_exposure_quadratic(recency: Array, sharpness: float = 1.0) -> Array:
    """Compute the exposure logit's quadratic term: the platform targets both recent and lapsed buyers."""
    return np.asarray(sharpness * 0.6 * (recency * recency - 1))


def compute_baseline_logit(intent: Array, recency: Array) -> Array:
    """Compute the logit of the probability of buying without ads."""
    return np.asarray(-2 + 0.8 * intent - 0.3 * recency + compute_baseline_quadratic(recency))


def compute_baseline_quadratic(recency: Array) -> Array:
    """Compute the baseline logit's quadratic term: recent and lapsed buyers both buy more without ads."""
    return np.asarray(0.7 * (recency * recency - 1))


def compute_purchase_probabilities(
    intent: Array, recency: Array, hidden: Array | float = 0.0
) -> tuple[Array, Array]:
    """Compute μ₀ and μ₁, the probabilities of buying without and with ads. `hidden` is added to the logit."""
    baseline_logit = compute_baseline_logit(intent, recency) + hidden
    return sigmoid(baseline_logit), sigmoid(baseline_logit + 0.35 + 0.15 * intent)


def draw_features(rng: Generator, n: int) -> Array:
    """Draw intent and recency as independent clamped standard normals, shape (2, n)."""
    return np.clip(rng.standard_normal((2, n)), -CLAMP_LIMIT, CLAMP_LIMIT)


@dataclass(frozen=True)
class Campaign:
    """A sample of customers. Estimators may use `X`, `exposed` and `bought`, but not the potential outcomes.

    Attributes:
        X: The features intent and recency, shape (n, 2).
        exposed: The boolean treatment, shape (n,).
        without_ads: The boolean potential outcome Y(0), shape (n,).
        with_ads: The boolean potential outcome Y(1), shape (n,).
    """

    X: Array
    exposed: Array
    without_ads: Array
    with_ads: Array

    @property
    def intent(self) -> Array:
        return self.X[:, 0]

    @property
    def recency(self) -> Array:
        return self.X[:, 1]

    @property
    def bought(self) -> Array:
        """The observed outcome."""
        return np.asarray((self.exposed & self.with_ads) | (~self.exposed & self.without_ads))


def draw_campaign(
    rng: Generator, n: int = 5000, sharpness: float = 1.0, hidden: Array | float = 0.0
) -> Campaign:
    """Draw `n` customers. `hidden` is an unobserved confounder, added to the exposure and purchase logits."""
    intent, recency = features = draw_features(rng, n)
    exposed = rng.random(n) < sigmoid(compute_exposure_logit(intent, recency, sharpness) + hidden)
    mu0, mu1 = compute_purchase_probabilities(intent, recency, hidden)
    shared_uniform = rng.random(n)  # one draw decides both potential outcomes
    return Campaign(features.T, exposed, shared_uniform < mu0, shared_uniform < mu1)


def draw_with_holdout(
    rng: Generator, n: int = 5000, signal: float = 1.0, share: float = 0.1, signal_affects_past: bool = True
) -> tuple[Campaign, Array, Array]:
    """Draw a campaign with an unobserved confounder, a randomised holdout and a placebo outcome.

    Args:
        rng: The random generator.
        n: The number of customers.
        signal: The strength of the unobserved confounder.
        share: The probability that a targeted customer is held out, and so sees no ads.
        signal_affects_past: Whether the confounder also affects the placebo outcome.

    Returns:
        The campaign, the holdout indicator, and the indicator of a purchase in the previous period.
    """
    hidden = HIDDEN_WEIGHT * signal * rng.standard_normal(n)
    targeted = draw_campaign(rng, n, hidden=hidden)
    held_out = targeted.exposed & (rng.random(n) < share)
    past_logit = compute_baseline_logit(targeted.intent, targeted.recency) + signal_affects_past * hidden
    bought_before = rng.random(n) < sigmoid(past_logit)
    campaign = Campaign(targeted.X, targeted.exposed & ~held_out, targeted.without_ads, targeted.with_ads)
    return campaign, held_out, bought_before


@dataclass(frozen=True)
class Truth:
    """Population values, as shares from 0 to 1.

    Attributes:
        exposed_share: P(D = 1).
        exposed_rate: E[Y | D = 1].
        unexposed_rate: E[Y | D = 0].
        att: The average treatment effect on the treated.
        ate: The average treatment effect.
    """

    exposed_share: float
    exposed_rate: float
    unexposed_rate: float
    att: float
    ate: float

    @property
    def anyway(self) -> float:
        """E[Y(0) | D = 1]: the counterfactual purchase rate of the exposed."""
        return self.exposed_rate - self.att

    @property
    def lift(self) -> float:
        """The ATT relative to the counterfactual purchase rate."""
        return self.att / self.anyway


@lru_cache(maxsize=64)
def truth(sharpness: float = 1.0, signal: float = 0.0) -> Truth:
    """Compute the population values by quadrature. `signal` is the strength of an unobserved confounder."""
    (intent, recency, confounder), weights = build_product_rule(
        get_clamped_normal_rule(), get_clamped_normal_rule(), get_normal_rule(16 if signal else 1)
    )
    hidden = HIDDEN_WEIGHT * signal * confounder
    exposed_weights = weights * sigmoid(compute_exposure_logit(intent, recency, sharpness) + hidden)
    mu0, mu1 = compute_purchase_probabilities(intent, recency, hidden)
    return Truth(
        exposed_share=float(exposed_weights.sum()),
        exposed_rate=float(np.average(mu1, weights=exposed_weights)),
        unexposed_rate=float(np.average(mu0, weights=weights - exposed_weights)),
        att=float(np.average(mu1 - mu0, weights=exposed_weights)),
        ate=float(np.average(mu1 - mu0, weights=weights)),
    )


def compute_effect_by_intent(intent: Array) -> Array:
    """Compute the conditional average treatment effect at each value of `intent`, averaged over recency."""
    recency, weights = get_clamped_normal_rule()
    mu0, mu1 = compute_purchase_probabilities(intent[:, None], recency)
    return np.asarray((mu1 - mu0) @ weights)
