"""Removal of the rows that are not observations: extra header rows, totals and subtotals."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from dmlexplainer.analysis.io.cleaning.totals import MIN_ROWS_FOR_TOTALS, detect_total_rows
from dmlexplainer.analysis.io.parsing.amounts import parse_amounts
from dmlexplainer.analysis.io.raw_column import SAMPLE_SIZE, RawColumn, RowTerm
from dmlexplainer.analysis.io.text import is_missing_marker
from dmlexplainer.analysis.messages import Message, create_notice

MAX_EXTRA_HEADER_ROWS = 2
"""Survey exports put a row of question texts and a row of identifiers below the names."""
MAX_LISTED_LINES = 5
"""Line numbers that a notice lists before it gives a count of the rest."""


def drop_non_data_rows(
    columns: Mapping[str, RawColumn],
    measured_names: Sequence[str],
    total_labels: Mapping[int, str],
    warnings: list[Message],
) -> dict[str, RawColumn]:
    """Return the columns without extra header rows and totals.

    Args:
        columns: Columns of equal length, by name.
        measured_names: The columns in which to look for sums. If there are none, no total is dropped.
        total_labels: By line number, the cell of each row that mentions a word such as "total".
        warnings: A list to which the notices of dropped rows are appended.

    Raises:
        Refusal: If a row may be a total, but the evidence is incomplete.
    """
    first_column = next(iter(columns.values()))
    if first_column.row_count < MIN_ROWS_FOR_TOTALS:
        return dict(columns)
    header_row_count = _count_extra_header_rows(columns.values())
    header_mask = np.arange(first_column.row_count) < header_row_count
    total_mask = np.zeros(first_column.row_count, bool)
    if measured_names:
        bodies = [columns[name].select_rows(slice(header_row_count, None)) for name in measured_names]
        total_mask[header_row_count:] = detect_total_rows(bodies, total_labels)

    for description, mask in (("part of the header", header_mask), ("totals or footnotes", total_mask)):
        line_numbers = first_column.line_numbers[mask].tolist()
        warnings += describe_skipped_rows(description, first_column.row_term, line_numbers)
    data_mask = ~(header_mask | total_mask)
    if data_mask.all():
        return dict(columns)
    return {name: column.select_rows(data_mask) for name, column in columns.items()}


def describe_skipped_rows(description: str, row_term: RowTerm, line_numbers: Sequence[int]) -> list[Message]:
    """Return a notice such as "Skipped as remarks: lines 3, 4.", or none if `line_numbers` is empty."""
    if not line_numbers:
        return []
    listed_lines = ", ".join(map(str, line_numbers[:MAX_LISTED_LINES]))
    if len(line_numbers) > MAX_LISTED_LINES:
        listed_lines += f" and {len(line_numbers) - MAX_LISTED_LINES:,} more"
    notice = create_notice(
        "skipped_rows",
        "Skipped as {description}: {row_term} {lines}.",
        description=description,
        row_term=f"{row_term}s" if len(line_numbers) > 1 else row_term,
        lines=listed_lines,
    )
    return [notice]


def _count_extra_header_rows(columns: Iterable[RawColumn]) -> int:
    """Count the leading rows of units or descriptions. A longer run than a header can have counts as data."""
    samples = [column.select_rows(slice(SAMPLE_SIZE)) for column in columns]
    row_indices = range(MAX_EXTRA_HEADER_ROWS + 1)
    return next((index for index in row_indices if not _is_extra_header_row(samples, index)), 0)


def _is_extra_header_row(columns: Sequence[RawColumn], row_index: int) -> bool:
    """Return whether the row has text above a numeric column, and no number or text that recurs below."""
    is_above_numbers = False
    for column in columns:
        text_index = column.text_indices[row_index]
        if is_missing_marker(column.unique_texts[text_index]):
            continue
        amounts = parse_amounts(column)
        recurs_in_data = (column.text_indices[MAX_EXTRA_HEADER_ROWS + 1 :] == text_index).any()
        if not amounts.invalid_mask[row_index] or recurs_in_data:
            return False
        valid_count = (amounts.number_mask & ~amounts.invalid_mask).sum()
        is_above_numbers |= bool(valid_count > column.row_count / 2)
    return is_above_numbers
