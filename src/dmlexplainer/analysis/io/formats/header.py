"""Detection of the header among the first rows of a file, and extraction of its column names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from statistics import median

from dmlexplainer.analysis.io.parsing.amounts import is_amount
from dmlexplainer.analysis.io.text import is_missing_marker, make_comparison_key, normalize_text

MIN_COLUMN_COUNT = 2
"""A row with one cell is a title or a remark, and a table needs at least an outcome and a treatment."""
MIN_RELATIVE_WIDTH = 0.6
"""A title fills less than this fraction of the median row's cells. A header may leave some names blank."""
MIN_RELATIVE_NAME_COUNT = 0.5
"""A text row with under this fraction of the next numeric row's unique cells is a title above that row."""

Rows = Sequence[Sequence[str]]
MIN_MATCHED_NAME_SHARE = 0.5
"""A row is the header if it has more than this share of the requested names, which allows for a typo."""


def find_header_index(rows: Rows, requested_names: Sequence[str]) -> int:
    """Return the index of the header in `rows`.

    It is the first row with the most of the `requested_names`, if that is over half of them. Otherwise it is
    inferred from the contents of the rows.
    """
    if requested_keys := set(map(make_comparison_key, requested_names)):
        match_counts = [
            count_matching_names(extract_column_names(rows, index), requested_keys)
            for index in range(len(rows))
        ]
        if max(match_counts) > MIN_MATCHED_NAME_SHARE * len(requested_keys):
            return match_counts.index(max(match_counts))
    return _infer_header_index(rows)


def count_matching_names(names: Iterable[str], requested_keys: set[str]) -> int:
    """Return how many of `requested_keys`, which come from `make_key`, are among the `names`."""
    return len(requested_keys & set(map(make_comparison_key, names)))


def extract_column_names(rows: Rows, header_index: int) -> list[str]:
    """Return the header's names. A blank or repeated one is completed from a heading in the row above.

    A heading applies to the following columns too, as a merged cell does.
    """
    names = [normalize_text(cell) for cell in rows[header_index]]
    row_above = rows[header_index - 1] if header_index else []
    has_headings = sum(map(bool, row_above)) >= MIN_COLUMN_COUNT
    headings = [normalize_text(cell) for cell in row_above] if has_headings else []
    name_counts = Counter(names)
    column_names, spanning_heading = [], ""
    for index, name in enumerate(names):
        heading = headings[index] if index < len(headings) else ""
        spanning_heading = heading or spanning_heading
        if name and name_counts[name] > 1:
            name = f"{spanning_heading} {name}".strip()
        column_names.append(name or heading or f"column {index + 1}")
    return column_names


def _infer_header_index(rows: Rows) -> int:
    """Return the index of the wide text row with the most names, before the first wide row with a number.

    If there is no such row, the names are themselves numbers, such as years.
    """
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    min_width = max(MIN_COLUMN_COUNT, MIN_RELATIVE_WIDTH * median(widths))
    wide_indices = [index for index, width in enumerate(widths) if width >= min_width]
    text_indices = list(takewhile(lambda index: not _has_number_or_date(rows[index]), wide_indices))
    if not text_indices:
        return wide_indices[0] if wide_indices else 0

    best_index = max(text_indices, key=lambda index: _count_unique_names(rows[index]))
    if len(text_indices) < len(wide_indices):
        numeric_index = wide_indices[len(text_indices)]
        min_name_count = MIN_RELATIVE_NAME_COUNT * _count_unique_names(rows[numeric_index])
        if _count_unique_names(rows[best_index]) < min_name_count:
            return numeric_index
    return best_index


def _has_number_or_date(row: Sequence[str]) -> bool:
    return any(is_amount(cell) or re.match(r"\d+[-/.:]\d", cell) for cell in map(normalize_text, row))


def _count_unique_names(row: Sequence[str]) -> int:
    """Count the unique non-missing cells after the first, which a header often leaves blank."""
    return len({cell for cell in map(normalize_text, row[1:]) if not is_missing_marker(cell)})
