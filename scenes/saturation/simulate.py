"""Under diminishing returns, the partially linear slope estimates the marginal return at current spend.

Data: 500 weeks from `worlds.spend`, with spend D = level + 0.4·m(X) + 0.5·v and revenue Y = f(D) + g(X) + ε,
where f(d) = 10·(1 − exp(−d/3)).

Estimator: partially linear DML with cross-fitted ridge regression. Its target is a weighted mean of f′ over
the range in which spend varies.

Tables:
    weeks: Each week's residual `spend` and `revenue`, with their means added back.
    curve: The true response f.
    returns: The true marginal (`next`) and `average` return at each `level`.

Readouts:
    estimate, estimate_low, estimate_high: The estimate and its 95% interval.
    truth, average: The true marginal and average returns at the setting `level`.
    on_off_estimate: The slope when spend is 0 in half of the weeks.
    best_level: The level at which the marginal return breaks even.
    mean_spend, mean_revenue: The sample means.
"""

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.learners import Bumps, Ridge
from dmlexplainer.scene import Number, Result, first, number, stream
from dmlexplainer.studies.spend import SEED_SETTING
from dmlexplainer.studies.summary import with_interval
from dmlexplainer.worlds import spend

SETTINGS = {"level": Number("Usual level of spend", 5.0, 2, 8, 0.1), "seed": SEED_SETTING}
LEVEL_GRID = np.linspace(1.5, 10, 86)
SPEND_GRID = np.linspace(0, 10, 51)
PLOTTED_WEEK_COUNT = 300


def residualise_targets(X: Array, targets: Array) -> Array:
    """Return the cross-fitted ridge residuals of `targets`, shape (targets, weeks), on demand `X`."""
    return np.asarray(targets - cross_fit(Ridge(Bumps(2)), X, targets, blocks(len(X))))


def estimate_on_off_slope(weeks: spend.SpendData, rng: Generator) -> float:
    """Estimate the slope with spend set to 0 in a random half of `weeks`: a chord of f, not a tangent."""
    on_off_spend = weeks.spend * (rng.random(len(weeks.spend)) < 0.5)
    revenue = (
        weeks.revenue
        - spend.compute_saturating_response(weeks.spend)
        + spend.compute_saturating_response(on_off_spend)
    )
    residuals = residualise_targets(weeks.X, np.array([on_off_spend, revenue]))
    return float(residual_slope(*residuals).value)


def simulate(level: float, seed: int) -> Result:
    """Estimate the slope on one dataset, and compute the true returns by quadrature."""
    rng = stream(seed)
    weeks = spend.draw_saturating(rng, level)
    targets = np.array([weeks.spend, weeks.revenue])
    spend_residual, revenue_residual = residualise_targets(weeks.X, targets)
    estimate = residual_slope(spend_residual, revenue_residual)
    mean_spend, mean_revenue = targets.mean(axis=1)

    # Index 0 is at `level`, and the rest are on the grid.
    marginal_returns, average_returns = spend.compute_saturating_returns(np.array([level, *LEVEL_GRID]))
    # Marginal returns decrease, so they are negated for `np.interp`, which needs increasing inputs.
    break_even_level = np.interp(-spend.BREAK_EVEN_RETURN, -marginal_returns[1:], LEVEL_GRID)

    readouts = {
        **with_interval("estimate", estimate, "Estimated return on the next dollar"),
        "truth": number(marginal_returns[0], "True return on the next dollar"),
        "average": number(average_returns[0], "True return on the average dollar"),
        "on_off_estimate": number(estimate_on_off_slope(weeks, rng), "Slope with ads off in half the weeks"),
        "best_level": number(break_even_level, "Level at which the next dollar breaks even", 1),
        "mean_spend": number(mean_spend, "Average spend"),
        "mean_revenue": number(mean_revenue, "Average revenue"),
    }
    week_columns = {"spend": mean_spend + spend_residual, "revenue": mean_revenue + revenue_residual}
    tables = {
        "weeks": first(week_columns, PLOTTED_WEEK_COUNT),
        "curve": {"spend": SPEND_GRID, "revenue": spend.compute_saturating_response(SPEND_GRID)},
        "returns": {"level": LEVEL_GRID, "next": marginal_returns[1:], "average": average_returns[1:]},
    }
    return Result(tables, readouts, note=f"500 weeks ({PLOTTED_WEEK_COUNT} drawn)")
