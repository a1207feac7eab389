"""Omitted-variable bias in the regression of revenue on spend.

Data: 500 weeks from `worlds.spend`, with spend D = m(X) + v and revenue Y = θD + confounding·g(X) + ε.

Estimator: OLS of Y on D alone. It equals θ, plus the slope of confounding·g(X) on D, plus that of ε on D.

Tables:
    weeks: Each week's `demand`, `spend` and `revenue`.

Readouts:
    slope, slope_low, slope_high, se: The estimate, its 95% interval and its standard error.
    truth, confounding_term, noise: Its three terms, rounded so that they add up as printed.
    mean_spend, mean_revenue: The point through which the fitted line passes.
"""

from dmlexplainer.estimators.partially_linear import estimate_ols_slope
from dmlexplainer.scene import Number, Result, number
from dmlexplainer.studies.spend import SEED_SETTING, THETA_SETTING, draw_first_dataset
from dmlexplainer.studies.summary import with_interval
from dmlexplainer.worlds import spend

SETTINGS = {
    "confounding": Number("Demand’s pull on revenue", 1.0, 0, 2, 0.05, "{}×"),
    "theta": THETA_SETTING,
    "seed": SEED_SETTING,
}


def simulate(confounding: float, theta: float, seed: int) -> Result:
    """Fit the slope, and decompose it into effect, confounding and noise."""
    weeks = draw_first_dataset(seed, theta=theta, confounding=confounding)
    slope = estimate_ols_slope(weeks.spend, weeks.revenue)
    _, g = spend.compute_true_curves(weeks.demand)
    confounding_bias = estimate_ols_slope(weeks.spend, confounding * g).value

    effect_term = number(theta, "True return")
    confounding_term = number(confounding_bias, "Part of the slope that is demand’s")
    noise_term = number(slope.value - theta - confounding_bias, "Part that is noise")
    readouts = {
        "truth": effect_term,
        **with_interval("slope", slope, "Slope of revenue on spend"),
        "se": number(slope.se, "Its standard error", 3),
        "confounding_term": confounding_term,
        "noise": noise_term.as_rest_of(number(slope.value), effect_term, confounding_term),
        "mean_spend": number(weeks.spend.mean(), "Average spend"),
        "mean_revenue": number(weeks.revenue.mean(), "Average revenue"),
    }
    return Result({"weeks": vars(weeks)}, readouts, note="500 weeks")
