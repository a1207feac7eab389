"""Grades an estimator by its bias and coverage in simulations, and evaluates the lab's challenges."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.scene import Html, el
from dmlexplainer.studies.lab.switches import EstimatorSwitches

_MAX_BIAS_IN_SDS = 0.4
"""A bias of this many standard deviations lowers coverage by about 2 percentage points."""
_MIN_COVERAGE = 0.92
_MAX_SE_TO_SD_RATIO = 1.3
_FAILED_COVERAGE = 0.5
"""Below this coverage, a challenge counts an estimator as fooled."""

_CHALLENGES = {
    "regression": ("Fool regression, but not DML.", "Bias needs a bend that both curves share."),
    "dml": ("Fool DML, with a learner that can bend.", "It missed the same wiggles in both curves."),
    "lose": (
        "Lose to regression, even subtracting twice.",
        "A model that memorises revenue eats the effect.",
    ),
    "once": ("Get away with subtracting from revenue alone.", "With spend flat, it is an experiment."),
}
"""Each challenge's task, and the lesson shown once it is met. Saved drafts store the keys."""


@dataclass(frozen=True)
class Verdict:
    """The outcomes of four tests. The first three allow two Monte Carlo standard errors.

    Attributes:
        is_unbiased: The mean error is small relative to the estimates' standard deviation.
        has_coverage: Enough of the 95% intervals contain the truth.
        has_inflated_se: The median standard error is much larger than the standard deviation.
        is_fooled: Most intervals miss the truth.
    """

    is_unbiased: bool
    has_coverage: bool
    has_inflated_se: bool
    is_fooled: bool

    @classmethod
    def from_estimates(cls, draws: Array, truth: float | Array) -> Self:
        """Grade `draws`, each run's (estimate, se) in shape (runs, 2), against one `truth` or one per run."""
        values, standard_errors = draws.T
        errors = values - truth
        error_sd = errors.std()
        coverage = Estimate(values, standard_errors).covers(truth).mean()
        allowance = 2 / np.sqrt(len(draws))  # two standard errors of a mean, in standard deviations
        return cls(
            is_unbiased=abs(errors.mean()) <= error_sd * (_MAX_BIAS_IN_SDS + allowance),
            has_coverage=coverage >= _MIN_COVERAGE - allowance * np.sqrt(0.95 * 0.05),
            has_inflated_se=np.median(standard_errors) >= error_sd * (_MAX_SE_TO_SD_RATIO + allowance),
            is_fooled=coverage < _FAILED_COVERAGE,
        )

    @property
    def is_calibrated(self) -> bool:
        """Whether the intervals cover without being too wide."""
        return self.has_coverage and not self.has_inflated_se

    @property
    def is_valid(self) -> bool:
        return self.is_unbiased and self.is_calibrated


def evaluate_challenges(switches: EstimatorSwitches, regression: Verdict, method: Verdict) -> dict[str, bool]:
    """Return whether each challenge is met, given the verdicts on linear regression and on `switches`."""
    residualizes_both = switches.subtract_revenue and switches.subtract_spend
    is_dml = residualizes_both and switches.cross_fit
    return {
        "regression": is_dml and regression.is_fooled and method.is_valid,
        "dml": is_dml and switches.learner != "lines" and method.is_fooled,
        "lose": residualizes_both and regression.is_valid and method.is_fooled,
        "once": switches.subtract_revenue and not residualizes_both and method.is_valid,
    }


def render_challenge_list(met: dict[str, bool]) -> Html:
    """Render the challenges. Each item has the text for both states, since the page marks earlier ones too.

    Args:
        met: The result of `evaluate_challenges`, or an empty dict while the study is incomplete.
    """
    items = []
    for name, (task, lesson) in _CHALLENGES.items():
        state = {"data_met": "true"} if met.get(name) else {}
        items.append(el("li", el("b", "Met: "), task, " ", el("small", lesson), data_challenge=name, **state))
    return el("ul", *items)


def render_verdict(verdict: Verdict) -> Html:
    """Render the two criteria, bias and intervals, as a list."""
    bias_text = "Centred on the truth" if verdict.is_unbiased else "Off the truth"
    if verdict.is_calibrated:
        interval_text = "Honest intervals"
    elif verdict.has_coverage:
        interval_text = "Too little spread for these intervals"
    else:
        interval_text = "Intervals miss too often"
    return el(
        "ul",
        _render_criterion(verdict.is_unbiased, bias_text),
        _render_criterion(verdict.is_calibrated, interval_text),
    )


def _render_criterion(is_met: bool, text: str) -> Html:
    return el("li", el("b", "Met: " if is_met else "Not met: "), text, data_met=str(is_met).lower())
