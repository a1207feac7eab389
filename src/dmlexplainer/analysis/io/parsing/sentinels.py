"""Detection of undeclared sentinel values for missing, such as −99 or 9999-12-31."""

import re

import numpy as np

from dmlexplainer.arrays import Array

MAX_SENTINELS_PER_END = 4
"""Surveys use a short run of codes, such as 96 to 99, for different reasons for a missing answer."""
MIN_ORDINARY_VALUES = 2
"""Unique values that must remain beside the sentinels, to give a spacing to compare with."""
MIN_SENTINEL_ROWS = 3
"""A value in this many rows is not a lone outlier, so a smaller gap is enough to mark it as a sentinel."""
MIN_GAP_TO_RANGE_RATIO, MIN_GAP_MARGIN = 3, 2
"""A lone sentinel is further from the rest than this multiple of their range, plus the margin: 9 beside 0
and 1 is one, but 6 is not."""
MIN_GAP_TO_STEP_RATIO = 4
"""A repeated sentinel is at least this many local steps from the rest: 9 beside a scale of 1 to 5."""
LOCAL_STEP_COUNT = 5
"""The local step is the largest of this many nearest ones, so that one small step does not set it."""
LARGE_NEGATIVE_SENTINEL = -99
"""A code at or below this is a sentinel in any column that has no other negative value."""
MIN_POSITIVE_SCALE_START = 2
"""A repeated negative code is a sentinel if the other values start here or higher. -1, 0, 1 is a scale."""

_SENTINEL_PATTERN = re.compile(r"-?(9+|9+[678]|8{2,}|7{2,})|-[1678]|(-9{2,}|9{3,})\.9+")
_SENTINEL_DAYS = (-25_567, -25_569, -719_162, 0, 2_932_896, 47_481, 376_199)
"""1900-01-01, 1899-12-30, 0001-01-01, 1970-01-01, and the last days of 9999, 2099 and 2999."""


def detect_sentinel_rows(values: Array, is_date: bool = False) -> Array:
    """Return a mask of the rows that hold a conventional code, such as −99, isolated at an end of the range.

    If `is_date`, the values are days since 1970. Only the rows of one code are returned.
    """
    unique_values, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    max_run_length = min(MAX_SENTINELS_PER_END, len(unique_values) - MIN_ORDINARY_VALUES)
    for sorted_values, sorted_counts in ((unique_values, counts), (unique_values[::-1], counts[::-1])):
        for run_length in range(1, max_run_length + 1):
            candidate = sorted_values[run_length - 1]
            if not _is_conventional_sentinel(candidate, is_date):
                break
            if _is_isolated(candidate, sorted_counts[:run_length].sum(), sorted_values[run_length:], is_date):
                return np.asarray(values == candidate)
    return np.zeros(len(values), bool)


def _is_conventional_sentinel(value: float, is_date: bool) -> bool:
    if is_date:
        return np.floor(value) in _SENTINEL_DAYS
    return bool(_SENTINEL_PATTERN.fullmatch(f"{value:.15g}"))


def _is_isolated(candidate: float, row_count: int, other_values: Array, is_date: bool) -> bool:
    """Return whether `candidate` is far from `other_values`, which are unique and sorted nearest first."""
    if not is_date and candidate > 0 and (np.floor(other_values) % 10 == 9).all():
        return False  # prices that all end in 9
    gap, steps = abs(other_values[0] - candidate), np.abs(np.diff(other_values))
    # The last step is excluded, so that another sentinel at the far end cannot widen the range.
    value_range = steps.sum() - (steps[-1] if len(steps) > 1 else 0)
    is_repeated = row_count >= MIN_SENTINEL_ROWS
    return bool(
        gap > MIN_GAP_TO_RANGE_RATIO * value_range + MIN_GAP_MARGIN
        or (candidate <= LARGE_NEGATIVE_SENTINEL and other_values.min() >= 0)
        or (is_repeated and candidate < 0 and other_values.min() >= MIN_POSITIVE_SCALE_START)
        or (is_repeated and gap >= MIN_GAP_TO_STEP_RATIO * steps[:LOCAL_STEP_COUNT].max())
    )
