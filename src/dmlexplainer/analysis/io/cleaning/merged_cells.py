"""Forward filling of labels that are written once for several rows, as in merged cells and pivot tables."""

from dataclasses import replace

import numpy as np

from dmlexplainer.analysis.io.parsing.amounts import parse_amounts
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.messages import Message, create_notice

MAX_FILLED_FRACTION = 0.5
"""Merged cells span at least two rows on average."""
MIN_INCREASING_COUNT = 6
"""Six random numbers are in increasing order with probability 1/720."""


def fill_merged_cells(column: RawColumn, warnings: list[Message]) -> RawColumn:
    """Fill each blank from the value above, with a notice, if the blanks have the pattern of merged cells."""
    if not _has_merged_cells(column):
        return column
    template = "{column:quoted} is written once for several rows, so each blank is read as the value above."
    warnings.append(create_notice("merged_cells", template, column=column.name))
    filled_mask = column.cells != ""
    return replace(column, cells=column.cells[filled_mask][np.cumsum(filled_mask) - 1])


def _has_merged_cells(column: RawColumn) -> bool:
    """Return whether the first cell is filled, most are blank, and the pattern is too regular for chance.

    The filled cells must be evenly spaced, or else be unique and either all text or increasing numbers.
    """
    if not column.is_text or not column.row_count:
        return False
    filled_mask = column.cells != ""
    if not filled_mask[0] or filled_mask.mean() > MAX_FILLED_FRACTION:
        return False
    labels = column.select_rows(filled_mask)
    if len(labels.unique_texts) == 1:
        return False
    block_lengths = np.diff([*np.flatnonzero(filled_mask), column.row_count])
    if np.ptp(block_lengths) == 0:
        return True
    numbers = parse_amounts(labels).values
    is_increasing = labels.row_count >= MIN_INCREASING_COUNT and (np.diff(numbers) > 0).all()
    return len(labels.unique_texts) == labels.row_count and bool(np.isnan(numbers).all() or is_increasing)
