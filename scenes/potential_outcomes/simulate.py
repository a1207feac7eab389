"""Both potential outcomes of each customer, and the unobserved one imputed from similar customers.

Data: 5,000 customers from `worlds.campaign`, where intent and recency drive both exposure and purchase.

Estimator: the ATT by subclassification on the prognostic score μ̂₀(X) (Hansen, 2008), in five strata with
equal numbers of exposed customers.

Tables:
    customers: One row per disc of about 50 customers; see `build_discs`. `shuffled` and `sorted` are its
        indices in two other layouts, and `borrowed` is its stratum's unexposed purchase rate.
    groups: Each stratum's unexposed purchase `rate`, and its exposed fraction (`shown`).

Readouts:
    exposed_rate, unexposed_rate, raw_gap: The two purchase rates and their difference.
    borrowed_rate: The exposed customers' imputed purchase rate without ads.
    estimate, truth: The estimated and the population ATT.
"""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.doubly_robust import outcome_model
from dmlexplainer.scene import Result, percent, points, rows, stream
from dmlexplainer.studies.campaign import SEED_SETTING, build_rate_readouts, get_first_campaign
from dmlexplainer.worlds import campaign

SETTINGS = {"seed": SEED_SETTING}
STRATUM_COUNT = 5
CUSTOMERS_PER_DISC = 50


def build_discs(data: campaign.Campaign, stratum_ids: Array) -> dict[str, Array]:
    """Aggregate customers into discs, preserving the fractions of exposed, buying and persuadable ones.

    A persuadable customer buys with ads and not without.

    Returns:
        Each disc's stratum (`row`), its index within that stratum and arm (`place`), `exposed`, and its
        potential outcomes `with_ads` and `without_ads`.
    """
    records = []
    # Persuadable discs are too few to round within a stratum, so each arm carries its remainder forward.
    persuadable_remainder = {True: 0.0, False: 0.0}
    for stratum in range(STRATUM_COUNT):
        for is_exposed in (True, False):
            is_member = (stratum_ids == stratum) & (data.exposed == is_exposed)
            disc_count = max(1, round(is_member.sum() / CUSTOMERS_PER_DISC))
            buyer_count = round(disc_count * data.bought[is_member].mean())

            effect = data.with_ads[is_member].mean() - data.without_ads[is_member].mean()
            persuadable_remainder[is_exposed] += disc_count * effect
            max_persuadable = buyer_count if is_exposed else disc_count - buyer_count
            persuadable_count = int(np.clip(round(persuadable_remainder[is_exposed]), 0, max_persuadable))
            persuadable_remainder[is_exposed] -= persuadable_count

            always_buyer_count = buyer_count - persuadable_count if is_exposed else buyer_count
            records += [
                {
                    "row": stratum,
                    "place": index,
                    "exposed": is_exposed,
                    "with_ads": index < always_buyer_count + persuadable_count,
                    "without_ads": index < always_buyer_count,
                }
                for index in range(disc_count)
            ]
    return {name: np.array(column) for name, column in rows(*records).items()}


def rank_within_arm(discs: dict[str, Array]) -> Array:
    """Return each disc's index among the exposed or the unexposed discs, with buyers first."""
    exposed = discs["exposed"]
    bought = np.where(exposed, discs["with_ads"], discs["without_ads"])
    overall_rank = np.lexsort((~bought, ~exposed)).argsort()
    return np.asarray(overall_rank - np.where(exposed, 0, exposed.sum()))


def simulate(seed: int) -> Result:
    """Stratify one campaign, and impute each stratum's outcome without ads from its unexposed customers."""
    data, models = get_first_campaign(seed)
    d, y = data.exposed, data.bought
    prognostic_score = models.predict_mu0("flexible")
    cut_points = np.quantile(prognostic_score[d], np.arange(1, STRATUM_COUNT) / STRATUM_COUNT)
    stratum_ids = cut_points.searchsorted(prognostic_score)
    control_rates = np.array([y[~d & (stratum_ids == stratum)].mean() for stratum in range(STRATUM_COUNT)])
    mu0 = control_rates[stratum_ids]

    rates = build_rate_readouts(data)
    estimate = points(100 * outcome_model(y, d, mu0), "Gap against look-alikes")
    imputed_rate = percent(mu0[d].mean(), "Look-alikes of the exposed bought", 1)
    readouts = {
        "truth": points(100 * campaign.truth().att, "True effect on the exposed"),
        "exposed_rate": rates["exposed_rate"],
        "unexposed_rate": rates["unexposed_rate"],
        "raw_gap": rates["gap"],
        "borrowed_rate": imputed_rate.as_rest_of(rates["exposed_rate"], estimate),
        "estimate": estimate,
    }

    discs = build_discs(data, stratum_ids)
    exposed_fractions = np.bincount(stratum_ids, d) / np.bincount(stratum_ids)
    tables = {
        "customers": {
            **discs,
            "shuffled": stream(seed, 1).permutation(len(discs["row"])),
            "sorted": rank_within_arm(discs),
            "borrowed": control_rates[discs["row"]],
        },
        "groups": {"row": np.arange(STRATUM_COUNT), "rate": control_rates, "shown": exposed_fractions},
    }
    return Result(tables, readouts, note=f"5,000 customers ({CUSTOMERS_PER_DISC} to a disc)")
