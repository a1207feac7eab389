"""Assertions that compare Monte Carlo results with reference values. See docs/worlds.md."""

import numpy as np

TOLERANCE_STANDARD_ERRORS = 4
SD_RELATIVE_TOLERANCE = 0.2
MIN_COVERAGE_TOLERANCE = 0.02
"""Applies near a coverage of 0 or 1, where the binomial standard error vanishes."""


def compute_mean_tolerance(sd, run_count):
    """Return four standard errors of the mean of `run_count` draws with standard deviation `sd`."""
    return TOLERANCE_STANDARD_ERRORS * sd / np.sqrt(run_count)


def assert_mean(draws, mean, sd):
    """Assert that the mean of `draws` is within four standard errors of `mean`, given their true `sd`."""
    observed, tolerance = np.mean(draws), compute_mean_tolerance(sd, len(draws))
    assert abs(observed - mean) <= tolerance, f"mean is {observed}, expected {mean} ± {tolerance}"


def assert_sd(draws, sd):
    """Assert that the sample standard deviation of `draws` is within 20% of `sd`."""
    observed, tolerance = np.std(draws, ddof=1), SD_RELATIVE_TOLERANCE * sd
    assert abs(observed - sd) <= tolerance, f"standard deviation is {observed}, expected {sd} ± {tolerance}"


def assert_coverage(observed, coverage, runs):
    """Assert that the `observed` coverage over `runs` runs is within four standard errors of `coverage`."""
    sampling_tolerance = compute_mean_tolerance(np.sqrt(coverage * (1 - coverage)), runs)
    tolerance = max(MIN_COVERAGE_TOLERANCE, sampling_tolerance)
    assert abs(observed - coverage) <= tolerance, f"coverage is {observed}, expected {coverage} ± {tolerance}"


def assert_summary(readouts, references):
    """Assert that a scene's Monte Carlo summary matches reference values.

    Args:
        readouts: The scene's readout values, by name.
        references: (mean, sd, coverage) for each method. A coverage of None is not checked.
    """
    run_count = readouts["runs"]
    for method, (mean, sd, coverage) in references.items():
        observed_mean, observed_sd = readouts[f"{method}_mean"], readouts[f"{method}_sd"]
        mean_tolerance = compute_mean_tolerance(sd, run_count)
        assert abs(observed_mean - mean) <= mean_tolerance, (
            f"{method}: mean is {observed_mean}, expected {mean} ± {mean_tolerance}"
        )
        assert abs(observed_sd - sd) <= SD_RELATIVE_TOLERANCE * sd, (
            f"{method}: sd is {observed_sd}, expected {sd}"
        )
        if coverage is not None:
            assert_coverage(readouts[f"{method}_coverage"], coverage, run_count)
