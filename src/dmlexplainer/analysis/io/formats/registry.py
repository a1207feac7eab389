"""Selection of the reader for a path, a file's bytes or a frame. A file's format is told by its signature.

To add a format, write a `FileReader` (see source.py) in its own module, and add it to `FILE_READERS`.
"""

import gzip
import io
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from dmlexplainer.analysis.io.formats.delimited import open_delimited_text
from dmlexplainer.analysis.io.formats.frame import FrameSource
from dmlexplainer.analysis.io.formats.size_limit import MAX_FILE_BYTES, check_size, read_with_limit
from dmlexplainer.analysis.io.formats.source import FileReader, ReadOptions, TableSource
from dmlexplainer.analysis.messages import OptionReference, create_refusal

GZIP_SIGNATURE = b"\x1f\x8b"


def _open_workbook(data: bytes, options: ReadOptions) -> TableSource:
    # Deferred, because the browser loads this reader and openpyxl as a lazy bundle.
    from dmlexplainer.analysis.io.formats.workbook import open_workbook

    return open_workbook(data, options)


def _open_parquet(data: bytes, options: ReadOptions) -> TableSource:
    # Deferred, because no browser bundle has this reader or pyarrow.
    try:
        from dmlexplainer.analysis.io.formats.parquet import ParquetSource
    except ImportError:
        template = "The page cannot read Parquet files. The command dmlexplainer estimate can."
        raise create_refusal("parquet_unavailable", template) from None
    return ParquetSource(data, options)


def _refuse_legacy_workbook(data: bytes, options: ReadOptions) -> NoReturn:
    template = "This workbook is in the old .xls format, or has a password. Save it as .xlsx or CSV."
    raise create_refusal("legacy_workbook", template)


FILE_READERS: dict[bytes, FileReader] = {
    b"PK\x03\x04": _open_workbook,
    b"PAR1\x15": _open_parquet,
    b"\xd0\xcf\x11\xe0": _refuse_legacy_workbook,
}
"""The reader for each file signature (its leading bytes). A file with none of them is delimited text."""


def open_source(
    source: Any,
    names: Sequence[str] = (),
    header_row: int | None = None,
    sheet: str | None = None,
    limit: int = MAX_FILE_BYTES,
) -> TableSource:
    """Open a table without loading its columns.

    Args:
        source: A path, a file's bytes, a data frame, or a mapping of columns. A file may be gzipped.
        names: The columns that will be requested, which help to find the header and the sheet.
        header_row: The 1-based line of the header, or None to detect it.
        sheet: The title of a workbook's sheet, or None to choose one.
        limit: The maximum size of a file in bytes, after decompression.

    Raises:
        Refusal: If the source cannot be opened, or `header_row` or `sheet` does not apply to its format.
    """
    if isinstance(source, str | os.PathLike):
        source = _read_file(source, limit)
    if isinstance(source, bytes):
        table_source = _open_bytes(source, ReadOptions(names, header_row, sheet, limit))
    else:
        table_source = FrameSource(source)

    if header_row and not table_source.has_header_row:
        template = "A header row can be named only for a text file or a workbook {option}."
        raise create_refusal("header_row_not_applicable", template, option=OptionReference("header_row"))
    if sheet and not table_source.sheet_titles:
        template = "A sheet can be named only for a workbook {option}."
        raise create_refusal("sheet_not_applicable", template, option=OptionReference("sheet"))
    return table_source


def _read_file(path: str | os.PathLike[str], max_bytes: int) -> bytes:
    """Return the file's bytes. A regular file over the limit is refused without being read."""
    try:
        with Path(path).open("rb") as file:
            check_size(os.fstat(file.fileno()).st_size, max_bytes)
            return read_with_limit(file, max_bytes)
    except OSError as error:
        template = "Could not read {path}: {reason}."
        raise create_refusal("unreadable_file", template, path=str(path), reason=error.strerror) from error


def _open_bytes(data: bytes, options: ReadOptions) -> TableSource:
    check_size(len(data), options.max_bytes)
    if data.startswith(GZIP_SIGNATURE):
        data = _decompress_gzip(data, options.max_bytes)
    for signature, open_format in FILE_READERS.items():
        if data.startswith(signature):
            return open_format(data, options)
    return open_delimited_text(data, options)


def _decompress_gzip(data: bytes, max_bytes: int) -> bytes:
    try:
        return read_with_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), max_bytes)
    except (OSError, EOFError, zlib.error) as error:
        raise create_refusal("damaged_gzip", "This compressed file is damaged or cut short.") from error
