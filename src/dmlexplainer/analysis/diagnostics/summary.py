"""Assembles an `Effect` from a fitted model, by running the other modules of this package."""

from dmlexplainer.analysis.diagnostics import checks
from dmlexplainer.analysis.diagnostics.balance import compute_balance
from dmlexplainer.analysis.diagnostics.baselines import estimate_baselines
from dmlexplainer.analysis.diagnostics.holdout import plan_holdout
from dmlexplainer.analysis.diagnostics.placebo import check_placebo, run_placebo_test
from dmlexplainer.analysis.diagnostics.segments import estimate_segments
from dmlexplainer.analysis.diagnostics.sensitivity import run_sensitivity_analysis
from dmlexplainer.analysis.effect import Effect, FitQuality, Method
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.messages import Message
from dmlexplainer.analysis.models.base import Model
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.analysis.table import Contrast
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.partially_linear import compute_r_squared
from dmlexplainer.inference.variance import aggregate_by_median


def summarize_fit(model: Model, fit: Fit, contrast: Contrast) -> Steps[tuple[Effect, list[Message]]]:
    """Return the effect with all its diagnostics, and its messages, with failed checks first.

    Raises:
        Refusal: If a check shows that the fit gives no valid estimate.
    """
    sample = model.sample
    fit_warnings = checks.check_fit(model, fit)
    split_estimates = fit.estimate_splits()
    estimate = aggregate_by_median(split_estimates)
    placebo = (yield from run_placebo_test(sample, fit)) if sample.config.placebo else None
    quality = _measure_fit_quality(model, fit)
    messages = [
        *check_placebo(placebo),
        *checks.check_fit_quality(quality, sample.config),
        *model.design.messages,
        *model.messages,
        *fit_warnings,
        *checks.check_split_stability(split_estimates, estimate),
    ]
    segments = estimate_segments(sample, fit, messages) if sample.config.by else []
    balance = compute_balance(model, fit)
    raw, regression = estimate_baselines(model.design, fit)
    sensitivity = yield from run_sensitivity_analysis(model, fit, estimate, balance)
    effect = Effect(
        name=contrast.name,
        treatment=contrast.column,
        arm=contrast.arm,
        baseline=contrast.baseline,
        estimand=sample.estimand.name,
        estimate=estimate.value,
        se=estimate.se,
        ci=estimate.interval,
        n=int(fit.rows.sum()),
        holdout=plan_holdout(model, fit, estimate.value),
        warnings=list(map(str, messages)),
        method=_describe_method(model, fit),
        inference=fit.describe_inference(split_estimates),
        splits=[split.value for split in split_estimates],
        raw=raw,
        regression=regression,
        fit=quality,
        balance=balance,
        placebo=placebo,
        segments=segments,
        sensitivity=sensitivity,
        **model.compute_result_fields(fit, estimate),
    )
    return effect, messages


def _describe_method(model: Model, fit: Fit) -> Method:
    cluster, time = fit.variance.cluster, fit.variance.time
    return Method(
        name=model.method_name,
        groups=list(model.design.fixed_effects),
        cluster=cluster.name if cluster else None,
        time=time.name if time else None,
        left_out=int((~fit.rows).sum()),
        share=float(fit.rows[model.sample.target_rows].mean()),
    )


def _measure_fit_quality(model: Model, fit: Fit) -> FitQuality:
    """Return the R² of the nuisance functions on the first split."""

    def compute_fit_r_squared(values: Array, residual: Array) -> float:
        return float(compute_r_squared(values[fit.rows], (values - residual)[fit.rows]))

    return FitQuality(
        treatment_r2=compute_fit_r_squared(model.sample.d, fit.scores[0].treatment_residual),
        outcome_r2=compute_fit_r_squared(model.sample.y, fit.scores[0].outcome_residual),
        learners={role: splits[0].weights for role, splits in model.predictions.items()},
        scores={role: splits[0].r_squared for role, splits in model.predictions.items()},
    )
