"""The charts of the report on a user's own data. Each draws the table that has the chart's name."""

from dmlexplainer.charts.axes import Axis
from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.diagnostics import create_balance_plot, create_overlap_plot
from dmlexplainer.charts.expressions import Px, either, extent, select_by_layout
from dmlexplainer.charts.interval_plots import draw_intervals
from dmlexplainer.charts.scatter import sloped

_COMPACT_TICK_LABEL = "format(datum.value, abs(datum.value) >= 1000 ? '~s' : '~g')"
_INTEGER_TICK_LABEL = f"datum.value % 1 ? '' : {_COMPACT_TICK_LABEL}"
_DOMAIN_PADDING_FRACTION = 0.06
_MARGIN = (26, 12, 42, 48), (24, 8, 38, 44)


def create_report_charts() -> list[Chart]:
    """Create every chart that a report can have. They are compiled once, and filled with data later."""
    return [
        _create_estimates_chart(),
        _create_event_study_chart(),
        _create_residuals_chart(),
        create_overlap_plot("bins", "Propensity: chance of treatment", ("Treated", "Untreated"), (290, 210)),
        create_balance_plot("Imbalance", "data('balance').length", (230, 210), (170, 100)),
    ]


def _create_estimates_chart() -> Chart:
    chart = Chart(
        "answers",
        "The raw comparison, plain regression and double machine learning, each with its 95% interval.",
        Axis("Effect, with 95% interval", _build_domain("answers", "low", "high"), label=_COMPACT_TICK_LABEL),
        Axis(None, (3, 0)),
        height=(190, 170),
        margin=((8, 20, 42, 130), (4, 16, 38, 16)),
    )
    chart.upright(0, color="faint", width=1)
    is_dml_row = "$row == 2"
    draw_intervals(chart, "answers", color=either(is_dml_row, "target", "muted"))
    return chart


def _create_event_study_chart() -> Chart:
    chart = Chart(
        "periods",
        "The gap between the units that switch on and those not yet treated, before and after the start.",
        Axis("Periods since the start", _build_domain("periods", "since"), label=_INTEGER_TICK_LABEL),
        Axis("Gap, with 95% interval", _build_domain("periods", "low", "high"), label=_COMPACT_TICK_LABEL),
        height=(290, 220),
        margin=_MARGIN,
    )
    adoption_x = -0.5  # between the last untreated period, -1, and the first treated one, 0
    color = either("$since < 0", "muted", "target")
    chart.across(0, color="faint", width=1)
    chart.upright(adoption_x, color="faint", width=1, strokeDash=[4, 3])
    chart.rule("periods", "$since", "$low", "$since", "$high", color=color, width=2)
    chart.dots(
        "periods", "$since", "$gap", select_by_layout(4.5, 3.5), color=color, stroke="paper", opacity=1
    )
    chart.label("Before", adoption_x, Px(10), side="left", color="muted")
    chart.label("After", adoption_x, Px(10), side="right", color="target")
    return chart


def _create_residuals_chart() -> Chart:
    chart = Chart(
        "residuals",
        "The outcome's residuals against the treatment's, with the fitted line.",
        Axis("Treatment residual", _build_domain("residuals", "treatment"), label=_COMPACT_TICK_LABEL),
        Axis("Outcome residual", _build_domain("residuals", "outcome"), label=_COMPACT_TICK_LABEL),
        height=(320, 230),
        margin=_MARGIN,
    )
    chart.dots("residuals", "$treatment", "$outcome", select_by_layout(2.6, 2), color="faint")
    sloped(chart, "r.estimate", color="target", label="Slope {t.estimate}")
    return chart


def _build_domain(table: str, *columns: str) -> tuple[str, str]:
    """Build expressions for a padded domain that contains zero and every value in `columns`."""
    values = ", ".join(["0", *extent(table, *columns)])
    padding = f"{_DOMAIN_PADDING_FRACTION} * (max({values}) - min({values}))"
    return f"min({values}) - {padding}", f"max({values}) + {padding}"
