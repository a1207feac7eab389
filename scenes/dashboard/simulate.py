"""Selection bias: the lift that a dashboard reports, against the lift that the ads caused.

Data: 5,000 customers from `worlds.campaign`, where intent and recency drive both exposure and purchase.
`sharpness` scales their effect on exposure.

Estimator: the unadjusted comparison of purchase rates between exposed and unexposed customers.

Tables:
    customers: Each customer's `intent`, `recency`, `exposed` and `bought`.

Readouts:
    exposed_rate, unexposed_rate, gap: The two purchase rates and their difference.
    reported_lift: Their ratio, less 1.
    truth, true_lift: The population ATT, in percentage points and relative to the rate without ads.
    anyway: The exposed customers' purchase rate, less the ATT.
"""

from dmlexplainer.scene import Result, change, first, percent, points
from dmlexplainer.studies.campaign import (
    SEED_SETTING,
    SHARPNESS_SETTING,
    build_rate_readouts,
    get_first_campaign,
)
from dmlexplainer.worlds import campaign

SETTINGS = {"sharpness": SHARPNESS_SETTING, "seed": SEED_SETTING}
PLOTTED_CUSTOMER_COUNT = 700


def simulate(sharpness: float, seed: int) -> Result:
    """Compare one campaign's raw purchase rates with the population's true effect."""
    data, _ = get_first_campaign(seed, sharpness=sharpness)
    truth = campaign.truth(sharpness)
    rates = build_rate_readouts(data)
    exposed_rate, unexposed_rate = rates["exposed_rate"], rates["unexposed_rate"]
    true_att = points(100 * truth.att, "True effect on the exposed, in the population")
    counterfactual_rate = percent(exposed_rate - truth.att, "The exposed who would have bought anyway", 1)
    readouts = {
        **rates,
        "reported_lift": change(exposed_rate / unexposed_rate - 1, "Lift on the dashboard"),
        "truth": true_att,
        "anyway": counterfactual_rate.as_rest_of(exposed_rate, true_att),
        "true_lift": change(truth.lift, "True lift, in the population"),
    }
    columns = {"intent": data.intent, "recency": data.recency, "exposed": data.exposed, "bought": data.bought}
    tables = {"customers": first(columns, PLOTTED_CUSTOMER_COUNT)}
    return Result(tables, readouts, note=f"5,000 customers ({PLOTTED_CUSTOMER_COUNT} drawn)")
