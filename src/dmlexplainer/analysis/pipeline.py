"""The analysis from start to finish, which the page, the command and the Python function all call.

    file or frame ─io→ Table ─design→ Design ─models, fitting→ Fit ─diagnostics→ Analysis ─report→ text, HTML

Reading happens once. The next three stages run once for each contrast, that is, each treatment or arm.
"""

import inspect
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from dmlexplainer.analysis.config import OPTIONS, EstimationConfig, parse_config
from dmlexplainer.analysis.design.builder import build_design
from dmlexplainer.analysis.diagnostics.checks import check_fit
from dmlexplainer.analysis.diagnostics.sensitivity import BENCHMARK_COUNT
from dmlexplainer.analysis.diagnostics.summary import summarize_fit
from dmlexplainer.analysis.effect_view import EffectView
from dmlexplainer.analysis.fitting.cross_fitting import SPLIT_COUNT
from dmlexplainer.analysis.io.reader import read_table
from dmlexplainer.analysis.messages import AnalysisRefusal, prefix_effect_name
from dmlexplainer.analysis.models.registry import select_model
from dmlexplainer.analysis.results import Analysis
from dmlexplainer.analysis.steps import Steps, run_steps
from dmlexplainer.analysis.table import Contrast, Table
from dmlexplainer.errors import Refusal, quote_value
from dmlexplainer.estimators.estimate import Estimate


def estimate(
    data: Any,
    outcome: str,
    treatment: str | Sequence[str],
    controls: Sequence[str],
    *,
    progress: Callable[[float], object] | None = None,
    **options: Any,
) -> Analysis:
    """Estimate the effect of each `treatment` on `outcome`, adjusted for `controls`, with its diagnostics.

    Args:
        data: A file's path or bytes, a data frame, or a mapping of columns.
        progress: Called after each nuisance fit with the approximate fraction done, and lastly with 1.0.
        {options}

    Raises:
        Refusal: If the data or the options allow no valid estimate. The message names the cause.
    """
    table, config = read_table(data, parse_config(outcome, treatment, controls, **options))
    with _limit_blas_threads():
        analysis = run_steps(iterate_analysis(table, config), progress)
    if progress:
        progress(1.0)
    return analysis


def estimate_without_diagnostics(
    data: Any, outcome: str, treatment: str, controls: Sequence[str], **options: Any
) -> Estimate:
    """Return the first estimate that `estimate` would give, or raise its refusal, in about half the time."""
    table, config = read_table(data, parse_config(outcome, treatment, controls, **options))
    with _limit_blas_threads():
        model = select_model(build_design(table, table.contrasts[0], config))
        fit = run_steps(model.fit())
        check_fit(model, fit)
        return fit.estimate_effect()


def iterate_analysis(table: Table, config: EstimationConfig) -> Generator[float, None, Analysis]:
    """Analyse every contrast of `table`, yielding the approximate fraction done after each step."""
    steps, step_count = _analyze_table(table, config), 0
    expected_step_count = len(table.contrasts) * _count_expected_steps(config)
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        step_count += 1
        yield min(step_count / expected_step_count, 1.0)


def _analyze_table(table: Table, config: EstimationConfig) -> Steps[Analysis]:
    views = []
    for contrast in table.contrasts:
        try:
            views.append((yield from _analyze_contrast(table, contrast, config)))
        except Refusal as refusal:
            if len(table.contrasts) > 1:
                _add_effect_name(refusal, contrast.name)
            raise
    return Analysis.from_views(views)


def _analyze_contrast(table: Table, contrast: Contrast, config: EstimationConfig) -> Steps[EffectView]:
    design = build_design(table, contrast, config)
    yield
    model = select_model(design)
    fit = yield from model.fit()
    effect, messages = yield from summarize_fit(model, fit, contrast)
    presentation = model.describe_effect(fit, effect)
    return EffectView(effect, design.sample.estimand, presentation, messages, config, table.column_summaries)


def _add_effect_name(refusal: Refusal, effect_name: str) -> None:
    """Prefix the refusal's text in place, so that it keeps its type and attributes."""
    refusal.args = (f"For {quote_value(effect_name)}: {refusal}",)
    if isinstance(refusal, AnalysisRefusal):
        refusal.message = prefix_effect_name(refusal.message, effect_name)


def _count_expected_steps(config: EstimationConfig) -> int:
    """Return the usual number of steps for one contrast. A nuisance fit takes one, and one more per split."""
    outcome_model_count = len(config.get_estimand(is_treatment_binary=True).modelled_arms) or 1
    single_split_refit_count = BENCHMARK_COUNT + bool(config.placebo)
    steps_per_nuisance = (1 + SPLIT_COUNT) + 2 * single_split_refit_count
    return 1 + (1 + outcome_model_count) * steps_per_nuisance


def _limit_blas_threads() -> AbstractContextManager[object]:
    """Use one thread: the matrix products are too thin to gain from more, and lose on a busy machine."""
    if sys.platform == "emscripten":
        return nullcontext()
    from threadpoolctl import threadpool_limits  # deferred, since the browser does not have it

    return threadpool_limits(1, "blas")  # type: ignore[no-any-return]


def _document_options(function: Callable[..., Any]) -> None:
    """Replace `**options` in the signature, and `{options}` in the docstring, by the config's options."""
    signature = inspect.signature(function)
    named = [parameter for parameter in signature.parameters.values() if parameter.name != "options"]
    keywords = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=spec.default,
            annotation=EstimationConfig.__annotations__[name],
        )
        for name, spec in OPTIONS.items()
        if not spec.is_required
    ]
    function.__signature__ = signature.replace(parameters=named + keywords)  # type: ignore[attr-defined]
    descriptions = "\n    ".join(f"{spec.keyword}: {spec.help}" for spec in OPTIONS.values())
    function.__doc__ = (inspect.getdoc(function) or "").replace("{options}", descriptions)


_document_options(estimate)
