"""The regression slope as revenue, and then spend, is gradually residualised on demand.

Data: 500 weeks from `worlds.spend`. Demand X confounds spend D = m(X) + v and revenue Y = θD + g(X) + ε.

Estimator: OLS at each point of a path that runs from the raw data to the cross-fitted ridge residuals, where
it is the DML estimate of the partially linear model.

Tables:
    weeks: One row per week, with its residuals `spend_left` and `revenue_left`.
    path: The `slope` at each of the path's 101 points.
    stages: The path's start, midpoint and end: the `slope`, whether its interval `covers` θ, and in `set` the
        view parameter that a click assigns.

Readouts:
    truth: θ.
    raw, once, twice: The slope with neither variable, revenue alone, and both residualised.
    margin: The half-width of the last slope's 95% interval.
"""

import numpy as np

from dmlexplainer.estimators.partially_linear import estimate_ols_slope
from dmlexplainer.scene import Result, dollars, first, rows
from dmlexplainer.studies.spend import FRONT_PAGE_THETA, SEED_SETTING, SpendFits, draw_first_dataset

SETTINGS = {"seed": SEED_SETTING}
PLOTTED_WEEK_COUNT = 350
STEPS_PER_STAGE = 50

_RAMP = np.linspace(0, 1, STEPS_PER_STAGE + 1)
# The fraction of each prediction that is subtracted, shape (path points, 1): revenue's first, then spend's.
REVENUE_FRACTIONS = np.concatenate([_RAMP, np.ones(STEPS_PER_STAGE)])[:, None]
SPEND_FRACTIONS = np.concatenate([np.zeros(STEPS_PER_STAGE), _RAMP])[:, None]


def simulate(seed: int) -> Result:
    """Fit the slope at every point of the path."""
    weeks = draw_first_dataset(seed, theta=FRONT_PAGE_THETA)
    spend_residual, revenue_residual = SpendFits(weeks).ridge_cross_fit_residuals
    spend_prediction = weeks.spend - spend_residual
    revenue_prediction = weeks.revenue - revenue_residual
    slopes = estimate_ols_slope(
        weeks.spend - SPEND_FRACTIONS * spend_prediction,
        weeks.revenue - REVENUE_FRACTIONS * revenue_prediction,
    )

    stage_slopes = slopes.value[::STEPS_PER_STAGE]
    stage_covers = slopes.covers(FRONT_PAGE_THETA)[::STEPS_PER_STAGE]
    _, upper_limits = slopes.interval
    readouts = {
        "truth": dollars(FRONT_PAGE_THETA, "True return on a dollar", 2),
        "raw": dollars(stage_slopes[0], "Slope in the raw data", 2),
        "once": dollars(stage_slopes[1], "Slope less predicted revenue", 2),
        "twice": dollars(stage_slopes[2], "Slope less both predictions", 2),
        "margin": dollars(upper_limits[-1] - stage_slopes[2], "Its 95% margin of error", 2),
    }
    stages = [
        {"stage": stage, "slope": float(slope), "covers": stage_covers[stage], "set": f"removed={stage / 2}"}
        for stage, slope in enumerate(stage_slopes)
    ]
    week_columns = {**vars(weeks), "spend_left": spend_residual, "revenue_left": revenue_residual}
    tables = {
        "weeks": first(week_columns, PLOTTED_WEEK_COUNT),
        "path": {"slope": slopes.value},
        "stages": rows(*stages),
    }
    return Result(tables, readouts, note="500 weeks")
