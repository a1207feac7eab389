"""Detection of total and subtotal rows, whose values are the sums of other rows.

A label such as "Total" is only a hint, since it can be a real category, and a total may have no label.
Arrays named `values` have the shape (columns, rows), with NaN where a cell holds no number.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from dmlexplainer.analysis.io.parsing.amounts import parse_amounts
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.text import make_comparison_key, normalize_text
from dmlexplainer.analysis.messages import create_error
from dmlexplainer.arrays import Array

MIN_ROWS_FOR_TOTALS = 4
"""Among fewer rows, one can easily be the sum of the others by chance."""
SUM_RELATIVE_TOLERANCE = 1e-3
"""A total and its parts are often rounded separately for display."""
GRAND_TOTAL_INDICES = (-1, -2, -3, -4, 0)
"""A grand total is the first row, or one of a short footer that may also hold a mean and a count."""
MAX_NESTED_SUBTOTALS = 200
"""Subtotals that a higher-level total can span. This keeps the search linear in the number of rows."""
MIN_DOMINANT_SUBTOTALS = 2
"""Subtotals that must exceed all their parts. One could be a coincidence."""
MAX_SUBTOTALS_PER_DOMINANT = 3
"""At least a third of the subtotals must do so, since repeated values and zeros also pass as sums."""
INITIAL_SEARCH_WINDOW = 64
"""Rows first compared at once when looking for a subtotal: a typical group, in one NumPy call."""
MAX_LABELLED_ROW_RATIO = 3
"""A row labelled as a total is refused if it exceeds every unlabelled row by more than this factor."""

TOTAL_WORD_PATTERN = re.compile(
    r"(?:totals?|totaal|totale|sum|summe|gesamt|ergebnis|average|mean|median|count)\b"
)
_TOTAL_LABEL_PATTERN = re.compile(
    rf"(.*\W|sub|gesamt)?{TOTAL_WORD_PATTERN.pattern}( ?:.*| \(.*\)| (for|of) .*)?"
)


def detect_total_rows(columns: Sequence[RawColumn], total_labels: Mapping[int, str]) -> Array:
    """Return a mask of the rows that are totals, subtotals, or summary statistics beside them.

    Args:
        columns: The columns in which to look for sums.
        total_labels: By line number, the cell of each row that matches `TOTAL_WORD_PATTERN`.

    Raises:
        Refusal: If a remaining row may be a total, but the evidence is incomplete.
    """
    line_numbers = columns[0].line_numbers
    mentions_total = np.isin(line_numbers, list(total_labels))
    labelled_mask = np.isin(
        line_numbers, [line for line, text in total_labels.items() if _is_total_label(text)]
    )
    column_amounts = [parse_amounts(column) for column in columns]
    total_mask = np.zeros(len(line_numbers), bool)

    # A row whose label is in a numeric column has no value there to check.
    for column, amounts in zip(columns, column_amounts, strict=True):
        if column.is_text and (rows := amounts.invalid_mask & labelled_mask).any():
            total_mask[rows] |= column.select_rows(rows).map_texts(_is_total_label)

    # A row that mentions a total must add up in one column. Any other must add up in all of them.
    numeric_values = [
        amounts.values for amounts in column_amounts if amounts.number_mask.sum() > len(line_numbers) / 2
    ]
    all_rows = np.ones(len(line_numbers), bool)
    for column_values in numeric_values:
        for candidate_mask, values in ((mentions_total, [column_values]), (all_rows, numeric_values)):
            remaining = ~total_mask
            total_mask[remaining] = _detect_sum_rows(
                np.array(values)[:, remaining], candidate_mask[remaining], labelled_mask[remaining]
            )

    data_mask = ~total_mask
    for column, amounts in zip(columns, column_amounts, strict=True):
        data_column, data_values = column.select_rows(data_mask), amounts.values[data_mask]
        _check_last_row(data_column, data_values)
        _check_labelled_rows(data_column, data_values, labelled_mask[data_mask], total_labels)
    return total_mask


def _is_total_label(text: str) -> bool:
    """Return True for "North Total" or "Total for North", and False for a name such as "Total Wine"."""
    return bool(_TOTAL_LABEL_PATTERN.fullmatch(make_comparison_key(text)))


def _detect_sum_rows(values: Array, candidate_mask: Array, labelled_mask: Array) -> Array:
    """Return a mask of the candidates that are grand totals, or subtotals below or above their groups."""
    row_count = len(candidate_mask)
    sum_mask = np.zeros(row_count, bool)
    if not candidate_mask.any():
        return sum_mask
    if row_count >= MIN_ROWS_FOR_TOTALS:
        for index in GRAND_TOTAL_INDICES:
            if candidate_mask[index]:
                sum_mask[index] = _is_grand_total(values, index % row_count, labelled_mask)

    remaining_rows = np.flatnonzero(~sum_mask)
    for rows in (remaining_rows, remaining_rows[::-1]):
        if subtotal_indices := _find_subtotals(values[:, rows], candidate_mask[rows]):
            sum_mask[rows[subtotal_indices]] = True
            break

    footer_mask = np.logical_and.accumulate(labelled_mask[::-1])[::-1]
    if (sum_mask & footer_mask).any():  # the counts and means beside a total are dropped with it
        sum_mask |= footer_mask
    return sum_mask


def _is_grand_total(values: Array, row_index: int, labelled_mask: Array) -> bool:
    """Return whether the row is the sum of the unlabelled rows or, if it is labelled, their mean."""
    other_mask = np.arange(len(labelled_mask)) != row_index
    row, parts = values[:, row_index], values[:, other_mask & ~labelled_mask]
    parts_sum, others_sum = np.nansum(parts, axis=1), np.nansum(values[:, other_mask], axis=1)
    parts_mean = parts_sum / (~np.isnan(parts)).sum(axis=1).clip(min=1)
    if labelled_mask[row_index] and _match_sums(row, parts_mean):
        return True
    # One or two levels of unlabelled subtotals make the other rows add up to twice or three times the total.
    is_sum = any(_match_sums(row, sums) for sums in (parts_sum, others_sum / 2, others_sum / 3))
    return is_sum and _is_dominant(row, parts)


def _find_subtotals(values: Array, candidate_mask: Array) -> list[int]:
    """Return the indices of the subtotals that follow their groups.

    The list is empty unless every other row belongs to such a group, which does not happen by chance.
    """
    filled_values = np.nan_to_num(values)
    prefix_sums = np.cumsum(filled_values, axis=1) - filled_values
    subtotal_indices: list[int] = []
    dominant_count = start = 0
    while start < len(candidate_mask):
        if candidate_mask[start] and _is_sum_of_subtotals(values, start, subtotal_indices):
            end = start
        elif (next_sum := _find_next_sum(values, prefix_sums, candidate_mask, start)) is not None:
            end = next_sum
            dominant_count += _is_dominant(values[:, end], values[:, start:end])
        else:
            return []
        subtotal_indices.append(end)
        start = end + 1
    min_dominant_count = max(MIN_DOMINANT_SUBTOTALS, len(subtotal_indices) / MAX_SUBTOTALS_PER_DOMINANT)
    return subtotal_indices if dominant_count >= min_dominant_count else []


def _is_sum_of_subtotals(values: Array, row_index: int, subtotal_indices: list[int]) -> bool:
    """Return whether the row is the sum of the last two or more subtotals."""
    latest_first = subtotal_indices[-MAX_NESTED_SUBTOTALS:][::-1]
    cumulative_sums = np.cumsum(np.nan_to_num(values[:, latest_first]), axis=1)
    return bool(_match_sums(values[:, row_index, None], cumulative_sums)[1:].any())


def _find_next_sum(values: Array, prefix_sums: Array, candidate_mask: Array, start: int) -> int | None:
    """Return the first candidate after `start` that is the sum of the rows from `start` up to it.

    `prefix_sums` are exclusive. The search window doubles, so that finding all subtotals takes linear time.
    """
    window_start, window_size = start + 1, INITIAL_SEARCH_WINDOW
    while window_start < len(candidate_mask):
        window = slice(window_start, window_start + window_size)
        group_sums = prefix_sums[:, window] - prefix_sums[:, start, None]
        match_mask = candidate_mask[window] & _match_sums(values[:, window], group_sums)
        if match_mask.any():
            return window_start + int(match_mask.argmax())
        window_start, window_size = window_start + window_size, 2 * window_size
    return None


def _match_sums(values: Array, sums: Array) -> Array:
    """Return, per row, whether it has a number and equals `sums` in each column where it has one."""
    is_close = np.abs(values - sums) <= SUM_RELATIVE_TOLERANCE * np.abs(sums)
    return np.asarray((is_close | np.isnan(values)).all(axis=0) & is_close.any(axis=0))


def _is_dominant(row: Array, parts: Array) -> bool:
    """Return whether, in some column, the row exceeds all of its `parts` in magnitude, as a real sum does."""
    return bool((np.abs(row) > np.nan_to_num(np.abs(parts)).max(axis=1, initial=0)).any())


def _check_last_row(column: RawColumn, column_values: Array) -> None:
    """Raise a refusal if the last row is the sum of the others in this column, though not in all columns."""
    if len(column_values) < MIN_ROWS_FOR_TOTALS:
        return
    last_value, earlier_values = column_values[-1:], column_values[:-1]
    if _is_dominant(last_value, earlier_values[None]) and _match_sums(last_value, np.nansum(earlier_values)):
        reason = create_error("unlabelled_total", "which is the total of the rows above. Remove that row")
        raise column.create_cell_refusal(np.arange(column.row_count) == column.row_count - 1, reason)


def _check_labelled_rows(
    column: RawColumn, column_values: Array, labelled_mask: Array, total_labels: Mapping[int, str]
) -> None:
    """Raise a refusal if a row is labelled as a total and is far larger than the rest, but is not a sum."""
    if labelled_mask.all():
        return
    magnitudes = np.nan_to_num(np.abs(column_values))
    outlier_mask = labelled_mask & (magnitudes > MAX_LABELLED_ROW_RATIO * magnitudes[~labelled_mask].max())
    if outlier_mask.any():
        reason = create_error(
            "inconsistent_total",
            "in a row called {label:quoted} that is not the sum of others. Remove any totals",
            label=normalize_text(total_labels[column.line_numbers[outlier_mask.argmax()]]),
        )
        raise column.create_cell_refusal(outlier_mask, reason)
