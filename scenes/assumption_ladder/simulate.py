"""Partial identification of the effect on the treated (ATT) under four increasingly strong assumptions.

Data: 5,000 customers from `worlds.campaign`, where intent and recency drive both exposure and purchase.

Estimator: Manski's worst-case bounds; then with monotone treatment response; then with monotone treatment
selection as well (Manski and Pepper, 2000); then the doubly robust ATT, under unconfoundedness.

Tables:
    rungs: One row per assumption: its bounds (`low`, `high`) and the previous row's (`was_low`, `was_high`).

Readouts, in percentage points:
    truth: The population ATT.
    lowest, highest: The worst-case bounds.
    ceiling: The upper bound under the third assumption.
    estimate, estimate_low, estimate_high: The doubly robust ATT and its 95% interval.
"""

from dmlexplainer.inference.bounds import compute_manski_bounds
from dmlexplainer.scene import Result, number, points, rows
from dmlexplainer.studies.campaign import FLEXIBLE_DR, SEED_SETTING, get_first_campaign, to_percentage_points
from dmlexplainer.studies.summary import with_interval
from dmlexplainer.worlds import campaign

SETTINGS = {"seed": SEED_SETTING}


def simulate(seed: int) -> Result:
    """Compute the bounds on the ATT under each assumption."""
    data, models = get_first_campaign(seed)
    estimate = models.estimate(FLEXIBLE_DR)
    exposed_rate = data.bought[data.exposed].mean()
    bounds = [(100 * low, 100 * high) for low, high in compute_manski_bounds(exposed_rate, estimate.value)]

    records = []
    for row, (low, high) in enumerate(bounds):
        previous_low, previous_high = bounds[max(row - 1, 0)]
        records.append(
            {"row": row, "low": low, "high": high, "was_low": previous_low, "was_high": previous_high}
        )

    worst_case_low, worst_case_high = bounds[0]
    _, monotone_selection_high = bounds[2]
    readouts = {
        "truth": points(100 * campaign.truth().att, "True effect"),
        "lowest": number(worst_case_low, "Lowest effect with no assumption (pp)", 1),
        "highest": number(worst_case_high, "Highest effect with no assumption (pp)", 1),
        "ceiling": number(monotone_selection_high, "Highest effect on the third rung (pp)", 1),
        **with_interval("estimate", to_percentage_points(estimate), "Estimate if nothing is hidden", points),
    }
    return Result({"rungs": rows(*records)}, readouts, note="5,000 customers")
