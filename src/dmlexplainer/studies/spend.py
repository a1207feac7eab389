"""Estimators of θ in the spend world, and Monte Carlo studies that compare them (Part II)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.partially_linear import (
    estimate_ols_slope,
    estimate_plug_in_slope,
    estimate_plug_in_with_naive_se,
    residual_slope,
)
from dmlexplainer.learners import Bumps, Neighbours, Ridge
from dmlexplainer.learners.design import CachedBasis
from dmlexplainer.scene import Draws, Number, Result, seed, stream, study
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds import spend

SEED_SETTING = seed(82)
"""Its default is the most typical of the first 200 seeds, by the rule in docs/worlds.md."""
THETA_SETTING = Number("True return per dollar, θ", spend.THETA, -1, 2, 0.05)
SAMPLE_SIZE_SETTING = Number("Weeks of data", 500, 125, 8000, 25)
PENALTY_SETTING = Number("Ridge penalty, λ", 6.5, 0.1, 30, 0.1)
NEIGHBOUR_COUNT_SETTING = Number("Neighbours, k", 2, 2, 30, 1)
FRONT_PAGE_THETA = 0.3
"""It differs from the default θ, so that the front page does not reveal the answer to Part II."""
MAX_PLOTTED_WEEKS = 500
"""Figures draw at most this many weeks. Estimates always use all of them."""


@dataclass(frozen=True)
class SpendFits:
    """The residuals of each nuisance model, computed when they are first needed.

    D̃ is the residual of spend and Ỹ that of revenue. Each has the shape of `weeks.spend`.

    Attributes:
        weeks: One dataset, or a batch.
        penalty: The ridge penalty.
        k: The number of nearest neighbours.
        folds: The number of cross-fitting folds.
        memorise_spend: Whether the method "memoriser" also predicts spend by in-sample nearest neighbours.
    """

    weeks: spend.SpendData
    penalty: float = PENALTY_SETTING.default
    k: int = 2
    folds: int = 5
    memorise_spend: bool = False

    @cached_property
    def X(self) -> Array:
        """Always the same object, so that the learners can reuse what they have computed from it."""
        return self.weeks.X

    @cached_property
    def targets(self) -> Array:
        """Spend and revenue, stacked so that one fit serves both."""
        return np.array([self.weeks.spend, self.weeks.revenue])

    @cached_property
    def ridge_learner(self) -> Ridge:
        return Ridge(CachedBasis(Bumps(self.penalty), self.X))

    @cached_property
    def neighbours_learner(self) -> Neighbours:
        return Neighbours(self.k)

    @cached_property
    def fold_ids(self) -> Array:
        return blocks(self.weeks.spend.shape[-1], self.folds)

    @cached_property
    def ridge_residuals(self) -> Array:
        """D̃ and Ỹ from the ridge, stacked, in sample."""
        return np.asarray(self.targets - self.ridge_learner.fit(self.X, self.targets).predict(self.X))

    @cached_property
    def ridge_cross_fit_residuals(self) -> Array:
        """D̃ and Ỹ from the ridge, stacked, out of fold."""
        return np.asarray(self.targets - cross_fit(self.ridge_learner, self.X, self.targets, self.fold_ids))

    @cached_property
    def cross_fit_residuals(self) -> tuple[Array, Array]:
        """D̃ from the ridge and Ỹ from nearest neighbours, both out of fold."""
        spend_residuals, y = self.ridge_cross_fit_residuals[0], self.weeks.revenue
        return spend_residuals, y - cross_fit(self.neighbours_learner, self.X, y, self.fold_ids)

    def compute_neighbour_residuals(self, target: Array) -> Array:
        """Compute in-sample nearest-neighbour residuals. They overfit, since a row is its own neighbour."""
        return np.asarray(target - self.neighbours_learner.fit(self.X, target).predict(self.X))

    def estimate(self, method: str) -> Estimate:
        """Estimate θ by the named method. Each case below says what its method does."""
        d, y = self.weeks.spend, self.weeks.revenue
        match method:
            case "ols":  # no adjustment
                return estimate_ols_slope(d, y)
            case "linear":  # a linear adjustment, by the Frisch–Waugh–Lovell theorem
                return residual_slope(*self.targets - Ridge().fit(self.X, self.targets).predict(self.X))
            case "plug_in":  # the coefficient of D in one ridge fit, which has regularisation bias
                return estimate_plug_in_slope(d, y, *self.ridge_residuals)
            case "plug_in_naive":  # the same, with a standard error that treats the fitted curve as known
                return estimate_plug_in_with_naive_se(d, y, *self.ridge_residuals)
            case "revenue_only":  # Ỹ on D
                return estimate_ols_slope(d, self.ridge_residuals[1])
            case "partial_out":  # Ỹ on D̃, in sample
                return residual_slope(*self.ridge_residuals)
            case "memoriser":  # Ỹ on D̃, in sample, with an overfitted model of revenue
                spend_residuals = (
                    self.compute_neighbour_residuals(d) if self.memorise_spend else self.ridge_residuals[0]
                )
                return residual_slope(spend_residuals, self.compute_neighbour_residuals(y))
            case "ridge_cross_fit":  # DML with the ridge for both nuisance functions
                return residual_slope(*self.ridge_cross_fit_residuals)
            case "cross_fit":  # DML with the learners of "memoriser"
                return residual_slope(*self.cross_fit_residuals)
        raise KeyError(f"unknown method {method!r}")


def draw_first_dataset(
    seed: int, n: int = 500, theta: float = spend.THETA, confounding: float = 1.0
) -> spend.SpendData:
    """Draw run 0 of the study with `seed`: the dataset that scenes plot."""
    return spend.draw_weeks([stream(seed)], n, theta, confounding)[0]


def run_trial(
    rngs: Sequence[Generator],
    methods: Sequence[str],
    n: int,
    theta: float,
    penalty: float,
    k: int,
    folds: int,
    memorise_spend: bool,
) -> Draws:
    """Draw a dataset per generator, and return each method's (estimate, se), shape (len(rngs), 2)."""
    fits = SpendFits(spend.draw_weeks(rngs, n, theta), penalty, k, folds, memorise_spend)
    return {method: pair(fits.estimate(method)) for method in methods}


def compare_methods(
    labels: Mapping[str, str],
    seed: int,
    runs: int,
    n: int = 500,
    theta: float = spend.THETA,
    penalty: float = PENALTY_SETTING.default,
    k: int = 2,
    folds: int = 5,
    memorise_spend: bool = False,
) -> Iterator[Result]:
    """Apply methods to `runs` datasets of `n` weeks, and yield `summarise`'s result after each batch.

    `labels` maps each method of `SpendFits.estimate` to its label, and `theta` is the true effect. The last
    four arguments are those of `SpendFits`.
    """
    for draws in study(run_trial, seed, runs, tuple(labels), n, theta, penalty, k, folds, memorise_spend):
        yield summarise(draws, theta, labels)
