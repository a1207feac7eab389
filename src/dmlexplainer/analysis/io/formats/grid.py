"""The source shared by text files and workbooks: rows of text, with a header somewhere near the top."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from dmlexplainer.analysis.io.cleaning.non_data_rows import describe_skipped_rows
from dmlexplainer.analysis.io.cleaning.totals import TOTAL_WORD_PATTERN
from dmlexplainer.analysis.io.formats import header
from dmlexplainer.analysis.io.formats.source import ReadOptions, TableSource
from dmlexplainer.analysis.io.raw_column import SAMPLE_SIZE, TEXT_DTYPE, RawColumn, RowTerm
from dmlexplainer.analysis.io.text import make_comparison_key
from dmlexplainer.analysis.messages import AnalysisRefusal, OptionReference, create_refusal
from dmlexplainer.arrays import Array

HEADER_SEARCH_ROW_COUNT = 60
"""Leading rows that can be the header: a long preamble, and enough data below it to compare with."""
ROWS_PER_BATCH = 20_000
"""Rows held as Python strings at once. NumPy's strings take far less memory."""

NumberedRow = tuple[int, list[str]]
"""The 1-based line on which a row starts, and its cells."""

_RULE_CHARACTERS = " \t\xa0-=_+:"
"""A row of only these is blank, or a horizontal rule."""
_REMARK_START_PATTERN = re.compile(r"[#*]|\S+:|\S+ \S")
_NUMBER_OR_DATE_PATTERN = re.compile(r"\W*\d[\W\d]*")


class GridSource(TableSource):
    """A table whose header is detected among its first rows. Rows are streamed again for each read.

    Args:
        iter_rows: Returns a new iterator over all the rows.
        options: The requested column names, and the header's line if the user gave it.
        delimiter: The delimiter of a text file, or "" for a workbook, whose rows may have any length.
        sheet_titles: The titles of all of a workbook's sheets.
        sheet_title: The title of this sheet.

    Attributes:
        header_line: The line on which the header starts, or 0 if there is none.
        matching_name_count: How many of the requested names the header has.
        sampled_row_count: How many of the first `SAMPLE_SIZE` non-blank rows are below the header.
    """

    has_header_row = True

    def __init__(
        self,
        iter_rows: Callable[[], Iterator[NumberedRow]],
        options: ReadOptions,
        delimiter: str = "",
        sheet_titles: Sequence[str] = (),
        sheet_title: str = "",
    ) -> None:
        self._iter_rows, self._options, self._delimiter = iter_rows, options, delimiter
        self._row_term: RowTerm = "line" if delimiter else "row"
        self.sheet_title = sheet_title

        sample, header_index = self._locate_header()
        self.header_line, self._header = sample[header_index] if header_index < len(sample) else (0, [])
        rows = [row for _, row in sample]
        super().__init__(self._extract_column_names(rows, header_index), sheet_titles)

        requested_keys = set(map(make_comparison_key, options.column_names))
        self.matching_name_count = header.count_matching_names(self.column_names, requested_keys)
        row_widths = [len(row) for row in rows[header_index + 1 :]]
        self.sampled_row_count = len(row_widths)
        modal_width = Counter(row_widths).most_common(1)[0][0] if row_widths else 0
        self._min_row_width = min(len(self.column_names), modal_width)

    def validate_header(self) -> None:
        """Raise a refusal if the requested header line is blank, or the header has too few columns."""
        if self._options.header_row not in (None, self.header_line):
            raise create_refusal(
                "header_row_not_found",
                "No row of names starts on {row_term} {line_number} {option}.",
                row_term=self._row_term,
                line_number=self._options.header_row,
                option=OptionReference("header_row"),
            )
        if len(self.column_names) < header.MIN_COLUMN_COUNT:
            delimiter_advice = ", separated by commas, semicolons or tabs" if self._delimiter else ""
            raise create_refusal("no_header", f"The file needs a header and rows below it{delimiter_advice}.")

    def read_columns(self, names: Sequence[str]) -> dict[str, RawColumn]:
        indices = [self.column_names.index(name) for name in names]
        return dict(zip(names, self.read_columns_by_index(indices), strict=True))

    def read_columns_by_index(
        self, indices: Sequence[int], max_rows: int | None = None, strict: bool = True
    ) -> list[RawColumn]:
        """Load columns by position, which also works if names repeat.

        Args:
            indices: The 0-based positions in `column_names`.
            max_rows: The number of data rows to load, or None for all.
            strict: Whether to refuse a row with too many or too few cells. A preview tolerates them.
        """
        line_number_batches: list[Array] = []
        cell_batches: list[list[Array]] = [[] for _ in indices]
        data_rows = islice(self._iter_data_rows(strict), max_rows)
        while batch := list(islice(data_rows, ROWS_PER_BATCH)):
            line_number_batches.append(np.array([line_number for line_number, _ in batch]))
            for column_batches, index in zip(cell_batches, indices, strict=True):
                column_batches.append(np.array([row[index] for _, row in batch], TEXT_DTYPE))
        if not line_number_batches:
            raise create_refusal("no_rows", "The file has a header and no rows.")
        line_numbers = np.concatenate(line_number_batches)
        return [
            RawColumn(
                name=self.column_names[index],
                cells=np.concatenate(cell_batches.pop(0)),  # popping frees each column's batches in turn
                line_numbers=line_numbers,
                row_term=self._row_term,
                # Other delimiters are also used where the comma is the decimal mark.
                decimal_mark="." if self._delimiter in ("", ",") else "",
                is_typed=not self._delimiter,
            )
            for index in indices
        ]

    def _locate_header(self) -> tuple[list[NumberedRow], int]:
        """Return a sample of non-blank rows, and the header's index in it, which may be past its end."""
        requested_line = self._options.header_row or 0
        # The line above a requested header is included, since it may hold headings.
        rows = (row for row in self._iter_non_blank_rows() if row[0] >= requested_line - 1)
        sample = list(islice(rows, SAMPLE_SIZE))
        if requested_line or not sample:
            return sample, sum(line_number < requested_line for line_number, _ in sample)
        candidates = [row for _, row in sample[:HEADER_SEARCH_ROW_COUNT]]
        return sample, header.find_header_index(candidates, self._options.column_names)

    def _extract_column_names(self, rows: list[list[str]], header_index: int) -> list[str]:
        if not self._header:
            return []
        # A sheet's row ends at its last value, so the data can extend beyond the header.
        width = len(self._header) if self._delimiter else max(map(len, rows))
        return header.extract_column_names(
            [*rows[:header_index], _pad_row(self._header, width)], header_index
        )

    def _iter_non_blank_rows(self) -> Iterator[NumberedRow]:
        return (row for row in self._iter_rows() if "".join(row[1]).strip(_RULE_CHARACTERS))

    def _iter_data_rows(self, strict: bool) -> Iterator[NumberedRow]:
        """Yield the rows below the header, padded to its width, without repeated headers and remarks.

        This also fills `total_labels`, and at the end adds a notice of the remarks to `warnings`.
        """
        width, is_delimited = len(self.column_names), bool(self._delimiter)
        remark_lines = []
        for line_number, row in self._iter_non_blank_rows():
            if line_number <= self.header_line or row == self._header:
                continue
            is_short = is_delimited and len(row) < self._min_row_width
            is_long = is_delimited and len(row) > width and bool("".join(row[width:]).strip())
            if _is_remark(row, is_short, is_long):
                remark_lines.append(line_number)
                continue
            if strict and (is_short or is_long):
                raise self._create_width_refusal(line_number, len(row))
            if TOTAL_WORD_PATTERN.search(
                "\t".join(row).lower()
            ):  # one search per row is faster than per cell
                label = next(cell for cell in row if TOTAL_WORD_PATTERN.search(cell.lower()))
                self.total_labels[line_number] = label
            yield line_number, row if len(row) >= width else _pad_row(row, width)
        self.warnings += describe_skipped_rows("remarks", self._row_term, remark_lines)

    def _create_width_refusal(self, line_number: int, cell_count: int) -> AnalysisRefusal:
        if cell_count < self._min_row_width:
            return create_refusal(
                "row_too_short",
                "Line {line_number} has {count} cells where the others have {expected}. Is it cut short?",
                line_number=line_number,
                count=cell_count,
                expected=self._min_row_width,
            )
        return create_refusal(
            "row_too_long",
            "Line {line_number} has {count} cells and the header has {expected}. A cell that holds "
            "{delimiter:quoted} must be in quotation marks, and a column of row names needs a name too.",
            line_number=line_number,
            count=cell_count,
            expected=len(self.column_names),
            delimiter=self._delimiter,
        )


def _pad_row(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))


def _is_remark(row: list[str], is_short: bool, is_long: bool) -> bool:
    """Return whether the row is prose: text in its first cell only, or a comment of the wrong width."""
    # The second cell is tested first, which avoids the join for almost every data row.
    has_one_cell = not (len(row) > 1 and row[1]) and not "".join(row[1:]).strip()
    return bool(
        (has_one_cell and not _NUMBER_OR_DATE_PATTERN.fullmatch(row[0]))
        or (is_short and _REMARK_START_PATTERN.match(row[0]))
        or (is_long and row[0].startswith("#"))
    )
