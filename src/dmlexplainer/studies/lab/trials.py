"""The lab's Monte Carlo trials: of the generated estimator or a user's, against linear regression."""

from collections.abc import Iterator
from time import perf_counter
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.errors import UserCodeError
from dmlexplainer.estimators.crossfit import in_sample
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.partially_linear import residual_slope, subtract_mean
from dmlexplainer.learners import Linear, Ridge
from dmlexplainer.scene import Draws, each, stream
from dmlexplainer.studies.lab.switches import EstimatorSwitches
from dmlexplainer.studies.lab.user_program import UserProgram, World
from dmlexplainer.studies.spend import MAX_PLOTTED_WEEKS
from dmlexplainer.studies.summary import pair

_PROGRESS_INTERVAL_SECONDS = 0.2
_COLLINEARITY_PENALTY = 1e-6
"""A ridge penalty that is negligible, but keeps the fit defined if columns of X are collinear."""
_SD_EPSILON = 1e-12
"""Prevents division by zero for a constant column."""


def estimate_linear_regression(y: Array, d: Array, X: Array) -> Estimate:
    """Estimate the coefficient of d in a linear regression of y on d and X, by partialling out X."""
    standardized_X = subtract_mean(X.T).T / (X.std(axis=0) + _SD_EPSILON)
    targets = np.array([d, y])
    residuals = targets - in_sample(Ridge(Linear(_COLLINEARITY_PENALTY)), standardized_X, targets)
    return residual_slope(*residuals)


@each
def run_switches_trial(rng: Generator, world: World, n: int, switches: EstimatorSwitches) -> Draws:
    """Draw `n` rows from `world`, and return (estimate, se) for "regression" and for "switches"."""
    y, d, X, _ = world(rng, n)
    return {
        "regression": pair(estimate_linear_regression(y, d, X)),
        "switches": np.array(switches.functions["estimate"](y, d, X)),
    }


def run_user_program(code: str, world: World, n: int, runs: int, seed: int) -> Iterator[dict[str, Any]]:
    """Apply a user's estimator to simulated datasets, and periodically yield the results so far.

    Args:
        code: Source that defines `estimate(y, d, X)`, and optionally `world(rng, n)`.
        world: The data-generating process to use if `code` defines none.
        n: The number of rows in a dataset.
        runs: The number of datasets.
        seed: The parent of the runs' seeds.

    Yields:
        The same dict, updated. It holds only lists of numbers, since nothing else may leave the sandboxed
        worker. "yours" has each run's [estimate, se], and "truth" its true effect. If `code` defines the
        world, no other worker can draw from it, so "regression" has the baseline's [estimate, se], and
        "first" has y, d and the first column of X from run 0.

    Raises:
        UserCodeError: `code` raises an exception, or returns invalid values.
    """
    program = UserProgram(code, seed)
    results: dict[str, Any] = {"yours": [], "truth": [], "regression": []}
    last_yield_time = 0.0
    for run in range(runs):
        rng = stream(seed, run)
        global_seed = int(rng.spawn(1)[0].integers(2**32))
        try:
            with program.guard_execution(global_seed):
                y, d, X, truth = program.draw_dataset(rng, n) if program.has_world else world(rng, n)
                results["yours"].append(pair(program.estimate_effect(y, d, X)).tolist())
        except UserCodeError as error:
            if run == 0:
                raise
            raise UserCodeError(f"In dataset {run + 1}: {error}", error.line) from None
        results["truth"].append(truth)
        if program.has_world:
            results["regression"].append(pair(estimate_linear_regression(y, d, X)).tolist())
            if "first" not in results:
                results["first"] = np.array([y, d, X[:, 0]])[:, :MAX_PLOTTED_WEEKS].tolist()
        if run == runs - 1 or perf_counter() - last_yield_time > _PROGRESS_INTERVAL_SECONDS:
            yield results
            last_yield_time = perf_counter()
