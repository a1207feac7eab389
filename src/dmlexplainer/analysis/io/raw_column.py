"""A column's cells as the source stores them, before any parsing."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from dmlexplainer.analysis.io.text import is_null, make_comparison_key, normalize_text
from dmlexplainer.analysis.messages import AnalysisRefusal, Message, create_refusal
from dmlexplainer.arrays import Array

TEXT_DTYPE = np.dtypes.StringDType()
SAMPLE_SIZE = 200
"""Leading rows from which a format is inferred: enough to show it, at a cost independent of file size."""
_NATURAL_SORT_WIDTH = 24
"""Digit runs are padded to this width, which exceeds that of any 64-bit identifier."""

RowTerm = Literal["line", "row"]
"""What messages call a position in the source: a text file has lines, and anything else has rows."""


@dataclass(frozen=True)
class RawColumn:
    """One unparsed column.

    Attributes:
        name: The column's name.
        cells: An array of `TEXT_DTYPE`, or of numbers if the source stores numbers.
        line_numbers: Each cell's 1-based position in the source, for messages.
        row_term: The word for that position.
        decimal_mark: The mark to assume if the cells do not determine it, or "" to assume neither.
        is_typed: Whether the source stores numbers as numbers, so that a point is always decimal.
        is_categorical: Whether the source's dtype declares the column categorical.
    """

    name: str
    cells: Array
    line_numbers: Array
    row_term: RowTerm = "line"
    decimal_mark: str = "."
    is_typed: bool = False
    is_categorical: bool = False

    @property
    def row_count(self) -> int:
        return len(self.cells)

    @property
    def is_text(self) -> bool:
        return bool(self.cells.dtype == TEXT_DTYPE)

    @property
    def unique_texts(self) -> list[str]:
        """The normalized text of each distinct cell, in order of appearance. Parsers process each once."""
        return self._factorization[0]

    @property
    def text_indices(self) -> Array:
        """Each row's index in `unique_texts`."""
        return self._factorization[1]

    @cached_property
    def _factorization(self) -> tuple[list[str], Array]:
        index_by_cell: dict[object, int] = {}
        cells = self.cells.astype(TEXT_DTYPE).tolist()
        indices = np.array([index_by_cell.setdefault(cell, len(index_by_cell)) for cell in cells], np.intp)
        return [normalize_text(str(cell)) for cell in index_by_cell], indices

    def select_rows(self, rows: Array | slice) -> Self:
        return replace(self, cells=self.cells[rows], line_numbers=self.line_numbers[rows])

    def clear_cells(self, row_mask: Array) -> Self:
        """Return the column with the selected cells blank."""
        if not row_mask.any():
            return self
        return replace(self, cells=np.where(row_mask, "", self.cells.astype(TEXT_DTYPE)))

    def map_texts(self, function: Callable[[str], object]) -> Array:
        """Return `function` of each row's normalized text, calling it once per unique text."""
        return np.asarray(np.array([function(text) for text in self.unique_texts])[self.text_indices])

    def match_keys(
        self, keys: Container[str], key_function: Callable[[str], str] = make_comparison_key
    ) -> Array:
        """Return a mask of the rows whose comparison key is among `keys`."""
        return self.map_texts(lambda text: key_function(text) in keys)

    def encode_levels(self, is_missing: Callable[[str], bool] = is_null) -> tuple[list[str], Array]:
        """Encode the cells as categories, merging equivalent spellings.

        Returns:
            The levels in natural sort order, each in its first spelling; and each row's index among them as
            a float, with NaN where `is_missing`.
        """
        keys = [None if is_missing(text) else make_comparison_key(text) for text in self.unique_texts]
        labels: dict[str, str] = {}
        for key, text in zip(keys, self.unique_texts, strict=True):
            if key is not None:
                is_integer = key.lstrip("-").isdecimal()  # then the label is 7, even if the cell is 7.0
                labels.setdefault(key, key if is_integer else text)
        index_by_key = {key: index for index, key in enumerate(sorted(labels, key=_make_natural_sort_key))}
        codes = np.array([np.nan if key is None else index_by_key[key] for key in keys], float)
        return [labels[key] for key in index_by_key], codes[self.text_indices]

    def create_cell_refusal(self, row_mask: Array, reason: Message) -> AnalysisRefusal:
        """Return a refusal that quotes and locates the first selected cell.

        Args:
            row_mask: The offending rows.
            reason: A clause that ends the sentence, with no full stop. Its code becomes the refusal's.
        """
        row = row_mask.argmax()
        text = normalize_text(str(self.cells[row]))
        subject = "{column:quoted} holds {cell:quoted}" if text else "{column:quoted} is blank"
        return create_refusal(
            reason.code,
            subject + " on {row_term} {line_number}, {reason}.",
            column=self.name,
            cell=text if self.is_text else make_comparison_key(text),
            row_term=self.row_term,
            line_number=int(self.line_numbers[row]),
            reason=reason,
        )


def _make_natural_sort_key(text: str) -> str:
    """Return a key under which "week 9" sorts before "week 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(_NATURAL_SORT_WIDTH), text) + " " + text
