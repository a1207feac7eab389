"""The Monte Carlo runner: repeats a trial on many simulated datasets, in short batches.

A study is a trial repeated `runs` times. Run r always gets the r-th child of the seed, so its result does
not depend on the batch size, on the order of the runs, or on which browser worker computes it.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from time import perf_counter
from typing import Any, Concatenate, ParamSpec

import numpy as np

from dmlexplainer.arrays import Array, Generator

P = ParamSpec("P")
Draws = dict[str, Array]
"""The results of a trial: for each name, an array with one row per run."""

BATCH_SECONDS = 0.05
"""The target duration of a batch. The worker can be cancelled, and the page updated, only between batches."""
_MIN_MEASURABLE_SECONDS = 1e-4
_SHARING_BATCH_INDEX = 2
"""The batch after which the time per run is known well enough to decide whether to share a study."""
_MIN_SHARED_SECONDS = 0.3
"""A study is offered to the second worker only if its remaining runs would take longer than this."""


def stream(seed: int, run: int = 0) -> Generator:
    """Create the generator of one run: the `run`-th child of `seed`. Scenes plot the dataset of run 0."""
    return Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=(run,))))


def each(
    trial: Callable[Concatenate[Generator, P], Mapping[str, Any]],
) -> Callable[Concatenate[Sequence[Generator], P], Draws]:
    """Decorate a trial that takes one generator, so that it takes a sequence and stacks the results."""

    @wraps(trial)
    def run_batch(rngs: Sequence[Generator], /, *args: P.args, **kwargs: P.kwargs) -> Draws:
        results = [trial(rng, *args, **kwargs) for rng in rngs]
        return {name: np.array([result[name] for result in results]) for name in results[0]}

    return run_batch


@dataclass(frozen=True)
class StudyPlan:
    """Everything that determines a run's result, apart from its index. It is hashable, as a cache key."""

    trial: Callable[..., Mapping[str, Array]]
    seed: int
    args: tuple[Any, ...]
    kwargs: tuple[tuple[str, Any], ...]

    def run_batches(
        self, get_pending_runs: Callable[[], Array]
    ) -> Iterator[tuple[Array, Mapping[str, Array], float]]:
        """Compute one run, and then batches of about `BATCH_SECONDS`, until no run is pending.

        Args:
            get_pending_runs: Returns the indices of the runs still to do, in order. It is called before
                each batch, since another worker may have completed some.

        Yields:
            A batch's run indices, its draws, and the estimated seconds per run.
        """
        batch_size, seconds_per_run = 1, math.inf
        while len(run_indices := get_pending_runs()[:batch_size]):
            start_time = perf_counter()
            rngs = [stream(self.seed, run) for run in run_indices.tolist()]
            draws = self.trial(rngs, *self.args, **dict(self.kwargs))
            elapsed_seconds = max(perf_counter() - start_time, _MIN_MEASURABLE_SECONDS)
            # Keep the minimum, since a batch that had to share the CPU predicts little about the next.
            seconds_per_run = min(seconds_per_run, elapsed_seconds / len(run_indices))
            yield run_indices, draws, seconds_per_run
            batch_size = max(1, int(BATCH_SECONDS / seconds_per_run))


@dataclass
class CompletedRuns:
    """The completed runs of one plan. `run_indices` is sorted, and each array in `draws` is in its order."""

    run_indices: Array = field(default_factory=lambda: np.empty(0, dtype=int))
    draws: Draws = field(default_factory=dict)

    def add(self, run_indices: Array, draws: Mapping[str, Array]) -> None:
        """Merge a batch, whose runs may be in any order. Runs that are already present are ignored."""
        all_indices = np.concatenate([self.run_indices, run_indices])
        self.run_indices, order = np.unique(all_indices, return_index=True)
        for name, new_values in draws.items():
            old_values = self.draws.get(name, new_values[:0])
            self.draws[name] = np.concatenate([old_values, new_values])[order]

    def find_missing(self, run_count: int) -> Array:
        """Return the indices below `run_count` of the runs that are not complete."""
        return np.flatnonzero(np.bincount(self.run_indices, minlength=run_count)[:run_count] == 0)

    def get_draws(self, run_count: int) -> Draws:
        """Return the draws of the completed runs whose index is below `run_count`."""
        end = self.run_indices.searchsorted(run_count)
        return {name: values[:end] for name, values in self.draws.items()}


@lru_cache(maxsize=16)
def get_completed_runs(plan: StudyPlan) -> CompletedRuns:
    """Return the mutable store of `plan`. Caching it means that an unrelated setting triggers no rerun."""
    return CompletedRuns()


shareable_studies: deque[tuple[float, StudyPlan, Array]] = deque(maxlen=4)
"""A queue of long studies for the second worker: the remaining seconds, the plan and the missing runs."""
expected_finish_time: deque[float] = deque([0.0], maxlen=1)
"""One mutable element: the `perf_counter` time at which the study that last ran a batch should finish."""


def study(
    trial: Callable[Concatenate[Sequence[Generator], P], Mapping[str, Array]],
    seed: int,
    runs: int,
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> Iterator[Draws]:
    """Repeat a trial, and yield all the draws so far after each batch.

    Args:
        trial: Called as `trial(generators, *args, **kwargs)`. It returns arrays with one row per generator,
            and no row may depend on another generator.
        seed: The parent of the runs' seeds.
        runs: The number of runs.
        *args: Hashable arguments for `trial`.
        **kwargs: Hashable keyword arguments for `trial`.
    """
    plan = StudyPlan(trial, seed, args, tuple(sorted(kwargs.items())))
    completed = get_completed_runs(plan)
    yielded_count = runs - len(completed.find_missing(runs)) if 0 in completed.run_indices else 0
    if yielded_count:
        yield completed.get_draws(runs)
    batches = plan.run_batches(lambda: completed.find_missing(runs))
    for batch_index, (run_indices, draws, seconds_per_run) in enumerate(batches):
        completed.add(run_indices, draws)
        missing_runs = completed.find_missing(runs)
        remaining_seconds = seconds_per_run * len(missing_runs)
        if batch_index == _SHARING_BATCH_INDEX and remaining_seconds > _MIN_SHARED_SECONDS:
            shareable_studies.append((remaining_seconds, plan, missing_runs))
        expected_finish_time.append(perf_counter() + remaining_seconds)
        yielded_count = runs - len(missing_runs)
        yield completed.get_draws(runs)
    if yielded_count < runs:  # the second worker completed the rest
        yield completed.get_draws(runs)


def together(*studies: Iterator[Draws]) -> Iterator[list[Draws]]:
    """Interleave studies, and yield the latest draws of each after every batch.

    Each study first runs one batch. After that, the one that has used the least time runs next.
    """
    latest_draws = [next(batches) for batches in studies]
    yield latest_draws
    seconds_used = dict.fromkeys(range(len(studies)), 0.0)
    while seconds_used:
        index = min(seconds_used, key=seconds_used.__getitem__)
        start_time = perf_counter()
        if draws := next(studies[index], None):
            latest_draws[index] = draws
            seconds_used[index] += perf_counter() - start_time
            yield latest_draws
        else:
            del seconds_used[index]
