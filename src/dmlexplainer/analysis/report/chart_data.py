"""The tables that the report's charts draw, in the same display units as the text."""

import numpy as np

from dmlexplainer.analysis.effect_view import EffectView
from dmlexplainer.analysis.results import Analysis
from dmlexplainer.analysis.units import PERCENTAGE_POINTS, EffectFormatter
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.scene import Readout, Table, rows
from dmlexplainer.studies.summary import intervals

BALANCE_ROW_COUNT = 6
"""The balance chart shows only this many terms, the least balanced."""


def build_chart_tables(view: EffectView) -> dict[str, Table]:
    """Return one effect's tables, each by the name of the chart that draws it."""
    tables = {"answers": _build_comparison_table(view), view.presentation.plot.chart: _build_plot_table(view)}
    terms = sorted(view.effect.balance, key=lambda term: -max(term.before, term.after))[:BALANCE_ROW_COUNT]
    if terms:
        tables["balance"] = rows(
            *(
                {"row": index, "label": term.term, "before": term.before, "after": term.after}
                for index, term in enumerate(terms)
            )
        )
    return tables


def build_summary_figure(analysis: Analysis) -> tuple[str, dict[str, Table], Readout]:
    """Return the title, the tables by chart name, and the estimate of the figure that a notebook shows."""
    view = analysis.views[0]
    tables = {chart: table for chart, table in build_chart_tables(view).items() if chart != "balance"}
    return (
        f"What {analysis.name} did to {analysis.question.outcome}",
        tables,
        view.formatter(analysis.estimate),
    )


def _build_comparison_table(view: EffectView) -> Table:
    """Return the intervals of the raw, regression and main estimates."""
    effect, scale = view.effect, view.formatter.scale
    estimates = {
        view.presentation.raw_label: Estimate(scale * effect.raw.estimate, scale * effect.raw.se),
        "Plain regression": Estimate(scale * effect.regression.estimate, scale * effect.regression.se),
        "Double ML": Estimate(scale * effect.estimate, scale * effect.se),
    }
    return intervals(estimates, 0, EffectFormatter(scale * effect.se, view.formatter.unit))


def _build_plot_table(view: EffectView) -> Table:
    """Return the model's plot data, scaled so that a slope drawn through it is the displayed estimate."""
    plot, formatter = view.presentation.plot, view.formatter
    outcome_scale = 100 if formatter.unit == PERCENTAGE_POINTS else 1
    scales: dict[str, float] = dict.fromkeys(plot.outcome_columns, outcome_scale)
    scales |= dict.fromkeys(plot.treatment_columns, outcome_scale / formatter.scale)
    return {
        name: np.multiply(values, scales[name]) if name in scales else values
        for name, values in plot.table.items()
    }
