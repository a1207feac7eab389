"""`Model`, the interface of every estimator that `estimate` can use.

To add one, subclass `Model` in a new module and list the class in `registry.py`. If it needs a new option or
estimand, declare that in `config.py`, and declare any new result field in `effect.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.effect import Effect, ModelFields
from dmlexplainer.analysis.fitting.cross_fitting import FOLD_COUNT, SPLIT_COUNT, CrossFitter
from dmlexplainer.analysis.fitting.fit import Fit, Score
from dmlexplainer.analysis.fitting.variance import VarianceEstimator
from dmlexplainer.analysis.messages import Message, create_refusal, create_warning
from dmlexplainer.analysis.presentation import Presentation
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.partially_linear import compute_r_squared
from dmlexplainer.learners.stacking.stack import StackPrediction

MAX_R_SQUARED = {"treatment": 0.9999, "outcome": 1 - 1e-9}
"""Above this, a column is taken to be computed from the controls. The treatment's limit is lower because
its residual is the estimate's denominator."""
SUSPICIOUS_R_SQUARED = 0.99
"""Measured columns are seldom this predictable, so it suggests leakage."""

ImbalanceMeasure = Callable[[Array], tuple[float, float]]
"""Maps a standardised term, on the rows in use, to its imbalance before and after adjustment."""


class Model(ABC):
    """A causal model: its nuisance functions, score, diagnostics and wording. An instance is fitted once.

    `fit` supplies the folds, the repeated splits and the variance estimator to every subclass.

    Attributes:
        design: The specification of the nuisance functions.
        sample: The design's rows.
        rows: The mask of the rows in use. `fit_nuisances` can narrow it.
        cluster: The column by which errors are clustered. `fit_nuisances` can set it.
        predictions: Each split's prediction, by role, such as "outcome". The report lists their learners.
        messages: The notices and warnings of `fit_nuisances`.
    """

    def __init__(self, design: Design) -> None:
        self.design = design
        self.sample = design.sample
        self.rows: Array = np.ones(len(self.sample.y), bool)
        self.cluster = self.sample.cluster
        self.predictions: dict[str, list[StackPrediction]] = {}
        self.messages: list[Message] = []

    def fit(self, split_count: int = SPLIT_COUNT, fold_count: int = FOLD_COUNT) -> Steps[Fit]:
        """Cross-fit the nuisance functions on `split_count` random splits, and build each split's score."""
        yield from self.fit_nuisances(CrossFitter.from_design(self.design, split_count, fold_count))
        scores = [self.build_score(split_index) for split_index in range(split_count)]
        variance = VarianceEstimator.from_dependence(
            self.cluster, self.sample.time, self.design.fixed_effects
        )
        return Fit(scores, self.rows, variance)

    @classmethod
    @abstractmethod
    def is_applicable(cls, design: Design) -> bool:
        """Whether this model estimates the design's estimand under its dependence structure."""

    @property
    @abstractmethod
    def method_name(self) -> str:
        """The result's `method.name`, once the model is fitted."""

    @abstractmethod
    def fit_nuisances(self, cross_fitter: CrossFitter) -> Steps[None]:
        """Predict each nuisance function with `yield from cross_fitter.predict(target)`, and store it."""

    @abstractmethod
    def build_score(self, split_index: int) -> Score:
        """Return the score and Riesz representer at one split's nuisance predictions."""

    def check_fit(self, fit: Fit) -> list[Message]:
        """Return warnings about the main fit, or raise `Refusal`. Refits for diagnostics skip this."""
        return check_residual_variation(
            self.sample.y, fit.scores[0].outcome_residual, "outcome", self.sample.config.outcome
        )

    def compute_result_fields(self, fit: Fit, estimate: Estimate) -> ModelFields:
        """Return the result fields that only some models have, such as `overlap`."""
        return {}

    @abstractmethod
    def compute_structural_residual(self, score: Score, effect: float) -> Array:
        """Return what neither the controls nor the treatment, at the estimate `effect`, explain in Y."""

    @abstractmethod
    def create_imbalance_measure(self, fit: Fit) -> ImbalanceMeasure:
        """Return the measure of covariate balance that suits this kind of treatment."""

    @abstractmethod
    def get_trial_increment(self, score: Score) -> float | None:
        """Return how much a confirming trial would change the treatment, or None if it would withhold it."""

    @abstractmethod
    def describe_effect(self, fit: Fit, effect: Effect) -> Presentation:
        """Return this model's sentences in the memo and the report, and its plot."""


def check_residual_variation(values: Array, residual: Array, role: str, name: str) -> list[Message]:
    """Warn or refuse if the controls predict the column `name`, the "treatment" or "outcome", too well."""
    r_squared = compute_r_squared(values, values - residual)
    finding = "The controls predict the {role} {column:quoted} almost exactly"
    if r_squared > MAX_R_SQUARED[role]:
        template = finding + ", so nothing is left to compare. Is it computed from them?"
        raise create_refusal("no_residual_variation", template, role=role, column=name)
    if r_squared > SUSPICIOUS_R_SQUARED:
        template = finding + ". Make sure that none of them is computed from it."
        return [create_warning("little_residual_variation", template, role=role, column=name)]
    return []
