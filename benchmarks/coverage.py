"""Monte Carlo coverage of `estimate`'s default 95% interval on each design, as a Markdown table.

Usage: python -m benchmarks.coverage [RUNS] [DESIGN ...]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.designs import DESIGNS
from dmlexplainer import Refusal
from dmlexplainer.analysis.pipeline import estimate_without_diagnostics

DEFAULT_RUN_COUNT = 400
"""Gives a coverage of 95% a standard error of about one percentage point."""
BASE_SEED = 2027
"""Run `i` of every design is seeded with [BASE_SEED, i]."""
Z_CRITICAL_5_PERCENT = 1.96


@dataclass
class SimulationResult:
    """The results of one design. Each array has one entry per simulated dataset.

    Attributes:
        error: The estimate less the truth.
        se: The reported standard error.
        oracle_error: The error of OLS that controls for the true baseline, or NaN if the design has none.
        is_effect_heterogeneous: Whether the design gives an effect per row. The truth is then a sample mean.
    """

    error: np.ndarray
    se: np.ndarray
    oracle_error: np.ndarray
    is_effect_heterogeneous: bool

    @property
    def coverage(self):
        """The fraction of the 95% intervals that contain the truth."""
        return np.mean(abs(self.error) <= Z_CRITICAL_5_PERCENT * self.se)

    @property
    def relative_se(self):
        """The mean standard error as a multiple of the oracle's RMSE, or NaN if there is no oracle."""
        return self.se.mean() / np.sqrt(np.mean(self.oracle_error**2))


def simulate_design(name, runs):
    """Estimate the effect in `runs` seeded datasets from `DESIGNS[name]`, and return a `SimulationResult`."""
    rows = []
    with threadpool_limits(1):
        for run_index in range(runs):
            dataset = DESIGNS[name](np.random.default_rng([BASE_SEED, run_index]))
            estimate = _estimate_effect(dataset)
            rows.append((estimate.value - dataset.truth, estimate.se, dataset.compute_oracle_error()))
    error, se, oracle_error = np.array(rows).T
    return SimulationResult(error, se, oracle_error, is_effect_heterogeneous=np.ndim(dataset.effect) > 0)


def _estimate_effect(dataset):
    """Estimate as a user would: with the design's options, adding its follow-up options after a refusal."""
    arguments = (dataset.columns, "y", "d", dataset.controls)
    try:
        return estimate_without_diagnostics(*arguments, **dataset.options)
    except Refusal:
        return estimate_without_diagnostics(*arguments, **dataset.options | dataset.follow_up_options)


def main(runs=DEFAULT_RUN_COUNT, *design_names):
    design_names = design_names or list(DESIGNS)
    print("| Design | Coverage | Bias | Spread | Mean se |\n|---|---|---|---|---|")
    with ProcessPoolExecutor() as pool:
        results = pool.map(partial(simulate_design, runs=int(runs)), design_names)
        for name, result in zip(design_names, results, strict=True):
            print(
                f"| {name.replace('_', ' ').capitalize()} | {result.coverage:.1%} "
                f"| {result.error.mean():+.3f} | {result.error.std():.3f} | {result.se.mean():.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
