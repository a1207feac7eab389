"""Sensitivity to an omitted confounder (Chernozhukov, Cinelli, Newey, Sharma and Syrgkanis 2022)."""

from collections.abc import Sequence
from contextlib import suppress

from dmlexplainer.analysis.diagnostics.refit import refit_effect, select_fitted_rows
from dmlexplainer.analysis.effect import BalanceTerm, Benchmark, Sensitivity
from dmlexplainer.analysis.fitting.cross_fitting import FOLD_COUNT
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.models.base import Model
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.errors import Refusal
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.inference.sensitivity import OmittedVariableBound

BENCHMARK_COUNT = 2
"""How many controls are omitted in turn. Each costs a refit."""
LARGE_SAMPLE_ROWS, LARGE_SAMPLE_FOLD_COUNT = 4000, 2
"""A benchmark needs less precision than the estimate, so above this many rows it uses fewer folds."""


def run_sensitivity_analysis(
    model: Model, fit: Fit, estimate: Estimate, balance: Sequence[BalanceTerm]
) -> Steps[Sensitivity]:
    """Return the result's `sensitivity` field. The benchmarks omit the controls that lead `balance`."""
    score, rows, panel = fit.scores[0], fit.rows, model.sample.adoption_panel
    residual = model.compute_structural_residual(score, estimate.value)
    bound = OmittedVariableBound.from_riesz_representer(
        residual[rows], score.riesz_representer[rows] * rows.mean()
    )
    # An adoption panel keeps its unit and period effects whether or not they are controls.
    panel_names = [panel.unit.name, panel.period.name] if panel else []
    controls = [name for name in dict.fromkeys(term.control for term in balance) if name not in panel_names]
    sample, benchmarks = select_fitted_rows(model.sample, fit), []
    fold_count = LARGE_SAMPLE_FOLD_COUNT if len(rows) > LARGE_SAMPLE_ROWS else FOLD_COUNT
    for name in controls[:BENCHMARK_COUNT]:
        with suppress(Refusal):  # an unavailable benchmark is no reason to withhold the estimate
            without_control = yield from refit_effect(sample.drop_control(name), fold_count)
            benchmarks.append(Benchmark(name, without_control.value - estimate.value))
    return Sensitivity(
        tipping_point=0.0 if estimate.covers(0) else float(min(map(abs, estimate.interval))),
        robustness_value=bound.compute_robustness_value(estimate.value),
        benchmarks=benchmarks,
    )
