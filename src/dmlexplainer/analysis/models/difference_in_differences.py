"""Doubly robust difference in differences with staggered adoption, against the units not yet treated.

Callaway and Sant'Anna (2021), with each unit's mean over all pre-adoption periods as its base.
"""

from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.design.terms import generate_features
from dmlexplainer.analysis.effect import Effect, EventStudyPoint, IntervalEstimate, ModelFields
from dmlexplainer.analysis.fitting.cross_fitting import CrossFitter
from dmlexplainer.analysis.fitting.fit import Fit, Score
from dmlexplainer.analysis.messages import Message, create_notice, create_warning
from dmlexplainer.analysis.models.binary_treatment import BinaryTreatmentModel
from dmlexplainer.analysis.models.common_support import find_identified_rows
from dmlexplainer.analysis.models.overlap import check_arm_sizes
from dmlexplainer.analysis.presentation import Plot, Presentation
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.did import MIN_UNITS_PER_COVARIATE
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.weighting import ArmModel, estimate_weighted_att
from dmlexplainer.inference.specification import select_covariates
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import is_constant_within_groups
from dmlexplainer.learners.preprocessing import standardize_values
from dmlexplainer.learners.stacking.target import NuisanceTarget
from dmlexplainer.scene import rows as build_table

MAX_EVENT_STUDY_BINS = 12
"""On each side of adoption, so that the plot stays legible and each point has enough rows."""


class DifferenceInDifferencesModel(BinaryTreatmentModel):
    """The ATT in an adoption panel, assuming parallel trends given the time-invariant controls."""

    method_name = "difference in differences"
    _cohort_weights: dict[int, Array]
    _treatment_residual: Array
    _untreated_models: list[ArmModel]

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        assert self.sample.adoption_panel
        self._panel = self.sample.adoption_panel
        self._adoption = self._panel.build_adoption(self.sample.d)

    @classmethod
    def is_applicable(cls, design: Design) -> bool:
        return design.sample.adoption_panel is not None

    def fit_nuisances(self, cross_fitter: CrossFitter) -> Steps[None]:
        """Fit the untreated outcome on the untreated rows, and each cohort's odds against later adopters."""
        sample, factors, period = self.sample, self.design.factors, self._panel.period
        is_untreated, unit_covariates = ~self.is_treated, self._select_unit_covariates()
        self.rows = find_identified_rows(self.rows, factors, [is_untreated])
        check_arm_sizes(sample, self.rows)
        # Units that differ in a covariate can grow at different rates.
        covariate_trends = unit_covariates[:, self._adoption.unit] * standardize_values(period.values)
        linear_terms = np.vstack([self.design.linear_terms, covariate_trends])
        if period.name not in [control.name for control in sample.controls if control.kind != "category"]:
            cross_fitter = replace(cross_fitter, features=np.vstack([cross_fitter.features, period.values]))
        self.predictions["outcome"] = yield from cross_fitter.predict(
            NuisanceTarget(sample.y, linear_terms, factors, is_untreated)
        )
        self._cohort_weights = self._adoption.compute_cohort_weights(unit_covariates)
        self._treatment_residual = FixedEffects(linear_terms, factors).compute_residuals(sample.d)
        self._untreated_models = [
            self.refit_arm(prediction, linear_terms, 1.0 * is_untreated)
            for prediction in self.predictions["outcome"]
        ]
        if not self.rows.all():
            self.messages.append(self._describe_unidentified_rows())

    def build_score(self, split_index: int) -> Score:
        def compute_comparison_weights(rows: Array) -> Array:
            return self._adoption.compute_comparison_weights(self.is_treated & rows, self._cohort_weights)

        return self.build_att_score(
            self._untreated_models[split_index], compute_comparison_weights, self._treatment_residual
        )

    def check_fit(self, fit: Fit) -> list[Message]:
        return self._check_pre_trends(fit) + super().check_fit(fit)

    def compute_result_fields(self, fit: Fit, estimate: Estimate) -> ModelFields:
        return super().compute_result_fields(fit, estimate) | {"periods": self._run_event_study(fit)}

    def describe_effect(self, fit: Fit, effect: Effect) -> Presentation:
        points = (
            {"since": point.since, "gap": point.estimate, "low": point.ci[0], "high": point.ci[1]}
            for point in effect.periods
        )
        return self.create_presentation(
            effect,
            method_description=(
                "Units switch on at a date and stay on, so this is a difference in differences: each one’s "
                "change since before its start, less that of similar units not yet treated, averaged over "
                "the treated rows."
            ),
            assumption_template="the treated would otherwise have moved in step with those not yet treated",
            no_placebo_text="The periods before the start serve as one, above.",
            method_scene="launch",
            placebo_scene="launch",
            plot=Plot(
                chart="periods",
                title="Before and after",
                scene="launch",
                caption=(
                    "The units that switch on, against those not yet treated, from their average gap before "
                    "the start. Until the start, the dots should stay near zero."
                ),
                table=build_table(*points),
                outcome_columns=("gap", "low", "high"),
            ),
        )

    @property
    def _event_time(self) -> Array:
        """Each row's periods since adoption. NaN for units that never adopt, and for rows not in use."""
        return np.where(self.rows, self._adoption.event_time, np.nan)

    def _select_unit_covariates(self) -> Array:
        """Return the time-invariant features that the last cohort can support, with shape (terms, units)."""
        unit_ids, adoption_period = self._adoption.unit, self._adoption.adoption_period
        unit_count = len(adoption_period)
        invariant = [
            control
            for control in self.sample.controls
            if is_constant_within_groups(unit_ids, control.codes)
            and control.name != self._panel.unit.name
            and (
                control.kind != "category" or control.distinct_count <= unit_count // MIN_UNITS_PER_COVARIATE
            )
        ]
        first_rows = np.unique(unit_ids, return_index=True)[1]
        features = [x[first_rows] for control in invariant for x in generate_features(control)]
        covariates = np.array([standardize_values(x) for x in features if np.ptp(x) > 0]).reshape(
            -1, unit_count
        )
        max_count = (adoption_period == adoption_period.max()).sum() // MIN_UNITS_PER_COVARIATE
        return np.asarray(covariates[select_covariates(covariates, 1.0 * adoption_period[None], max_count)])

    def _estimate_gap(self, fit: Fit, rows: Array) -> Estimate:
        """Return the first split's effect on the adopters' `rows`, whether those are treated or not."""
        weights = self._adoption.compute_comparison_weights(rows, self._cohort_weights)
        return fit.variance.adjust_se(estimate_weighted_att(rows, weights, self._untreated_models[0]))

    def _run_event_study(self, fit: Fit) -> list[EventStudyPoint]:
        """Return the effect by event time, in bins of several periods if there are many."""
        event_time = self._event_time
        bin_width = np.ceil((1 + np.nanmax(np.abs(event_time))) / MAX_EVENT_STUDY_BINS)
        bin_ids = np.floor(event_time / bin_width)
        bins = [bin_ids == bin_id for bin_id in np.unique(bin_ids[~np.isnan(bin_ids)])]
        return [
            EventStudyPoint(
                float(event_time[rows].mean()),
                **IntervalEstimate.from_estimate(self._estimate_gap(fit, rows)),
            )
            for rows in bins
        ]

    def _check_pre_trends(self, fit: Fit) -> list[Message]:
        """Warn if a placebo adoption, halfway through each unit's pre-period, is significant at 5%."""
        event_time, unit_ids = self._event_time, self._adoption.unit
        is_before = event_time < 0
        pre_period_sizes = np.bincount(unit_ids, is_before).clip(min=1)
        midpoint = np.bincount(unit_ids, np.where(is_before, event_time, 0)) / pre_period_sizes
        placebo_rows = is_before & (event_time > midpoint[unit_ids])
        if not placebo_rows.any():
            template = (
                "There is one period before the start, so nothing shows whether the units moved in step "
                "until then."
            )
            return [create_warning("single_pre_period", template)]
        if self._estimate_gap(fit, placebo_rows).covers(0):
            return []
        template = (
            "The units that switch on were already drifting from the others, so the estimate is in doubt."
        )
        return [create_warning("pre_trend", template)]

    def _describe_unidentified_rows(self) -> Message:
        unit_count, period_count = (
            int((np.bincount(codes, ~self.is_treated) == 0).sum())
            for codes in (self._adoption.unit, self._adoption.period)
        )
        return create_notice(
            "no_comparison_units",
            "Left out {count:rows} with nothing to be compared with: {unit_count:,} values of {unit:quoted} "
            "are always treated, and {period_count:,} of {period:quoted} have no untreated row.",
            count=int((~self.rows).sum()),
            unit_count=unit_count,
            unit=self._panel.unit.name,
            period_count=period_count,
            period=self._panel.period.name,
        )
