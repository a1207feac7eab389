"""The reader for delimited text, with detection of the encoding and the delimiter."""

import csv
import io
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from bs4.dammit import UnicodeDammit

from dmlexplainer.analysis.io.formats.grid import GridSource, NumberedRow
from dmlexplainer.analysis.io.formats.header import count_matching_names
from dmlexplainer.analysis.io.formats.source import ReadOptions
from dmlexplainer.analysis.io.raw_column import SAMPLE_SIZE
from dmlexplainer.analysis.io.text import make_comparison_key
from dmlexplainer.analysis.messages import create_refusal

DELIMITERS = ",\t;|"
"""The candidates, in order of preference for a tie."""
MAX_SAMPLED_LINE_LENGTH = 100_000
"""Sampled lines are truncated to stay under the csv module's field limit of 131,072 characters."""
NAME_SEARCH_LINE_COUNT = 30
"""Leading lines in which the requested names are sought. Few files have a longer preamble."""

# Its warning about undecodable bytes would add a line to the command's one-line refusal.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def open_delimited_text(data: bytes, options: ReadOptions) -> GridSource:
    """Open CSV or similar text in UTF-8, Windows-1252, or an encoding that a byte-order mark declares."""
    detected = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"], smart_quotes_to=None)
    text_bytes, encoding = detected.markup, detected.original_encoding

    def iter_lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(text_bytes), encoding, "replace", newline="")

    sample_lines = [line[:MAX_SAMPLED_LINE_LENGTH] for line in islice(iter_lines(), SAMPLE_SIZE)]
    if "".join(sample_lines).count("\0") > len(sample_lines):
        template = "This is not a text file, or is UTF-16 with no byte-order mark. Save it as CSV UTF-8."
        raise create_refusal("not_text", template)
    delimiter = max(
        DELIMITERS, key=lambda candidate: _score_delimiter(sample_lines, candidate, options.column_names)
    )
    grid = GridSource(lambda: _parse_rows(iter_lines(), delimiter), options, delimiter)
    grid.validate_header()
    return grid


def _score_delimiter(
    lines: list[str], delimiter: str, requested_names: Sequence[str]
) -> tuple[int, int, int]:
    """Return a sort key: the requested names found, the lines that have the modal width, and that width."""
    rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
    leading_cells = (cell for row in rows[:NAME_SEARCH_LINE_COUNT] for cell in row)
    name_count = count_matching_names(leading_cells, set(map(make_comparison_key, requested_names)))
    width_counts = Counter(len(row) for row in rows if len(row) > 1)
    line_count, modal_width = max(((count, width) for width, count in width_counts.items()), default=(0, 0))
    return name_count, line_count, modal_width


def _parse_rows(lines: Iterator[str], delimiter: str) -> Iterator[NumberedRow]:
    """Yield each record with the line on which it starts. A quoted cell can span several lines."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line_number = 1
    try:
        for row in reader:
            yield line_number, row
            line_number = reader.line_num + 1
    except csv.Error as error:
        template = "Line {line_number} cannot be read as CSV ({reason}). Check its quotation marks."
        raise create_refusal("malformed_csv", template, line_number=line_number, reason=str(error)) from None
