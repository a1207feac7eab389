"""Difference in differences, as the doubly robust ATT with each region's change in sales as the outcome.

Data: 200 regions over 16 weeks from `worlds.regions`, with a launch after week 8. Larger regions are more
likely to launch, and their trend is steeper by `growth` per unit of size, so trends are parallel only
conditional on size.

Estimators: the post-launch difference in means (`after`), difference in differences (`did`), and Sant'Anna
and Zhao's (2020) doubly robust difference in differences, conditional on size (`dr`).

Tables:
    weeks: The first dataset's event study; see `build_event_study`.
    regions: Each region's `size`, `launched` and `change` in mean sales.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    did_placebo, dr_placebo: Estimates for a placebo launch in the pre-period, each with `_low` and `_high`.
    usual_change, per_size: The intercept and slope of change on size, among the untreated regions.
"""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.doubly_robust import att, raw_difference
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.learners import Logistic, Ridge
from dmlexplainer.scene import Draws, Number, Result, Table, each, number, runs, seed, stream, study
from dmlexplainer.studies.summary import pair, summarise, with_interval
from dmlexplainer.worlds.regions import LAUNCH_EFFECT, LAUNCH_WEEK, Rollout, draw_rollout

SETTINGS = {
    "growth": Number("How far size drives growth", 0.15, -0.1, 0.3, 0.01),
    "runs": runs(200),
    "seed": seed(82),
}
METHOD_LABELS = {"after": "After the launch only", "did": "Changes", "dr": "Changes, given size"}


def compute_change(sales: Array, start_week: int) -> Array:
    """Return each region's mean `sales` (weeks, regions) from `start_week` on, less its mean before."""
    return np.asarray(sales[start_week:].mean(axis=0) - sales[:start_week].mean(axis=0))


def estimate_att_given_size(regions: Rollout, outcomes: Array) -> list[Estimate]:
    """Estimate the cross-fitted doubly robust ATT on each row of `outcomes`, shape (outcomes, regions)."""
    X, d = regions.size[:, None], regions.launched
    fold_ids = blocks(len(d))
    propensity = cross_fit(Logistic(), X, d, fold_ids)
    predictions = cross_fit(Ridge(), X, outcomes, fold_ids, ~d)
    return [att(y, d, propensity, mu0) for y, mu0 in zip(outcomes, predictions, strict=True)]


@each
def run_trial(rng: Generator, growth: float) -> Draws:
    """Apply the three estimators to one simulated launch."""
    regions = draw_rollout(rng, growth)
    changes = compute_change(regions.sales, LAUNCH_WEEK)
    (doubly_robust,) = estimate_att_given_size(regions, changes[None])
    return {
        "after": pair(raw_difference(regions.sales[LAUNCH_WEEK:].mean(axis=0), regions.launched)),
        "did": pair(raw_difference(changes, regions.launched)),
        "dr": pair(doubly_robust),
    }


def build_event_study(regions: Rollout, weekly_changes: Array, weekly_effects: list[Estimate]) -> Table:
    """Build the `weeks` table.

    `launched` and `others` are each group's mean sales, and the `_since` columns its mean `weekly_changes`
    from the pre-period. `plain_gap` is their difference, `gap` the doubly robust effect, and `look_alikes`
    the counterfactual change that this effect implies.
    """
    sales, d = regions.sales, regions.launched
    treated_change = weekly_changes[:, d].mean(axis=1)
    untreated_change = weekly_changes[:, ~d].mean(axis=1)
    effects = np.array([effect.value for effect in weekly_effects])
    return {
        "week": 1 + np.arange(len(sales)),
        "launched": sales[:, d].mean(axis=1),
        "others": sales[:, ~d].mean(axis=1),
        "launched_since": treated_change,
        "others_since": untreated_change,
        "gap": effects,
        "look_alikes": treated_change - effects,
        "plain_gap": treated_change - untreated_change,
    }


def analyse_first_dataset(growth: float, seed: int) -> Result:
    """Compute the tables and readouts that describe the study's first dataset."""
    regions = draw_rollout(stream(seed), growth)
    sales, d = regions.sales, regions.launched
    changes = compute_change(sales, LAUNCH_WEEK)
    weekly_changes = sales - sales[:LAUNCH_WEEK].mean(axis=0)
    # The placebo launch is halfway through the pre-period, where the true effect is 0.
    placebo_changes = compute_change(sales[:LAUNCH_WEEK], LAUNCH_WEEK // 2)
    placebo, *weekly_effects = estimate_att_given_size(regions, np.vstack([placebo_changes, weekly_changes]))
    untreated_model = Ridge().fit(regions.size[~d, None], changes[~d])
    change_at_zero, change_at_one = untreated_model.predict(np.array([[0.0], [1.0]]))

    readouts = {
        **with_interval(
            "did_placebo", raw_difference(placebo_changes, d), "Placebo before the launch: changes"
        ),
        **with_interval("dr_placebo", placebo, "Placebo before the launch: changes, given size"),
        "usual_change": number(change_at_zero, "Change in an average region that did not launch"),
        "per_size": number(change_at_one - change_at_zero, "Its rise with size"),
    }
    tables = {
        "weeks": build_event_study(regions, weekly_changes, weekly_effects),
        "regions": {"size": regions.size, "launched": d, "change": changes},
    }
    return Result(tables, readouts)


def simulate(growth: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first dataset's results, with the Monte Carlo summary so far."""
    dataset_result = analyse_first_dataset(growth, seed)
    for draws in study(run_trial, seed, runs, growth):
        yield dataset_result | summarise(draws, LAUNCH_EFFECT, METHOD_LABELS)
