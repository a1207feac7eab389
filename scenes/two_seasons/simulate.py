"""Simpson's paradox with one binary confounder, resolved by subtracting each season's means.

Data: 1,000 days from `worlds.spend`. The busy season has more orders, and the slow season has `gap` dollars
more spend. Each dollar causes `theta` orders.

Estimator: the within estimator, OLS after demeaning both variables by season. By the Frisch–Waugh–Lovell
theorem, it equals OLS with a season indicator.

Tables:
    days: Each day's season (`high`), `spend` and `orders`, and its season's means (prefix `usual_`).
    seasons: Each season's mean `spend` and `orders`.

Readouts:
    truth: θ.
    raw_slope, half_slope, final_slope: The slope with neither variable, orders alone, and both demeaned.
        `final_slope` has `_low` and `_high`.
    usual_slow, usual_high, spend_slow, spend_high: Each season's mean orders and spend.
    mean_spend, mean_orders: The overall means.
"""

from functools import partial

from dmlexplainer.estimators.linear_gaussian import compute_ols_residuals
from dmlexplainer.estimators.partially_linear import estimate_ols_slope, residual_slope
from dmlexplainer.scene import Number, Result, count, first, number, rows, seed, stream
from dmlexplainer.studies.summary import with_interval
from dmlexplainer.worlds import spend

SETTINGS = {
    "theta": Number("True effect: orders per dollar", 0.1, -0.1, 0.3, 0.01),
    "gap": Number("Extra spend in the slow season", 80, 0, 80, 5, "${}"),
    "seed": seed(82),
}
PLOTTED_DAY_COUNT = 400


def simulate(theta: float, gap: int, seed: int) -> Result:
    """Fit the slope before and after subtracting the season means."""
    days = spend.draw_seasons(stream(seed), theta=theta, gap=gap)
    season, d, y = days.demand, days.spend, days.revenue  # season is 1 when busy, and 0 when slow
    d_residual, y_residual = compute_ols_residuals(d, [season]), compute_ols_residuals(y, [season])
    within_estimate = residual_slope(d_residual, y_residual)
    slow_season, busy_season = (
        {"high": value, "spend": d[season == value].mean(), "orders": y[season == value].mean()}
        for value in (0, 1)
    )

    format_slope = partial(number, digits=3)
    readouts = {
        "truth": format_slope(theta, "True effect"),
        "raw_slope": format_slope(estimate_ols_slope(d, y).value, "Slope of orders on spend"),
        "half_slope": format_slope(
            estimate_ols_slope(d, y_residual).value, "Slope with only the usual orders subtracted"
        ),
        **with_interval("final_slope", within_estimate, "Slope within seasons", format_slope),
        "usual_slow": number(slow_season["orders"], "Usual orders, slow season", 1),
        "usual_high": number(busy_season["orders"], "Usual orders, busy season", 1),
        "spend_slow": count(slow_season["spend"], "Usual spend, slow season"),
        "spend_high": count(busy_season["spend"], "Usual spend, busy season"),
        "mean_spend": number(d.mean(), "Average spend", 1),
        "mean_orders": number(y.mean(), "Average orders", 1),
    }
    columns = {
        "high": season,
        "spend": d,
        "orders": y,
        "usual_spend": d - d_residual,
        "usual_orders": y - y_residual,
    }
    tables = {"days": first(columns, PLOTTED_DAY_COUNT), "seasons": rows(slow_season, busy_season)}
    return Result(tables, readouts, note=f"1,000 days ({PLOTTED_DAY_COUNT} drawn)")
