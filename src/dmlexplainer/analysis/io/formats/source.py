"""The interface of a file format: a `FileReader` opens a file's bytes as a `TableSource`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.text import make_comparison_key
from dmlexplainer.analysis.messages import Message, create_refusal
from dmlexplainer.errors import format_quoted_list

MAX_LISTED_NAMES = 30
"""Column or sheet names that a refusal lists: all those of a typical file."""


@dataclass(frozen=True)
class ReadOptions:
    """What is known before a source is opened.

    Attributes:
        column_names: The columns that will be requested, which help to find the header and the sheet.
        header_row: The 1-based line of the header, or None to detect it.
        sheet: The title of a workbook's sheet, or None to choose one.
        max_bytes: The size limit. A reader of a compressed format must apply it to the decompressed data.
    """

    column_names: Sequence[str]
    header_row: int | None
    sheet: str | None
    max_bytes: int


class TableSource(ABC):
    """An opened table, which knows its column names and loads columns only on request.

    A subclass passes the names to `__init__` and implements `read_columns`. The rest is optional.

    Attributes:
        column_names: The names in source order, which may repeat.
        warnings: Notices about what was skipped or chosen. `read_columns` may add to them.
        total_labels: By line number, a cell of each row read that mentions a word such as "total".
        sheet_titles: The titles of all the sheets, if the format has sheets.
        has_header_row: Whether the names come from a row, so that `ReadOptions.header_row` applies.
    """

    has_header_row = False

    def __init__(self, column_names: Sequence[str], sheet_titles: Sequence[str] = ()) -> None:
        self.column_names = list(column_names)
        self.sheet_titles = sheet_titles
        self.warnings: list[Message] = []
        self.total_labels: dict[int, str] = {}

    @abstractmethod
    def read_columns(self, names: Sequence[str]) -> dict[str, RawColumn]:
        """Load the columns called `names`, which are among `column_names`, with equal lengths."""

    def resolve_column_name(self, name: str) -> str:
        """Return the source's spelling of `name`: an exact match, or else one that ignores case and spacing.

        Raises:
            Refusal: If no column matches, or several match equally well.
        """
        for key_function in (str, make_comparison_key, _make_unmarked_key):
            key = key_function(name)
            matches = [candidate for candidate in self.column_names if key_function(candidate) == key]
            if len(matches) > 1:
                template = "{count} columns are called {column:quoted}. Rename all but one."
                raise create_refusal("duplicate_column", template, count=len(matches), column=name)
            if matches:
                return matches[0]
        raise create_refusal(
            "unknown_column",
            "There is no column {column:quoted}. The columns are: {names}.",
            column=name,
            names=format_quoted_list(self.column_names, MAX_LISTED_NAMES),
        )


class FileReader(Protocol):
    """A function that opens one file format. `registry.FILE_READERS` maps each file signature to one."""

    def __call__(self, data: bytes, options: ReadOptions, /) -> TableSource:
        """Open the decompressed file `data`, and raise a `Refusal` if it is damaged or too large."""


def _make_unmarked_key(name: str) -> str:
    """Return the comparison key without the comment mark or the single quotes that some headers have."""
    return make_comparison_key(name).strip("#' ")
