"""What the models of a binary treatment share: the ATT score, the lift and total, balance and wording."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dmlexplainer.analysis.effect import Effect, IntervalEstimate, Lift, ModelFields, Total
from dmlexplainer.analysis.fitting.fit import Fit, Score
from dmlexplainer.analysis.models.base import ImbalanceMeasure, Model
from dmlexplainer.analysis.presentation import Presentation
from dmlexplainer.arrays import Array
from dmlexplainer.estimators import doubly_robust
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.weighting import ArmModel, estimate_weighted_att
from dmlexplainer.inference.balance import compute_standardized_difference
from dmlexplainer.inference.variance import aggregate_by_median
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.stacking.stack import StackPrediction

MIN_LIFT_BASE_Z = 4
"""The delta method for a ratio needs a denominator this many standard errors above zero."""
MAX_DISPLAYED_SHARE = 0.99
"""A share of rows that is below 1 must not be rounded up to 100%."""


class BinaryTreatmentModel(Model):
    """The base class of the models that compare a treated arm with an untreated one.

    It assumes that the estimand is a plain mean over the treated rows or over all rows. For a weighted mean,
    override `compute_result_fields`, whose total would be wrong, `create_presentation` and `check_fit`.
    """

    @property
    def is_treated(self) -> Array:
        return np.asarray(self.sample.d == 1)

    def refit_arm(self, prediction: StackPrediction, linear_terms: Array, weights: Array) -> ArmModel:
        """Refit the parametric part of one arm's outcome regression under the row `weights`.

        The weights then balance `linear_terms`, of shape (terms, rows), and the fixed effects exactly. The
        learners' prediction is one more term, so it is balanced too.
        """
        regression = FixedEffects(
            np.vstack([linear_terms, prediction.learned_score]), self.design.factors, weights
        )
        cluster_ids = self.cluster.codes if self.cluster else self.sample.cluster_ids
        return ArmModel.refit(self.sample.y, prediction.mean, regression, cluster_ids)

    def build_att_score(
        self,
        untreated: ArmModel,
        compute_comparison_weights: Callable[[Array], Array],
        treatment_residual: Array,
    ) -> Score:
        """Return the doubly robust ATT score: the mean of Y − μ̂₀ over the treated, less its weighted mean.

        Args:
            untreated: The regression of the untreated outcome, μ̂₀.
            compute_comparison_weights: Maps a row mask to the weights of the rows with which its treated rows
                are compared.
            treatment_residual: D less its prediction from the controls.
        """
        is_treated, unadjusted = self.is_treated, remove_leverage_correction(untreated)

        def solve_with(arm: ArmModel, rows: Array) -> Estimate:
            return estimate_weighted_att(is_treated & rows, compute_comparison_weights(rows), arm)

        target_rows, weights = is_treated & self.rows, compute_comparison_weights(self.rows)
        # The estimate is linear in Y, with these row weights: the treated less their comparison rows, less
        # the weights through which the outcome regression removes the remaining imbalance.
        contrast: Array = target_rows - weights
        row_weights = contrast - untreated.compute_balancing_weights(contrast)
        return Score(
            solve=lambda rows: solve_with(untreated, rows),
            solve_unadjusted=lambda rows: solve_with(unadjusted, rows),
            riesz_representer=row_weights / target_rows.mean(),
            treatment_residual=treatment_residual,
            outcome_residual=untreated.residual - is_treated * untreated.residual[target_rows].mean(),
            untreated_mean=doubly_robust.difference(
                doubly_robust.mean_of(self.sample.y, target_rows),
                estimate_weighted_att(target_rows, weights, untreated),
            ),
        )

    def compute_result_fields(self, fit: Fit, estimate: Estimate) -> ModelFields:
        row_count = int((fit.rows & self.sample.target_rows).sum())
        total = IntervalEstimate.from_estimate(Estimate(row_count * estimate.value, row_count * estimate.se))
        return {"lift": _estimate_lift(fit), "total": Total(**total, rows=row_count)}

    def compute_structural_residual(self, score: Score, effect: float) -> Array:
        return score.outcome_residual

    def create_imbalance_measure(self, fit: Fit) -> ImbalanceMeasure:
        """The standardised mean difference between the arms, unweighted and under the Riesz representer."""
        is_treated, weights = self.is_treated[fit.rows], fit.scores[0].riesz_representer[fit.rows]
        return lambda x: (
            float(compute_standardized_difference(x, is_treated, None)),
            float(compute_standardized_difference(x, is_treated, weights)),
        )

    def get_trial_increment(self, score: Score) -> None:
        return None

    def create_presentation(self, effect: Effect, **specific_fields: Any) -> Presentation:
        """Return a `Presentation` with the wording for two arms, and the subclass's `specific_fields`."""
        estimand = self.sample.estimand
        return Presentation(
            estimand_label=estimand.name.upper(),
            claim_template=self._describe_population(effect) + ", {treatment} {change}{on_average}",
            total_lead="In all it comes to"
            if estimand.is_treated_only
            else "Treating them all, rather than none, comes to",
            raw_label="Raw difference",
            balance_measure="gap between the arms, in standard deviations",
            comparison_scene="lift-scorecard",
            **specific_fields,
        )

    def _describe_population(self, effect: Effect) -> str:
        assert effect.total
        estimand, row_count, share = self.sample.estimand, f"{effect.total.rows:,}", effect.method.share
        if share < 1:
            percentage = f"{min(share, MAX_DISPLAYED_SHARE):.0%}"
            return f"Among the {row_count} {estimand.population_label} that remain ({percentage} of them)"
        if estimand.is_treated_only:
            return f"Among the {row_count} {'treated rows' if effect.arm is None else 'rows in that arm'}"
        return f"Over all {row_count} rows{'' if effect.arm is None else ' in the two arms'}"


def remove_leverage_correction(arm: ArmModel) -> ArmModel:
    """Return `arm` with its raw residuals in place of the leverage-corrected ones."""
    return ArmModel(arm.fixed_effects, arm.residual, arm.residual)


def _estimate_lift(fit: Fit) -> Lift | None:
    """Return the effect over the untreated mean, by the delta method, if that mean is clearly positive."""
    bases, lifts = [], []
    for score in fit.scores:
        assert score.untreated_mean
        base = fit.variance.adjust_se(score.untreated_mean)
        if base.value <= MIN_LIFT_BASE_Z * base.se:
            return None
        bases.append(base.value)
        lifts.append(fit.variance.adjust_se(doubly_robust.ratio(score.solve(fit.rows), score.untreated_mean)))
    return Lift(**IntervalEstimate.from_estimate(aggregate_by_median(lifts)), base=float(np.median(bases)))
