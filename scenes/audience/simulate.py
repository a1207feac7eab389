"""Three targeting policies, learned on a randomised pilot and evaluated on true purchase probabilities.

Data: 20,000 customers and a pilot of 10,000 from `worlds.audience`. Habit sets a customer's baseline purchase
probability, and responsiveness how much ads raise it.

Estimator: each policy reaches the `size` customers with the highest score. The scores are uniform noise
(`random`), the predicted baseline probability (`likely`), and Kennedy's DR-learner (`uplift`).

Tables:
    customers: The baseline probability (`anyway`), the treatment effect (`gain`), and one boolean column per
        policy that marks the customers reached.
    grades: One row per policy, with its audience's purchase rate with ads (`rate`) and without (`anyway`).

Readouts, for each policy P:
    P_rate, P_anyway: The same two rates.
    P_caused: Incremental sales per 1,000 customers reached.
    P_per_order, P_per_caused: The cost per sale, and per incremental sale.
"""

from functools import lru_cache

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.doubly_robust import pseudo_outcome
from dmlexplainer.learners import Logistic, Ridge, Splines
from dmlexplainer.learners.design import CachedBasis
from dmlexplainer.scene import Number, Readout, Result, count, dollars, first, percent, rows, seed, stream
from dmlexplainer.worlds import audience

SETTINGS = {
    "size": Number("Customers reached, of 20,000", 4000, 500, 20_000, 500),
    "cost": Number("Cost of reaching one", 3.0, 0.5, 10, 0.25, "${}"),
    "seed": seed(139),
}
POLICY_LABELS = {"random": "Random", "likely": "Likely buyers", "uplift": "Learned uplift"}
PLOTTED_CUSTOMER_COUNT = 600
PILOT_PROPENSITY = 0.5


@lru_cache(maxsize=2)
def score_customers(seed: int) -> tuple[audience.Customers, dict[str, Array]]:
    """Draw the customers, and score them under each policy with models trained on the pilot alone."""
    rng = stream(seed)
    customers = audience.draw_customers(rng)
    X, exposed, bought = audience.draw_pilot(rng)

    outcome_learner = Logistic(CachedBasis(Splines(1), X))
    fold_ids = blocks(len(X))
    mu0 = cross_fit(outcome_learner, X, bought, fold_ids, ~exposed)
    mu1 = cross_fit(outcome_learner, X, bought, fold_ids, exposed)
    dr_scores = pseudo_outcome(bought, exposed, PILOT_PROPENSITY, mu0, mu1)
    uplift_model = Ridge(Splines(10, 0.01)).fit(X, dr_scores)
    baseline_model = outcome_learner.fit(X[~exposed], bought[~exposed])

    scores = {
        "random": rng.random(len(customers.X)),
        "likely": baseline_model.predict_proba(customers.X)[:, 1],
        "uplift": uplift_model.predict(customers.X),
    }
    return customers, scores


def simulate(size: int, cost: float, seed: int) -> Result:
    """Select each policy's audience, and compute its sales and costs."""
    customers, scores = score_customers(seed)
    is_reached = {policy: score >= np.partition(score, -size)[-size] for policy, score in scores.items()}
    p0, p1 = customers.without_ads, customers.with_ads

    readouts: dict[str, Readout] = {}
    records = []
    for row, (policy, label) in enumerate(POLICY_LABELS.items()):
        baseline_rate = p0[is_reached[policy]].mean()
        treated_rate = p1[is_reached[policy]].mean()
        effect = treated_rate - baseline_rate
        records.append(
            {"row": row, "name": policy, "label": label, "anyway": baseline_rate, "rate": treated_rate}
        )
        readouts |= {
            f"{policy}_rate": percent(treated_rate, f"{label}: bought"),
            f"{policy}_anyway": percent(baseline_rate, f"{label}: would have bought anyway"),
            f"{policy}_caused": count(1000 * effect, f"{label}: caused sales per 1,000"),
            f"{policy}_per_order": dollars(cost / treated_rate, f"{label}: cost per order", 2),
            f"{policy}_per_caused": dollars(cost / effect, f"{label}: cost per caused sale"),
        }
    tables = {
        "customers": first({"anyway": p0, "gain": p1 - p0, **is_reached}, PLOTTED_CUSTOMER_COUNT),
        "grades": rows(*records),
    }
    return Result(tables, readouts, note=f"20,000 customers ({PLOTTED_CUSTOMER_COUNT} drawn)")
