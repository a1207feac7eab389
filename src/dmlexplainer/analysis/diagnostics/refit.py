"""Repeats the estimation on a modified sample, for the placebo test and the sensitivity benchmarks."""

from dataclasses import replace

from dmlexplainer.analysis.design.builder import specify_design
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.fitting.cross_fitting import FOLD_COUNT
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.models.registry import select_model
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.estimators.estimate import Estimate


def select_fitted_rows(sample: Sample, fit: Fit) -> Sample:
    """Return the rows that `fit` used, with `trim` unset so that a refit does not trim them again."""
    return replace(sample, config=replace(sample.config, trim=None)).select_rows(fit.rows)


def refit_effect(sample: Sample, fold_count: int = FOLD_COUNT) -> Steps[Estimate]:
    """Specify a new design for `sample`, and return its estimate from one split."""
    fit = yield from select_model(specify_design(sample)).fit(split_count=1, fold_count=fold_count)
    return fit.estimate_effect()
