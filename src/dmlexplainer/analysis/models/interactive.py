"""The interactive regression model, Y = g(D, X) + ε for a binary D, with doubly robust (AIPW) scores.

Chernozhukov and others (2018), section 5.1. The linear terms and fixed effects enter every nuisance function.
"""

from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.config import ATE, ATT
from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.design.fixed_effect_selection import (
    MIN_EVENTS_PER_PARAMETER,
    has_enough_events_per_level,
)
from dmlexplainer.analysis.effect import Effect, ModelFields
from dmlexplainer.analysis.fitting.cross_fitting import CrossFitter
from dmlexplainer.analysis.fitting.fit import Fit, Score
from dmlexplainer.analysis.messages import Message
from dmlexplainer.analysis.models import common_support, overlap
from dmlexplainer.analysis.models.binary_treatment import BinaryTreatmentModel, remove_leverage_correction
from dmlexplainer.analysis.presentation import Plot, Presentation
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.estimators import doubly_robust
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.weighting import (
    ArmModel,
    estimate_counterfactual_mean,
    estimate_weighted_ate,
    normalize_weights,
)
from dmlexplainer.inference.balance import compute_overlap_histogram
from dmlexplainer.learners.stacking.default_learners import RESIDUAL_TREES_NAME, TREES_NAME
from dmlexplainer.learners.stacking.stack import StackPrediction
from dmlexplainer.learners.stacking.target import NuisanceTarget

MIN_SPARSE_LEVELS = 20
"""A factor needs this many levels for clustering by it to give a stable variance."""
METHOD_DESCRIPTIONS = {
    "doubly robust": (
        "A model of the outcome was corrected by weighting the rows, so that the two arms look alike."
    ),
    "within groups": (
        "Some groups are too small for a chance of treatment of their own. So the arms were compared "
        "within each group, given the other controls, and those differences averaged over the rows asked "
        "about."
    ),
}


class InteractiveModel(BinaryTreatmentModel):
    """Fits the propensity score, and an outcome regression for each of the estimand's modelled arms.

    Attributes:
        propensity: Each row's propensity score, averaged over the splits.
    """

    propensity: Array
    _has_small_groups: bool
    _outcome_predictions: list[list[StackPrediction]]
    """Indexed by modelled arm, and then by split."""
    _pooled_terms: list[Array]

    @property
    def method_name(self) -> str:
        return "within groups" if self._has_small_groups else "doubly robust"

    def fit_nuisances(self, cross_fitter: CrossFitter) -> Steps[None]:
        design, is_treated = self.design, self.is_treated
        arms = [is_treated if arm else ~is_treated for arm in self.sample.estimand.modelled_arms]
        self.rows = common_support.find_identified_rows(self.rows, design.factors, arms)
        self.messages += common_support.check_unidentified_rows(design, self.rows, arms)

        # A factor with small levels enters only the outcome regressions.
        large_factors = [
            codes
            for codes in design.factors
            if has_enough_events_per_level(codes[self.rows], is_treated[self.rows])
        ]
        self._has_small_groups = len(large_factors) < len(design.factors)
        self.predictions["treatment"] = yield from self._fit_propensity(cross_fitter, large_factors)
        self.propensity = np.mean([prediction.mean for prediction in self.predictions["treatment"]], axis=0)
        if self.sample.config.trim:
            untrimmed_rows = self.rows
            is_inside = overlap.find_rows_within_trim(self.sample, self.propensity)
            self.rows = common_support.find_identified_rows(self.rows & is_inside, design.factors, arms)
            self.messages += overlap.describe_trimmed_rows(design, untrimmed_rows, self.rows)
        overlap.check_arm_sizes(self.sample, self.rows)

        self._outcome_predictions = []
        for arm in arms:
            self._outcome_predictions.append((yield from self._fit_outcome(cross_fitter, arm & self.rows)))
        self.predictions["outcome"] = self._outcome_predictions[0]
        self._pooled_terms = yield from self._fit_pooled_outcome(cross_fitter)
        self.cluster = self.cluster or self._find_sparse_factor(arms)

    def refit_outcome(self, arm_index: int, split_index: int, weights: Array) -> ArmModel:
        """Return one modelled arm's outcome regression on one split, refitted under propensity `weights`."""
        linear_terms = np.vstack([self.design.linear_terms, self._pooled_terms[split_index]])
        return self.refit_arm(
            self._outcome_predictions[arm_index][split_index], linear_terms, self.rows * weights
        )

    def check_fit(self, fit: Fit) -> list[Message]:
        return super().check_fit(fit) + overlap.check_overlap(self.sample, fit, self.propensity)

    def compute_result_fields(self, fit: Fit, estimate: Estimate) -> ModelFields:
        return super().compute_result_fields(fit, estimate) | {
            "overlap": overlap.summarize_overlap(self.sample, fit)
        }

    def describe_effect(self, fit: Fit, effect: Effect) -> Presentation:
        summary = effect.overlap
        assert summary
        caption = (
            f"{summary.treated:,} treated rows are compared with {summary.untreated:,} untreated ones, which "
            f"after weighting are worth {summary.effective_untreated:,.0f}. The heaviest carries "
            f"{summary.largest_weight:.1%} of the weight."
        )
        histogram = compute_overlap_histogram(self.propensity[fit.rows], self.is_treated[fit.rows])
        return self.create_presentation(
            effect,
            method_description=METHOD_DESCRIPTIONS[self.method_name],
            method_scene="reweighting",
            plot=Plot(chart="bins", title="Overlap", scene="overlap", caption=caption, table=histogram),
        )

    def _fit_propensity(
        self, cross_fitter: CrossFitter, factors: list[Array]
    ) -> Steps[list[StackPrediction]]:
        """Fit a logistic model of the treatment, or a constant if an arm has too few assignment clusters.

        With a constant, the estimator is a regression adjustment, whose weights still balance the terms.
        """
        d, linear_terms, cluster_ids = (
            self.sample.d,
            self.design.linear_terms,
            self.sample.assignment_cluster_ids,
        )
        if cluster_ids is not None:
            smaller_arm_size = min(len(np.unique(cluster_ids[self.rows & (d == arm)])) for arm in (0, 1))
            parameter_count = 1 + len(linear_terms) + sum(int(codes.max()) for codes in factors)
            if smaller_arm_size < MIN_EVENTS_PER_PARAMETER * parameter_count:
                linear_terms, factors = linear_terms[:0], []
                cross_fitter = replace(cross_fitter, features=linear_terms)
        target = NuisanceTarget(d, linear_terms, factors, self.rows, is_binary=True, cluster_ids=cluster_ids)
        return (yield from cross_fitter.predict(target))

    def _fit_outcome(self, cross_fitter: CrossFitter, train: Array) -> Steps[list[StackPrediction]]:
        """Regress Y on the rows `train`: by logit if Y is binary with enough events, else least squares."""
        y = self.sample.y
        low, high = y.min(), y.max()
        is_event, intercept = y == high, np.zeros(len(y), int)
        use_logit = (is_event | (y == low)).all() and all(
            has_enough_events_per_level(codes[train], is_event[train])
            for codes in [*self.design.factors, intercept]
        )
        if not use_logit:
            return (yield from cross_fitter.predict(self._create_outcome_target(y, train)))
        probabilities = yield from cross_fitter.predict(
            self._create_outcome_target(1.0 * is_event, train, is_binary=True)
        )
        return [
            replace(probability, mean=low + (high - low) * probability.mean, learned_score=probability.mean)
            for probability in probabilities
        ]

    def _fit_pooled_outcome(self, cross_fitter: CrossFitter) -> Steps[list[Array]]:
        """Return, for each split, the nonparametric part of a regression on both arms, if trees helped.

        Each arm uses it as one more linear term. One arm alone locates a step poorly just where that arm is
        rare, which is where the estimate depends on it most.
        """
        y, untreated = self.sample.y, self.predictions["outcome"]
        if not any(untreated[-1].weights.get(name, 0) > 0 for name in (TREES_NAME, RESIDUAL_TREES_NAME)):
            return [np.zeros(len(y)) for _ in untreated]
        pilot_effect = (y - untreated[0].mean)[self.rows & self.is_treated].mean()
        pooled = yield from cross_fitter.predict(
            self._create_outcome_target(y - pilot_effect * self.sample.d, self.rows)
        )
        return [prediction.learned_score for prediction in pooled]

    def _create_outcome_target(self, values: Array, train: Array, is_binary: bool = False) -> NuisanceTarget:
        design = self.design
        return NuisanceTarget(
            values, design.linear_terms, design.factors, train, is_binary, self.sample.assignment_cluster_ids
        )

    def _find_sparse_factor(self, arms: list[Array]) -> Column | None:
        """Return the finest fixed effect with many levels that rest on only a few rows of an arm, if any.

        Those rows' noise is shared by the whole level's contrast, so the errors are clustered by that factor.
        This depends on the trimmed rows, and so cannot be part of the design.
        """
        sparse = {}
        for name, all_codes in self.design.fixed_effects.items():
            codes = all_codes[self.rows]
            target_codes = codes[self.sample.target_rows[self.rows]]
            mean_inverse_size = max(
                np.mean(1 / np.bincount(codes, arm[self.rows])[target_codes]) for arm in arms
            )
            if (
                len(np.unique(target_codes)) >= MIN_SPARSE_LEVELS
                and mean_inverse_size > 1 / MIN_EVENTS_PER_PARAMETER
            ):
                sparse[name] = all_codes
        finest = max(sparse, key=lambda name: sparse[name].max(), default=None)
        return Column(finest, "amount", 1.0 * sparse[finest]) if finest else None


class AttModel(InteractiveModel):
    """The average treatment effect on the treated."""

    @classmethod
    def is_applicable(cls, design: Design) -> bool:
        return design.sample.estimand == ATT

    def build_score(self, split_index: int) -> Score:
        """Weight the untreated rows by the propensity odds, e / (1 − e)."""
        is_treated, propensity = self.is_treated, self.predictions["treatment"][split_index].mean
        untreated = self.refit_outcome(0, split_index, doubly_robust.control_weights(is_treated, propensity))

        def compute_comparison_weights(rows: Array) -> Array:
            return normalize_weights(untreated.fixed_effects.weights * rows, (is_treated & rows).sum())

        return self.build_att_score(untreated, compute_comparison_weights, is_treated - propensity)


class AteModel(InteractiveModel):
    """The average treatment effect over all rows."""

    @classmethod
    def is_applicable(cls, design: Design) -> bool:
        return design.sample.estimand == ATE

    def build_score(self, split_index: int) -> Score:
        """Weight each arm by the inverse of its probability, 1 / e or 1 / (1 − e)."""
        is_treated, propensity = self.is_treated, self.predictions["treatment"][split_index].mean
        clipped = propensity.clip(1 - doubly_robust.CAP, doubly_robust.CAP)
        untreated = self.refit_outcome(0, split_index, ~is_treated / (1 - clipped))
        treated = self.refit_outcome(1, split_index, is_treated / clipped)
        treated_weights, untreated_weights = (
            arm.compute_balancing_weights(1.0 * self.rows) for arm in (treated, untreated)
        )
        return Score(
            solve=lambda rows: estimate_weighted_ate(rows, treated, untreated),
            solve_unadjusted=lambda rows: estimate_weighted_ate(
                rows, remove_leverage_correction(treated), remove_leverage_correction(untreated)
            ),
            riesz_representer=(treated_weights - untreated_weights) / self.rows.mean(),
            treatment_residual=is_treated - propensity,
            outcome_residual=np.where(is_treated, treated.residual, untreated.residual),
            untreated_mean=estimate_counterfactual_mean(untreated, self.sample.y, self.rows),
        )
