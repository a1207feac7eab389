"""Sparse Gaussian elimination of the fixed effects' normal equations, as a preconditioner.

Conjugate gradients with a diagonal preconditioner need about one iteration for each link in the longest
chain of levels. Levels in such chains have few neighbours, so eliminating them is cheap. The levels that are
expensive to eliminate are well connected, and a diagonal preconditioner suits them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Self

import numpy as np

from dmlexplainer.arrays import Array

MIN_RELATIVE_PIVOT = 1e-11
"""A pivot below this fraction of its level's total weight is rounding error: the level is redundant."""
WORK_PER_ENTRY, MIN_WORK = 30, 10**7
"""Elimination stops after processing WORK_PER_ENTRY × the initial entry count + MIN_WORK matrix entries."""
MIN_ROUND_UPDATES = 10**6
"""A round makes at most this many updates, or as many as the matrix had entries, which bounds its memory."""


@dataclass(frozen=True)
class SparseEntries:
    """Off-diagonal matrix entries in coordinate format, sorted by row. Each array has shape (entries,)."""

    rows: Array
    columns: Array
    values: Array

    @classmethod
    def sum_duplicates(cls, parts: Sequence[tuple[Array, Array, Array]], size: int) -> Self:
        """Return the sum of several (rows, columns, values) of a `size` × `size` matrix."""
        rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
        keys = rows.astype(np.int64) * size + columns  # size² overflows the browser's 32-bit intp
        order = np.argsort(keys, kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        return cls(rows[order[starts]], columns[order[starts]], np.add.reduceat(values[order], starts))

    def select_entries(self, mask: Array) -> tuple[Array, Array, Array]:
        return self.rows[mask], self.columns[mask], self.values[mask]


class EliminationPreconditioner:
    """An LDLᵀ factorisation of ZᵀWZ, where Z has an indicator column for each level of each grouping.

    `level_indices` holds each grouping's column of Z for each row, and has shape (groupings, rows). `weights`
    has shape (rows,), and `diagonal`, the diagonal of ZᵀWZ, has shape (levels,).

    Each round eliminates a set of non-adjacent levels of low degree: multiple minimum degree (Liu 1985). If
    the work limit is reached first, the remaining Schur complement is approximated by its diagonal.
    """

    def __init__(self, level_indices: Sequence[Array], weights: Array, diagonal: Array) -> None:
        size, is_used = len(diagonal), weights > 0
        matrix = SparseEntries.sum_duplicates(
            [
                (first[is_used], second[is_used], weights[is_used])
                for first, second in permutations(level_indices, 2)
            ],
            size,
        )
        remaining_work = WORK_PER_ENTRY * len(matrix.values) + MIN_WORK
        max_updates = max(len(matrix.values), MIN_ROUND_UPDATES)
        # In index order, only the ends of a chain would be local minima, and it would take a round per link.
        tie_breaker = np.random.default_rng(0).random(size)
        pivots = diagonal.astype(float)
        self.rounds: list[SparseEntries] = []
        """Each round's entries of Lᵀ."""
        while remaining_work > 0 and len(matrix.values) <= 2 * max_updates:
            is_redundant = pivots <= MIN_RELATIVE_PIVOT * diagonal
            matrix = SparseEntries(
                *matrix.select_entries(~is_redundant[matrix.rows] & ~is_redundant[matrix.columns])
            )
            is_pivot = _select_pivots(matrix, tie_breaker, max_updates)
            if not is_pivot.any():
                break
            rows, columns, values = matrix.select_entries(is_pivot[matrix.rows])
            multipliers = values / pivots[rows]
            self.rounds.append(SparseEntries(rows, columns, multipliers))
            pivots -= np.bincount(columns, multipliers * values, size)
            first, second = _pair_entries(rows)
            updates = columns[first], columns[second], -multipliers[first] * values[second]
            remaining_work -= len(matrix.values) + len(first) + size
            unchanged = matrix.select_entries(~is_pivot[matrix.rows] & ~is_pivot[matrix.columns])
            matrix = SparseEntries.sum_duplicates([unchanged, updates], size)
        # Any positive pivot for a redundant level gives a generalised inverse. This one amplifies no error.
        pivots = np.where(pivots > MIN_RELATIVE_PIVOT * diagonal, pivots, diagonal)
        self.inverse_pivots = np.divide(1, pivots, out=np.zeros(size), where=pivots > 0)

    def solve(self, right_hand_side: Array) -> Array:
        """Return (LDLᵀ)⁻¹b by forward and back substitution, for b of shape (levels,)."""
        solution = right_hand_side.copy()
        for entries in self.rounds:
            np.subtract.at(solution, entries.columns, entries.values * solution[entries.rows])
        solution *= self.inverse_pivots
        for entries in reversed(self.rounds):
            np.subtract.at(solution, entries.rows, entries.values * solution[entries.columns])
        return solution


def _select_pivots(matrix: SparseEntries, tie_breaker: Array, max_updates: int) -> Array:
    """Return a mask of levels of lower degree than all neighbours, lowest first, up to `max_updates`."""
    degrees = np.bincount(matrix.rows, minlength=len(tie_breaker))
    priority, is_pivot = degrees + tie_breaker, degrees > 0
    is_pivot[matrix.rows[priority[matrix.rows] >= priority[matrix.columns]]] = False
    candidates = np.flatnonzero(is_pivot)
    candidates = candidates[np.argsort(priority[candidates], kind="stable")]
    is_pivot[candidates[np.cumsum(degrees[candidates].astype(float) ** 2) > max_updates]] = False
    return np.asarray(is_pivot)


def _pair_entries(rows: Array) -> tuple[Array, Array]:
    """Return every ordered pair of distinct indices (i, j) with rows[i] = rows[j], for sorted `rows`."""
    row_starts = rows.searchsorted(rows)
    counts = rows.searchsorted(rows, "right") - row_starts
    first = np.repeat(np.arange(len(rows)), counts)
    second = np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts - row_starts, counts)
    return first[first != second], second[first != second]
