"""The typed result for one treatment or arm. docs/your-data.md documents every field for users.

Effects and standard errors are in the outcome's units. Each `ci` is a 95% confidence interval.
"""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from dmlexplainer.analysis.record import Record
from dmlexplainer.estimators.estimate import Estimate

VarianceType = Literal["robust", "cluster", "hac", "cluster_hac"]
MIN_R_SQUARED = -0.005
"""A lower R² in `FitQuality` is still negative when rounded to a percent, and fails its check."""


@dataclass(frozen=True, eq=False, repr=False)
class IntervalEstimate(Record):
    """A point estimate with its standard error and interval."""

    estimate: float
    se: float
    ci: list[float]

    @classmethod
    def from_estimate(cls, estimate: Estimate) -> "IntervalEstimate":
        return cls(float(estimate.value), float(estimate.se), [float(bound) for bound in estimate.interval])


@dataclass(frozen=True, eq=False, repr=False)
class Lift(IntervalEstimate):
    """The effect as a fraction of `base`, the target population's mean outcome without treatment."""

    base: float


@dataclass(frozen=True, eq=False, repr=False)
class Total(IntervalEstimate):
    """The effect summed over the target population, which has `rows` rows."""

    rows: int


@dataclass(frozen=True, eq=False, repr=False)
class Holdout(Record):
    """A randomised trial that would confirm the effect with 80% power.

    Attributes:
        held_out: How many rows, or values of `by`, to hold out.
        of: How many the trial has in all.
        larger: Whether the trial needs more of them than the table has.
        by: The column whose values are randomised, or None for rows.
        change: For a slope, the amount by which the trial changes the treatment.
    """

    held_out: int
    of: int
    larger: bool
    by: str | None
    change: float | None


@dataclass(frozen=True, eq=False, repr=False)
class Method(Record):
    """The estimator and the design.

    Attributes:
        name: The estimator.
        groups: The fixed effects.
        cluster: The column by which the standard error is clustered.
        time: The column along which the standard error allows for autocorrelation.
        left_out: The number of rows that were trimmed, or are outside the common support.
        share: The fraction of the target population that remains.
    """

    name: str
    groups: list[str]
    cluster: str | None
    time: str | None
    left_out: int
    share: float


@dataclass(frozen=True, eq=False, repr=False)
class Inference(Record):
    """How the standard error was obtained, on the split that gives the median estimate.

    Attributes:
        type: The variance estimator.
        degrees_of_freedom: Of Student's t, or None if the critical value is not from a t distribution.
        critical_value: The two-sided 5% critical value that `se` absorbs, in place of 1.96.
        unadjusted_se: The textbook sandwich standard error, with no correction for leverage, few clusters
            or the variation between splits.
    """

    type: VarianceType
    degrees_of_freedom: float | None
    critical_value: float
    unadjusted_se: float


@dataclass(frozen=True, eq=False, repr=False)
class FitQuality(Record):
    """The R² of the nuisance functions. `learners` and `scores` are keyed by role, then by learner.

    Attributes:
        learners: Each learner's stacking weight.
        scores: Each learner's R² when it alone is added to the linear terms and fixed effects.
    """

    treatment_r2: float
    outcome_r2: float
    learners: dict[str, dict[str, float]]
    scores: dict[str, dict[str, float]]


@dataclass(frozen=True, eq=False, repr=False)
class Overlap(Record):
    """The arms' row counts, and the concentration of the weights on untreated rows."""

    treated: int
    untreated: int
    effective_untreated: float
    largest_weight: float
    trimmed: int


@dataclass(frozen=True, eq=False, repr=False)
class EventStudyPoint(Record):
    """The effect at the event time `since`, in periods from adoption."""

    since: float
    estimate: float
    se: float
    ci: list[float]


@dataclass(frozen=True, eq=False, repr=False)
class BalanceTerm(Record):
    """The absolute imbalance of one `term` of a `control`, before and after adjustment."""

    control: str
    term: str
    before: float
    after: float


@dataclass(frozen=True, eq=False, repr=False)
class Placebo(Record):
    """The effect on the placebo outcome `column`. It has `passed` if its interval contains zero."""

    column: str
    estimate: float
    se: float
    ci: list[float]
    passed: bool
    is_control: bool

    @property
    def is_evidence_of_confounding(self) -> bool:
        """A placebo that is also a control tests only the other controls, so its failure is no evidence."""
        return not self.passed and not self.is_control


@dataclass(frozen=True, eq=False, repr=False)
class Segment(Record):
    """The effect on the `n` rows of one segment."""

    segment: str
    n: int
    estimate: float
    se: float
    ci: list[float]


@dataclass(frozen=True, eq=False, repr=False)
class Benchmark(Record):
    """The `shift` in the estimate when `control` is omitted."""

    control: str
    shift: float


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(Record):
    """Sensitivity to an omitted confounder.

    Attributes:
        tipping_point: The bias at which the interval would reach zero.
        robustness_value: The partial R², with both treatment and outcome, that would zero the estimate.
        benchmarks: The effect of omitting each of the strongest observed confounders.
    """

    tipping_point: float
    robustness_value: float
    benchmarks: list[Benchmark]


class ModelFields(TypedDict, total=False):
    """The fields of an effect that only some models supply."""

    lift: Lift | None
    total: Total
    overlap: Overlap
    periods: list[EventStudyPoint]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EffectFields:
    """The fields that an `Effect` shares with the top level of an `Analysis`, in the order of `--json`."""

    name: str
    treatment: str
    arm: str | None
    baseline: str | None
    estimand: str
    estimate: float
    se: float
    ci: tuple[float, float]
    n: int
    lift: Lift | None = None
    total: Total | None = None
    holdout: Holdout | None
    warnings: list[str]
    method: Method
    inference: Inference
    splits: list[float]
    raw: IntervalEstimate
    regression: IntervalEstimate
    fit: FitQuality
    overlap: Overlap | None = None
    periods: list[EventStudyPoint] = field(default_factory=list)
    balance: list[BalanceTerm]
    placebo: Placebo | None
    segments: list[Segment]
    sensitivity: Sensitivity


@dataclass(frozen=True, eq=False, repr=False)
class Effect(EffectFields, Record):
    """The effect of one treatment or arm, with its diagnostics."""
