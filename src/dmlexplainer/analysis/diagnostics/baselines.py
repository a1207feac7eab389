"""The two least-squares estimates that the report shows beside the main one."""

import numpy as np

from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.design.terms import generate_labelled_terms
from dmlexplainer.analysis.effect import IntervalEstimate
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.leverage import apply_hc2_correction
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.learners.fixed_effects import FixedEffects

COLLINEARITY_GUARD = 1e-100
"""This multiple of the treatment is added to its residual, so that a residual of zero gives no NaN."""


def estimate_baselines(design: Design, fit: Fit) -> tuple[IntervalEstimate, IntervalEstimate]:
    """Return the OLS coefficient of the treatment with no controls, and with the controls.

    In the second, categories and controls that became fixed effects are factors, and the rest are linear.
    """
    sample = design.sample
    factors = {
        control.name: control.codes
        for control in sample.controls
        if control.kind == "category" or control.name in design.fixed_effects
    }
    numeric = [control for control in sample.controls if control.name not in factors]
    linear_terms = np.array([term.values for term in generate_labelled_terms(numeric)]).reshape(
        -1, len(sample.y)
    )
    return _estimate_ols(sample, fit, linear_terms[:0], []), _estimate_ols(
        sample, fit, linear_terms, list(factors.values())
    )


def _estimate_ols(sample: Sample, fit: Fit, linear_terms: Array, factors: list[Array]) -> IntervalEstimate:
    """Return the coefficient on the fit's rows, with HC2 errors or else the fit's cluster or HAC errors."""
    regression = FixedEffects(linear_terms, factors, 1.0 * fit.rows)
    d_residual, y_residual = regression.compute_residuals(np.array([sample.d, sample.y])) * fit.rows
    slope = residual_slope(d_residual + COLLINEARITY_GUARD * sample.d, y_residual)
    assert slope.influence is not None
    influence = apply_hc2_correction(slope.influence, regression.compute_leverage(sample.cluster_ids))
    estimate = Estimate.from_influence(slope.value, influence)
    if fit.variance.cluster or fit.variance.time:
        estimate = fit.variance.adjust_se(estimate)
    return IntervalEstimate.from_estimate(estimate)
