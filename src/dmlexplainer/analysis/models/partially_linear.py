"""Partially linear regression, Y = θD + g(X) + ε, with the partialling-out score.

Robinson (1988); Chernozhukov and others (2018), section 4.1.
"""

import numpy as np

from dmlexplainer.analysis.config import PLR
from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.effect import Effect
from dmlexplainer.analysis.fitting.cross_fitting import CrossFitter
from dmlexplainer.analysis.fitting.fit import Fit, Score
from dmlexplainer.analysis.limits import MIN_ROWS
from dmlexplainer.analysis.messages import Message, create_refusal, create_warning
from dmlexplainer.analysis.models.base import ImbalanceMeasure, Model, check_residual_variation
from dmlexplainer.analysis.presentation import Plot, Presentation
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.leverage import MAX_LEVERAGE, apply_hc2_correction
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.learners.preprocessing import standardize_values
from dmlexplainer.learners.stacking.target import NuisanceTarget

SINGLETON_WARNING_SHARE = 0.05
"""Fewer rows than this that are alone in their level cost too little precision to mention."""
HIGH_ROW_LEVERAGE, MAX_ROW_LEVERAGE = 0.2, 0.5
"""A row's share of ΣD̃² that is warned about, and that is refused: Huber's (1981) limits for leverage."""
MAX_PLOTTED_POINTS = 600
"""More would overplot, and enlarge the report."""


class PartiallyLinearModel(Model):
    """The slope of the outcome's residual on the treatment's."""

    method_name = "slope"
    _pilot_slope: float
    _leverage: Array

    @classmethod
    def is_applicable(cls, design: Design) -> bool:
        return design.sample.estimand == PLR

    def fit_nuisances(self, cross_fitter: CrossFitter) -> Steps[None]:
        """Fit m(X) = E[D | X], and then E[Y − θ₀D | X] for a pilot estimate θ₀.

        With θ₀D subtracted, the outcome's learners need not relearn m, and their error does not grow with θ.
        """
        y, d, name = self.sample.y, self.sample.d, self.sample.config.treatment
        treatment_target = self.create_target(d)
        regression = treatment_target.fixed_effects
        self.messages += _check_singleton_levels(self.design.fixed_effects)
        # Refuse before any learner runs if the parametric part alone predicts the treatment.
        check_residual_variation(d, d - treatment_target.offset, "treatment", name)
        self.predictions["treatment"] = yield from cross_fitter.predict(treatment_target)
        d_residual = d - self.predictions["treatment"][0].mean
        self.messages += check_residual_variation(d, d_residual, "treatment", name)
        self._pilot_slope = residual_slope(d_residual, regression.compute_residuals(y)).value
        self.predictions["outcome"] = yield from cross_fitter.predict(
            self.create_target(y - self._pilot_slope * d)
        )
        self._leverage = regression.compute_leverage(self.sample.cluster_ids)
        self.messages += _check_row_leverage(d_residual, name)

    def create_target(self, values: Array) -> NuisanceTarget:
        """Return the least-squares problem of predicting `values` from the controls, on all rows."""
        design = self.design
        return NuisanceTarget(
            values, design.linear_terms, design.factors, cluster_ids=self.sample.assignment_cluster_ids
        )

    def build_score(self, split_index: int) -> Score:
        """ψ = (Ỹ − θD̃)·D̃, with the Riesz representer α = D̃ / mean(D̃²)."""
        m, g = (self.predictions[role][split_index].mean for role in ("treatment", "outcome"))
        d_residual, y_residual = self.sample.d - m, self.sample.y - g - self._pilot_slope * m
        cluster_ids = self.sample.cluster_ids

        def solve_unadjusted(rows: Array) -> Estimate:
            return residual_slope(d_residual * rows, y_residual * rows)

        def solve(rows: Array) -> Estimate:
            slope = solve_unadjusted(rows)
            assert slope.influence is not None
            # As in the jackknife (CR3), divide by one less the row's or cluster's leverage on the slope.
            squares = d_residual * d_residual * rows
            row_share = squares / squares.sum()
            slope_leverage = (
                row_share if cluster_ids is None else np.bincount(cluster_ids, row_share)[cluster_ids]
            )
            influence = apply_hc2_correction(slope.influence, self._leverage)
            return Estimate.from_influence(
                slope.value, influence / (1 - slope_leverage.clip(max=MAX_LEVERAGE))
            )

        return Score(
            solve, solve_unadjusted, d_residual / np.mean(d_residual * d_residual), d_residual, y_residual
        )

    def compute_structural_residual(self, score: Score, effect: float) -> Array:
        return score.outcome_residual - effect * score.treatment_residual

    def create_imbalance_measure(self, fit: Fit) -> ImbalanceMeasure:
        """A term's correlation with the treatment, and with the treatment's residual."""
        d = standardize_values(self.sample.d[fit.rows])
        d_residual = standardize_values(fit.scores[0].riesz_representer[fit.rows])
        return lambda x: (float(np.mean(x * d)), float(np.mean(x * d_residual)))

    def get_trial_increment(self, score: Score) -> float:
        """The standard deviation of the treatment's residual, to one significant digit."""
        return float(f"{score.treatment_residual.std():.1g}")

    def describe_effect(self, fit: Fit, effect: Effect) -> Presentation:
        score = fit.scores[0]
        plotted = slice(None, None, 1 + (len(self.sample.y) - 1) // MAX_PLOTTED_POINTS)
        return Presentation(
            method_description=(
                "What the controls predict was subtracted from both treatment and outcome, and a line "
                "fitted to the rest."
            ),
            estimand_label="partially linear slope",
            claim_template=f"Across {effect.n:,} rows, " + "{increment} {change}",
            raw_label="Raw slope",
            balance_measure="correlation with the treatment",
            comparison_scene="slope-morph",
            method_scene="calendar" if effect.method.groups or effect.method.cluster else "slope-morph",
            plot=Plot(
                chart="residuals",
                title="What is left to compare",
                scene="saturation",
                caption=(
                    "The estimate is the slope through what the controls could not predict. Look for a bend, "
                    "or for a few points that carry it."
                ),
                table={
                    "treatment": score.treatment_residual[plotted],
                    "outcome": score.outcome_residual[plotted],
                },
                outcome_columns=("outcome",),
                treatment_columns=("treatment",),
            ),
        )


def _check_singleton_levels(fixed_effects: dict[str, Array]) -> list[Message]:
    """Warn or refuse if many rows are alone in their level, where a fixed effect absorbs them entirely."""
    messages = []
    for name, codes in fixed_effects.items():
        is_singleton = np.bincount(codes)[codes] == 1
        if (shared_count := int((~is_singleton).sum())) < MIN_ROWS:
            raise create_refusal(
                "too_many_singletons",
                "Only {count:rows} share their {column:quoted} with another. If it is an ID, leave it out.",
                count=shared_count,
                column=name,
            )
        if is_singleton.mean() > SINGLETON_WARNING_SHARE:
            messages.append(
                create_warning(
                    "singleton_levels",
                    "{count:rows} are alone in their {column:quoted}, and add nothing to the estimate.",
                    count=int(is_singleton.sum()),
                    column=name,
                )
            )
    return messages


def _check_row_leverage(d_residual: Array, treatment_name: str) -> list[Message]:
    """Warn or refuse if one row has a large share of the treatment's residual sum of squares."""
    share = float((d_residual**2).max() / (d_residual**2).sum())
    finding = "One row holds {share:.0%} of the unexplained variation in {treatment:quoted}"
    if share > MAX_ROW_LEVERAGE:
        template = finding + ", so the slope would rest on it. Check that row, or use logarithms."
        raise create_refusal("dominant_row", template, share=share, treatment=treatment_name)
    if share > HIGH_ROW_LEVERAGE:
        template = finding + ", so the interval may be too narrow."
        return [create_warning("high_leverage_row", template, share=share, treatment=treatment_name)]
    return []
