"""Propensity-score matching can balance the covariates' means and leave their squares unbalanced.

Data: campaigns from `worlds.campaign`, whose propensity and outcome logits are both U-shaped in recency.

Estimator: the ATT by nearest-neighbour matching, with replacement, on the logit of the propensity score. The
setting `score` selects the propensity model for the first campaign.

Tables:
    pairs: Each exposed customer's covariates and its match's (prefix `its_`). `unlike` marks an extreme
        recency that is matched to a moderate one.
    balance: Absolute standardised mean differences, `before` and `after` matching.
    reuse: In quantile groups of the unexposed, the mean propensity `odds` and number of `uses` as a match.
    methods, estimates: The Monte Carlo summary, for a linear and a spline propensity model.

Readouts, besides the summary's:
    estimate: The first campaign's matching estimate.
    exposed_at_ends, partners_at_ends: The fractions of the exposed, and of their matches, with an extreme
        recency.
    exposed_count, partner_count, busiest: The counts of exposed customers and distinct matches, and the
        largest number of uses.
    C_before, C_after: The standardised differences, for each covariate C.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.doubly_robust import odds
from dmlexplainer.inference.balance import compute_standardized_difference
from dmlexplainer.scene import Choice, Result, Table, count, first, number, percent, points, rows
from dmlexplainer.studies.campaign import (
    MODEL_LABELS,
    SEED_SETTING,
    Method,
    compare_methods,
    create_runs_setting,
    get_first_campaign,
    to_percentage_points,
)
from dmlexplainer.worlds import campaign

SETTINGS = {
    "score": Choice("Propensity model", "linear", MODEL_LABELS),
    "runs": create_runs_setting(200),
    "seed": SEED_SETTING,
}
METHODS = {
    "linear": Method("Linear score", "matching", "linear"),
    "flexible": Method("Flexible score", "matching", "flexible"),
}
PLOTTED_INTENT_LEVELS = np.linspace(-1.8, 2.2, 26)
"""The figure shows the pair whose exposed customer is nearest to each of these."""
EXTREME_RECENCY_THRESHOLD = 1.3
"""A recency is extreme if it is further than this from its mean of 0."""
ODDS_GROUP_COUNT = 25


def build_pair_table(
    data: campaign.Campaign, treated_indices: Array, control_indices: Array, is_extreme: Array
) -> Table:
    """Build the `pairs` table, with the plotted pairs first. Both index arrays have one entry per pair."""
    distances = abs(data.intent[treated_indices] - PLOTTED_INTENT_LEVELS[:, None])
    plotted_pairs = np.unique(distances.argmin(axis=1))
    other_pairs = np.setdiff1d(np.arange(len(treated_indices)), plotted_pairs)
    pair_order = np.concatenate([plotted_pairs, other_pairs])
    treated, control = treated_indices[pair_order], control_indices[pair_order]
    columns = {
        "recency": data.recency[treated],
        "intent": data.intent[treated],
        "its_recency": data.recency[control],
        "its_intent": data.intent[control],
        "unlike": is_extreme[treated] & ~is_extreme[control],
    }
    return first(columns, len(plotted_pairs))


def compute_balance(data: campaign.Campaign, use_counts: Array) -> Result:
    """Compute the `balance` table and its readouts, weighting each unexposed customer by `use_counts`."""
    d = data.exposed
    covariates = {"intent": data.intent, "recency": data.recency, "recency_squared": data.recency**2}
    records, readouts = [], {}
    for row, (name, x) in enumerate(covariates.items()):
        before = abs(compute_standardized_difference(x, d))
        after = abs(compute_standardized_difference(x, d, d + use_counts))
        label = name.replace("_squared", "²").title()
        records.append({"row": row, "label": label, "before": before, "after": after})
        readouts[f"{name}_before"] = number(before, f"{label}: standardised difference before")
        readouts[f"{name}_after"] = number(after, f"{label}: standardised difference after")
    return Result({"balance": rows(*records)}, readouts)


def build_reuse_table(control_odds: Array, use_counts: Array) -> Table:
    """Build the `reuse` table from each unexposed customer's propensity odds and number of uses."""
    groups = np.array_split(control_odds.argsort(kind="stable"), ODDS_GROUP_COUNT)
    return {
        "odds": [control_odds[group].mean() for group in groups],
        "uses": [use_counts[group].mean() for group in groups],
    }


@lru_cache(maxsize=4)
def analyse_first_campaign(propensity_model: str, seed: int) -> Result:
    """Match the study's first campaign, and compute its tables and readouts."""
    data, models = get_first_campaign(seed)
    matches = models.match_on_propensity(propensity_model)
    d, use_counts = data.exposed, matches.match_counts
    is_extreme = abs(data.recency) > EXTREME_RECENCY_THRESHOLD
    estimate = to_percentage_points(models.estimate(Method("", "matching", propensity_model)))
    readouts = {
        "estimate": points(estimate.value, "Matched estimate"),
        "exposed_at_ends": percent(is_extreme[d].mean(), "Exposed at either end of recency"),
        "partners_at_ends": percent(
            is_extreme[matches.matched_indices].mean(), "Their partners at either end"
        ),
        "exposed_count": count(d.sum(), "Exposed customers"),
        "partner_count": count((use_counts > 0).sum(), "Distinct partners"),
        "busiest": count(use_counts.max(), "Most uses of one partner"),
    }
    pair_table = build_pair_table(data, matches.treated_indices, matches.matched_indices, is_extreme)
    reuse_table = build_reuse_table(odds(models.predict_propensity(propensity_model))[~d], use_counts[~d])
    return (
        Result({"pairs": pair_table}, readouts)
        | compute_balance(data, use_counts)
        | Result({"reuse": reuse_table})
    )


def simulate(score: str, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first campaign's results, with the Monte Carlo summary so far."""
    for summary in compare_methods(METHODS, seed, runs):
        yield analyse_first_campaign(score, seed) | summary
