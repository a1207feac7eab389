"""Estimators of the ATT in the campaign world, and Monte Carlo studies that compare them (Part III)."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from dmlexplainer.arrays import Array, Generator, logit
from dmlexplainer.estimators import doubly_robust
from dmlexplainer.estimators.crossfit import blocks, cross_fit, in_sample
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.matching import Matches, estimate_matching_att, match_nearest_neighbors
from dmlexplainer.learners import Logistic, Splines
from dmlexplainer.learners.design import CachedBasis
from dmlexplainer.scene import Number, Readout, Result, each, percent, points, runs, seed, stream, study
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds import campaign

SEED_SETTING = seed(139)
"""Its default is the most typical of the first 200 seeds, by the rule in docs/worlds.md."""
SAMPLE_SIZE_SETTING = Number("Customers", 5000, 1000, 20_000, 100)
SHARPNESS_SETTING = Number("Targeting sharpness", 1.0, 0, 2, 0.1)
MODEL_LABELS = {"linear": "Linear", "quadratic": "Quadratic", "flexible": "Flexible"}
"""The nuisance models, which `CampaignFits` defines."""
DEFAULT_SMOOTHNESS = 0.1
"""The flexible model's penalty on the second differences of its spline coefficients."""


def create_runs_setting(default: int) -> Number:
    """Create the setting "runs", labelled for campaigns."""
    return runs(default, "Simulated campaigns")


class Method(NamedTuple):
    """An estimator of the ATT, with its nuisance models.

    Attributes:
        label: The name shown in figures.
        estimator: "raw", "matching", "ipw", "outcome" or "dr".
        propensity: The propensity model: a key of `MODEL_LABELS`, or "" if the estimator needs none.
        outcome: The outcome model, likewise. Matching with an outcome model is bias-corrected.
    """

    label: str
    estimator: str
    propensity: str = ""
    outcome: str = ""


FLEXIBLE_DR = Method("Flexible DR", "dr", "flexible", "flexible")


class CampaignFits:
    """The nuisance predictions for one campaign. Each model is fitted once, when it is first needed.

    A `model` is a logistic regression. "linear" uses X, and "quadratic" adds the square of recency; both
    predict in sample. "flexible" uses splines, and is cross-fitted.

    Args:
        X: The features, shape (n, features). The quadratic model takes column 1 to be recency.
        exposed: The boolean treatment, shape (n,), stored as `d`.
        bought: The boolean outcome, shape (n,), stored as `y`.
        smoothness: The flexible model's penalty.
    """

    def __init__(
        self, X: Array, exposed: Array, bought: Array, smoothness: float = DEFAULT_SMOOTHNESS
    ) -> None:
        self.X, self.d, self.y = X, exposed, bought
        self.flexible_learner = Logistic(CachedBasis(Splines(smoothness), X))
        self._fold_ids = blocks(len(X))
        self._predictions: dict[tuple[str, str], Array] = {}

    @classmethod
    def from_campaign(cls, data: campaign.Campaign, smoothness: float = DEFAULT_SMOOTHNESS) -> Self:
        """Create the fits for the observed columns of `data`."""
        return cls(data.X, data.exposed, data.bought, smoothness)

    def predict_propensity(self, model: str) -> Array:
        """Predict e(X) = P(D = 1 | X) for every row."""
        return self._predict_nuisance("e", model, self.d, None)

    def predict_mu0(self, model: str) -> Array:
        """Predict μ₀(X) = E[Y | D = 0, X] for every row."""
        return self._predict_nuisance("mu0", model, self.y, ~self.d)

    def predict_mu1(self, model: str) -> Array:
        """Predict μ₁(X) = E[Y | D = 1, X] for every row."""
        return self._predict_nuisance("mu1", model, self.y, self.d)

    def match_on_propensity(self, model: str) -> Matches:
        """Match each treated row to the untreated row with the nearest propensity logit."""
        return match_nearest_neighbors(logit(self.predict_propensity(model)), self.d)

    def estimate(self, method: Method) -> Estimate:
        """Estimate the ATT as a share. `to_percentage_points` converts it."""
        mu0 = self.predict_mu0(method.outcome) if method.outcome else np.zeros(len(self.y))
        match method.estimator:
            case "raw":
                return doubly_robust.raw_difference(self.y, self.d)
            case "matching":
                return estimate_matching_att(self.y - mu0, self.match_on_propensity(method.propensity))
            case "ipw":
                return doubly_robust.ipw(self.y, self.d, self.predict_propensity(method.propensity))
            case "outcome":  # it has no simple standard error
                return Estimate(doubly_robust.outcome_model(self.y, self.d, mu0), np.nan)
            case "dr":
                return doubly_robust.att(self.y, self.d, self.predict_propensity(method.propensity), mu0)
        raise KeyError(f"unknown estimator {method.estimator!r}")

    def _predict_nuisance(self, nuisance: str, model: str, target: Array, train_mask: Array | None) -> Array:
        """Fit `model` to `target` on the rows in `train_mask`, and cache its predictions under `nuisance`."""
        if (nuisance, model) not in self._predictions:
            if model == "flexible":
                predictions = cross_fit(self.flexible_learner, self.X, target, self._fold_ids, train_mask)
            else:
                X = np.array([*self.X.T, self.X[:, 1] ** 2]).T if model == "quadratic" else self.X
                predictions = in_sample(Logistic(), X, target, train_mask)
            self._predictions[nuisance, model] = predictions
        return self._predictions[nuisance, model]


def to_percentage_points(estimate: Estimate) -> Estimate:
    """Convert an estimate and its standard error from shares to percentage points."""
    return Estimate(100 * estimate.value, 100 * estimate.se)


@lru_cache(maxsize=4)
def get_first_campaign(
    seed: int, n: int = 5000, sharpness: float = 1.0, smoothness: float = DEFAULT_SMOOTHNESS
) -> tuple[campaign.Campaign, CampaignFits]:
    """Return run 0 of the study with `seed`, and its fits. They are cached, since many scenes show them."""
    data = campaign.draw_campaign(stream(seed), n, sharpness)
    return data, CampaignFits.from_campaign(data, smoothness)


@each
def run_trial(
    rng: Generator, methods: tuple[tuple[str, Method], ...], n: int, sharpness: float, smoothness: float
) -> dict[str, Array]:
    """Draw a campaign, and return each named method's (estimate, se) in percentage points."""
    fits = CampaignFits.from_campaign(campaign.draw_campaign(rng, n, sharpness), smoothness)
    return {name: pair(fits.estimate(method), 100) for name, method in methods}


def compare_methods(
    methods: Mapping[str, Method],
    seed: int,
    runs: int,
    n: int = 5000,
    sharpness: float = 1.0,
    smoothness: float = DEFAULT_SMOOTHNESS,
) -> Iterator[Result]:
    """Apply `methods` to `runs` campaigns of `n` customers, and yield a summary after each batch."""
    labels = {name: method.label for name, method in methods.items()}
    for draws in study(run_trial, seed, runs, tuple(methods.items()), n, sharpness, smoothness):
        yield summarise(draws, 100 * campaign.truth(sharpness).att, labels, "campaigns", points)


def build_rate_readouts(data: campaign.Campaign) -> dict[str, Readout]:
    """Build the readouts of the unadjusted comparison: `exposed_rate`, `unexposed_rate` and their `gap`."""
    exposed_mean = data.bought[data.exposed].mean()
    unexposed_mean = data.bought[~data.exposed].mean()
    exposed_rate = percent(exposed_mean, "The exposed bought", 1)
    gap = points(100 * (exposed_mean - unexposed_mean), "Gap between them")
    unexposed_rate = percent(unexposed_mean, "The unexposed bought", 1).as_rest_of(exposed_rate, gap)
    return {"exposed_rate": exposed_rate, "unexposed_rate": unexposed_rate, "gap": gap}


def build_se_readouts(estimates: Mapping[str, Estimate], methods: Mapping[str, Method]) -> dict[str, Readout]:
    """Build a readout `NAME_se` for each of `estimates`, in percentage points, that has a standard error."""
    return {
        f"{name}_se": points(estimate.se, f"{methods[name].label}: standard error")
        for name, estimate in estimates.items()
        if not np.isnan(estimate.se)
    }
