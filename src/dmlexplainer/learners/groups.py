"""Group ids: consecutive integers from 0, with one per row."""

import numpy as np

from dmlexplainer.arrays import Array


def encode_groups(*columns: Array) -> Array:
    """Return each row's group id, where a group is the rows that are equal in all of `columns`."""
    group_ids = np.unique(columns[0], return_inverse=True)[1]
    for column in columns[1:]:
        codes = np.unique(column, return_inverse=True)[1]
        pair_keys = group_ids.astype(np.int64) * (codes.max() + 1) + codes  # can overflow a 32-bit intp
        group_ids = np.unique(pair_keys, return_inverse=True)[1]
    return np.asarray(group_ids)


def is_constant_within_groups(group_ids: Array, values: Array) -> bool:
    """Return whether all rows of each group have the same value."""
    group_values = np.empty(group_ids.max() + 1, values.dtype)
    group_values[group_ids] = values
    return bool((group_values[group_ids] == values).all())
