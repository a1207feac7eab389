"""Summarises estimates against the true value, as the tables and readouts of dot plots and interval plots."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.scene import Draws, Readout, Result, Table, number, percent, rows

Format = Callable[[Any, str], Readout]
"""A function such as `number` or `points`, which makes a readout from a value and a label."""

_NORMAL_IQR = 1.349
"""The interquartile range of a standard normal."""
_NORMAL_PEAK_DENSITY = 0.4
"""The density of a standard normal at its mode, rounded."""


def pair(estimate: Estimate, scale: float = 1) -> Array:
    """Convert `estimate` to a trial's output: (value, se) on the last axis, both multiplied by `scale`."""
    return np.array([scale * estimate.value, scale * estimate.se]).T


def summarise(
    draws: Draws,
    truth: float,
    labels: Mapping[str, str],
    unit: str = "datasets",
    written: Format = number,
    targets: Mapping[str, float] | None = None,
    medians: Collection[str] = (),
) -> Result:
    """Summarise each method's sampling distribution.

    Args:
        draws: Each method's (estimate, se) by run, shape (runs, 2). A method without a standard error has
            NaN there. It gets no coverage, and its dots are coloured as if the se were its spread.
        truth: The true value.
        labels: The methods to include, in order, with their labels.
        unit: What the runs simulate, in the plural.
        written: The format of readouts on the scale of the estimates.
        targets: The true values of the methods whose estimand is not `truth`.
        medians: The methods whose distribution has no mean or variance, and is summarised by quartiles.

    Returns:
        The tables "methods" and "estimates", which `dot_plot` draws, and the readouts `truth`, `runs` and,
        for each method M, `M_mean`, `M_sd` and `M_coverage`. A method in `medians` has `M_median` and
        `M_spread`, the sd of a normal distribution with the same interquartile range, in place of the
        mean and the sd.
    """
    readouts = {"truth": written(truth, "True effect")}
    method_rows, covers_by_method = [], []
    for row, (name, label) in enumerate(labels.items()):
        values, standard_errors = draws[name].T
        median, robust_sd = _compute_median_and_robust_sd(values)
        spread = robust_sd if name in medians or len(values) == 1 else values.std(ddof=1)
        if name in medians:
            centre = readouts[f"{name}_median"] = written(median, f"{label}: median")
            readouts[f"{name}_spread"] = written(spread, f"{label}: spread")
            centre_text = f"median {centre}"
        else:
            centre = readouts[f"{name}_mean"] = written(values.mean(), f"{label}: mean")
            readouts[f"{name}_sd"] = written(spread, f"{label}: standard deviation")
            centre_text = f"mean {centre}"

        target = (targets or {}).get(name, truth)
        if np.isnan(standard_errors).all():
            covers = Estimate(values, spread).covers(target)
            coverage_text = "no interval"
        else:
            covers = Estimate(values, standard_errors).covers(target)
            coverage = readouts[f"{name}_coverage"] = percent(covers.mean(), f"{label}: coverage")
            coverage_text = f"covers {coverage}"
        covers_by_method.append(covers)

        method_rows.append(
            {
                "row": row,
                "label": label,
                "text": f"{centre_text} · {coverage_text}",
                "mean": float(centre),
                "peak": _NORMAL_PEAK_DENSITY / robust_sd if robust_sd else 1.0,  # it determines the dot size
                "low": centre - 2 * spread,
                "high": centre + 2 * spread,
            }
        )
    run_count = min(len(draws[name]) for name in labels)
    readouts["runs"] = number(run_count, f"Simulated {unit}", 0)
    tables = {
        "methods": rows(*method_rows),
        "estimates": _build_estimates_table({name: draws[name] for name in labels}, covers_by_method),
    }
    return Result(tables, readouts, note=f"{run_count:,} {unit}")


def intervals(
    estimates: Mapping[str, Estimate], truth: float | list[float], written: Format = number
) -> Table:
    """Build the table that `interval_plot` draws.

    Args:
        estimates: One estimate per row, by label. One whose se is NaN is drawn without an interval.
        truth: The true value, or one per row.
        written: The format of the estimates.
    """
    values, standard_errors = np.array(
        [(estimate.value, estimate.se) for estimate in estimates.values()], dtype=float
    ).T
    stacked = Estimate(values, np.nan_to_num(standard_errors))
    low, high = stacked.interval
    return {
        "row": np.arange(len(values)),
        "label": list(estimates),
        "estimate": values,
        "low": low,
        "high": high,
        "bare": np.isnan(standard_errors),
        "covers": stacked.covers(np.asarray(truth)),
        "text": [written(value, "").text for value in values],
    }


def with_interval(name: str, estimate: Estimate, label: str, written: Format = number) -> dict[str, Readout]:
    """Build the readouts `NAME`, `NAME_low` and `NAME_high`: the estimate and its 95% interval."""
    low, high = estimate.interval
    return {
        name: written(estimate.value, label),
        f"{name}_low": written(low, f"{label}: 95% interval, from"),
        f"{name}_high": written(high, f"{label}: 95% interval, to"),
    }


def _build_estimates_table(draws: Draws, covers_by_method: list[Array]) -> Table:
    """Build a table with one row per method and run. Methods may differ in their number of runs."""
    run_counts = [len(method_draws) for method_draws in draws.values()]
    values, standard_errors = np.concatenate(list(draws.values())).T
    return {
        "method": np.repeat(list(draws), run_counts),
        "row": np.arange(len(draws)).repeat(run_counts),
        "run": np.concatenate([np.arange(run_count) for run_count in run_counts]),
        "estimate": values,
        "se": np.nan_to_num(standard_errors),
        "covers": np.concatenate(covers_by_method),
    }


def _compute_median_and_robust_sd(values: Array) -> tuple[float, float]:
    """Compute the median, and the sd of a normal distribution with the same interquartile range."""
    sorted_values, n = np.sort(values), len(values)
    median = float(sorted_values[(n - 1) // 2] + sorted_values[n // 2]) / 2
    interquartile_range = float(sorted_values[3 * n // 4] - sorted_values[n // 4])
    return median, interquartile_range / _NORMAL_IQR
