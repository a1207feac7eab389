"""Six estimates of the ATT from one campaign, and the relative lift to report.

Data: 5,000 customers from `worlds.campaign`, where intent and recency drive both exposure and purchase.

Estimators: the raw difference, propensity-score matching, the doubly robust (AIPW) ATT with linear and with
spline models, inverse probability weighting, and bias-corrected matching.

Tables:
    intervals: Each method's ATT and 95% interval, in percentage points.
    lifts: The lift, ATT / E[Y(0) | D = 1], from the raw difference and from the spline AIPW.

Readouts:
    M, M_se: The estimate and standard error of each of `METHODS`. `dr` also has `dr_low` and `dr_high`.
    truth, true_lift, exposed: The population ATT and lift, and the number of exposed customers.
    reported_lift, lift, lift_low, lift_high: The dashboard's lift, and the AIPW lift with its interval.
"""

from dmlexplainer.estimators.doubly_robust import lift
from dmlexplainer.scene import Result, change, count, points
from dmlexplainer.studies.campaign import (
    FLEXIBLE_DR,
    SEED_SETTING,
    Method,
    build_se_readouts,
    get_first_campaign,
    to_percentage_points,
)
from dmlexplainer.studies.summary import intervals, with_interval
from dmlexplainer.worlds import campaign

SETTINGS = {"seed": SEED_SETTING}
METHODS = {
    "dashboard": Method("Dashboard", "raw"),
    "matching": Method("Linear matching", "matching", "linear"),
    "linear_dr": Method("Linear DR", "dr", "linear", "linear"),
    "ipw": Method("Flexible IPW", "ipw", "flexible"),
    "corrected": Method("Bias-corrected matching", "matching", "flexible", "flexible"),
    "dr": FLEXIBLE_DR,
}


def simulate(seed: int) -> Result:
    """Apply every method to one campaign."""
    data, models = get_first_campaign(seed)
    truth = campaign.truth()
    estimates = {name: models.estimate(method) for name, method in METHODS.items()}
    estimates_in_points = {name: to_percentage_points(estimate) for name, estimate in estimates.items()}
    dashboard_lift = lift(data.bought, data.exposed, estimates["dashboard"])
    dr_lift = lift(data.bought, data.exposed, estimates["dr"])

    readouts = {
        "truth": points(100 * truth.att, "True effect"),
        **{name: points(estimates_in_points[name].value, method.label) for name, method in METHODS.items()},
        **build_se_readouts(estimates_in_points, METHODS),
        **with_interval("dr", estimates_in_points["dr"], "Flexible DR", points),
        "exposed": count(data.exposed.sum(), "Exposed customers"),
        "true_lift": change(truth.lift, "True lift"),
        "reported_lift": change(dashboard_lift.value, "Dashboard’s lift"),
        **with_interval("lift", dr_lift, "Your lift", change),
    }
    estimates_by_label = {method.label: estimates_in_points[name] for name, method in METHODS.items()}
    tables = {
        "intervals": intervals(estimates_by_label, 100 * truth.att, points),
        "lifts": intervals({"Dashboard": dashboard_lift, "Flexible DR": dr_lift}, truth.lift, change),
    }
    return Result(tables, readouts, note="5,000 customers")
