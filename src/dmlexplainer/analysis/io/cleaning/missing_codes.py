"""Clearing of the cells that hold a code which the user has declared to mean missing."""

import re
from collections.abc import Sequence

import numpy as np

from dmlexplainer.analysis.io.parsing.amounts import parse_amounts
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.text import make_comparison_key
from dmlexplainer.analysis.messages import Message, create_notice
from dmlexplainer.arrays import Array

NEIGHBOUR_COUNT = 5
"""Unique values on each side of a code with whose frequencies its own is compared."""
MAX_FREQUENCY_RATIO = 2
"""A real value occurs at most this many times as often as its most frequent neighbour, plus one."""

_NUMBER_PATTERN = re.compile(r"-?\d+(\.\d+)?")


def clear_missing_codes(column: RawColumn, codes: Sequence[str], warnings: list[Message]) -> RawColumn:
    """Blank the cells that hold one of `codes`, and append a notice per code found to `warnings`.

    A code of the form COLUMN=CODE applies to that column only. Any other applies to every column, except
    where it is a number that is typical of the column: 99 may be a code for age and also a real price.
    """
    column_codes = [
        make_comparison_key(code)
        for name, _, code in (entry.rpartition("=") for entry in codes)
        if make_comparison_key(name) == make_comparison_key(column.name)
    ]
    candidate_codes = list(dict.fromkeys([*column_codes, *map(make_comparison_key, codes)]))
    if not candidate_codes:
        return column
    values = parse_amounts(column).values
    masks = {code: _match_code(column, values, code) for code in candidate_codes}
    other_values = values[~np.any([np.isnan(values), *masks.values()], axis=0)]

    missing_mask = np.zeros(column.row_count, bool)
    for code, mask in masks.items():
        if not (row_count := int(mask.sum())):
            continue
        is_shared_number = code not in column_codes and _NUMBER_PATTERN.fullmatch(code)
        if is_shared_number and _is_typical_value(float(code), row_count, other_values):
            template = "In {column:quoted}, {code} is kept, since it is one value among its like."
            notice = create_notice("missing_code_kept", template, column=column.name, code=code)
        else:
            template = "In {column:quoted}, {code:quoted} is read as missing, in {count:rows}."
            notice = create_notice(
                "missing_code_cleared", template, column=column.name, code=code, count=row_count
            )
            missing_mask |= mask
        warnings.append(notice)
    return column.clear_cells(missing_mask)


def _match_code(column: RawColumn, values: Array, code: str) -> Array:
    """Return a mask of the rows that hold `code`. Numbers match by value, and a date matches its midnight."""
    if _NUMBER_PATTERN.fullmatch(code):
        return np.asarray(values == float(code))
    return column.match_keys({code, f"{code} 00:00:00"})


def _is_typical_value(value: float, row_count: int, other_values: Array) -> bool:
    """Return whether `value` is within the range of `other_values`, and about as rare as its neighbours."""
    unique_values, counts = np.unique(other_values, return_counts=True)
    index = int(unique_values.searchsorted(value))
    if not 0 < index < len(unique_values):
        return False
    neighbour_counts = counts[max(index - NEIGHBOUR_COUNT, 0) : index + NEIGHBOUR_COUNT]
    return bool(row_count <= MAX_FREQUENCY_RATIO * neighbour_counts.max() + 1)
