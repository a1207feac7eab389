"""Fixed effects remove an unobserved confounder that all regions share in a given week.

Data: a panel of 40 regions by 104 weeks from `worlds.regions`. A regional level and a common weekly demand
drive both spend and sales. The noise in each is AR(1), with autocorrelation `memory`.

Estimators: OLS after partialling out nothing (`pooled`), region effects and a trend (`trend`), a yearly
harmonic as well (`season`), or two-way fixed effects (`within`). `clustered` is `within` with cluster-robust
standard errors by region.

Tables:
    cells: One row per region and week of the first dataset, with the spend residual under each model.
    weeks: The centred true `demand`, and the centred weekly mean of the spend that each model predicts.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    within_se, clustered_se: The mean standard error, without and with clustering.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from dmlexplainer.arrays import Generator
from dmlexplainer.estimators.partially_linear import residual_slope, subtract_mean
from dmlexplainer.inference.variance import compute_cluster_robust_se
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.scene import Draws, Number, Result, first, number, runs, seed, stream, study
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds.regions import REGION_COUNT, THETA, WEEK_COUNT, draw_spend_panel

SETTINGS = {
    "memory": Number("A week’s memory of the last", 0.7, 0, 0.95, 0.05),
    "runs": runs(100),
    "seed": seed(82),
}
METHOD_LABELS = {
    "pooled": "Nothing subtracted",
    "trend": "Region and trend",
    "season": "And the season",
    "within": "Region and each week",
    "clustered": "Clustered by region",
}
REGION_IDS, WEEK_IDS = np.divmod(np.arange(REGION_COUNT * WEEK_COUNT), WEEK_COUNT)
WEEKS_PER_YEAR = 52
PLOTTED_REGION_COUNT = 6


@cache
def build_models() -> dict[str, FixedEffects]:
    """Build the models, which predict a row from its region and week alone.

    They are not cross-fitted, because each effect is a mean over at least 40 rows.
    """
    no_covariates = np.empty((0, len(WEEK_IDS)))
    trend = WEEK_IDS[None]
    phase = 2 * np.pi * WEEK_IDS / WEEKS_PER_YEAR
    harmonics = np.array([np.sin(phase), np.cos(phase)])
    return {
        "pooled": FixedEffects(no_covariates),
        "trend": FixedEffects(trend, [REGION_IDS]),
        "season": FixedEffects(np.vstack([trend, harmonics]), [REGION_IDS]),
        "within": FixedEffects(no_covariates, [REGION_IDS, WEEK_IDS]),
    }


def run_trial(rngs: Sequence[Generator], memory: float) -> Draws:
    """Apply every estimator to one simulated panel per generator."""
    panels = draw_spend_panel(rngs, memory)
    spend = panels.spend.reshape(len(rngs), -1)
    sales = panels.sales.reshape(len(rngs), -1)
    estimates = {
        name: residual_slope(model.compute_residuals(spend), model.compute_residuals(sales))
        for name, model in build_models().items()
    }
    within = estimates["within"]
    assert within.influence is not None
    cluster_robust_errors = [
        compute_cluster_robust_se(influence, REGION_IDS).se for influence in within.influence
    ]
    draws = {name: pair(estimate) for name, estimate in estimates.items()}
    return draws | {"clustered": np.array([within.value, cluster_robust_errors]).T}


def simulate(memory: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first panel's residuals, with the Monte Carlo summary so far."""
    panel = draw_spend_panel([stream(seed)], memory)
    spend = panel.spend.ravel()
    cell_columns = {"region": REGION_IDS, "week": WEEK_IDS}
    week_columns = {"week": np.arange(WEEK_COUNT), "demand": subtract_mean(panel.demand[0])}
    for name, model in build_models().items():
        spend_residual = model.compute_residuals(spend)
        prediction = (spend - spend_residual).reshape(REGION_COUNT, WEEK_COUNT)
        cell_columns[name] = spend_residual.round(1)
        week_columns[name] = subtract_mean(prediction.mean(axis=0))
    tables = {"cells": first(cell_columns, PLOTTED_REGION_COUNT * WEEK_COUNT), "weeks": week_columns}

    for draws in study(run_trial, seed, runs, memory):
        readouts = {
            f"{name}_se": number(draws[name][:, 1].mean(), f"{METHOD_LABELS[name]}: standard error", 3)
            for name in ("within", "clustered")
        }
        yield Result(tables, readouts) | summarise(draws, THETA, METHOD_LABELS)
