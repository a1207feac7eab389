"""The reader for .xlsx workbooks, which presents one sheet as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import islice
from typing import Any

from openpyxl import load_workbook

from dmlexplainer.analysis.io.formats.grid import GridSource, NumberedRow
from dmlexplainer.analysis.io.formats.size_limit import check_size
from dmlexplainer.analysis.io.formats.source import MAX_LISTED_NAMES, ReadOptions
from dmlexplainer.analysis.io.parsing.durations import format_iso_duration
from dmlexplainer.analysis.io.text import make_comparison_key
from dmlexplainer.analysis.limits import MIN_ROWS
from dmlexplainer.analysis.messages import OptionReference, create_notice, create_refusal
from dmlexplainer.errors import Refusal, format_quoted_list

XML_TO_CSV_SIZE_RATIO = 5
"""A workbook's XML is about this many times as long as the same table in CSV, to which the limit refers."""
ROWS_PER_BATCH = 100
"""Rows read per entry into `_translate_workbook_errors`, which is slow and must not span a `yield`."""


def open_workbook(data: bytes, options: ReadOptions) -> GridSource:
    """Open the sheet that `options` names, or else the first with the most requested columns and enough rows.

    Visible sheets come before hidden ones.
    """
    with _translate_workbook_errors():
        xml_bytes = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        check_size(xml_bytes / XML_TO_CSV_SIZE_RATIO, options.max_bytes)
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    worksheets = sorted(workbook.worksheets, key=lambda worksheet: worksheet.sheet_state != "visible")
    titles = [worksheet.title for worksheet in worksheets]
    grids = [
        GridSource(partial(_iter_rows, workbook[title]), options, sheet_titles=titles, sheet_title=title)
        for title in titles
        if options.sheet is None or make_comparison_key(title) == make_comparison_key(options.sheet)
    ]
    if not grids:
        raise create_refusal(
            "unknown_sheet",
            "There is no sheet {sheet:quoted}. The sheets are: {titles}.",
            sheet=options.sheet,
            titles=format_quoted_list(titles, MAX_LISTED_NAMES),
        )
    grid = _select_sheet(grids)
    grid.validate_header()
    return grid


def _select_sheet(grids: list[GridSource]) -> GridSource:
    """Return the best sheet, with a notice if others have as many of the requested columns."""
    best = max(grids, key=lambda grid: (grid.matching_name_count, min(grid.sampled_row_count, MIN_ROWS)))
    tied_titles = [
        grid.sheet_title
        for grid in grids
        if grid is not best and grid.matching_name_count == best.matching_name_count > 0
    ]
    if tied_titles:
        notice = create_notice(
            "other_matching_sheets",
            "Read the sheet {sheet:quoted} only. The same columns are in {titles} {option}.",
            sheet=best.sheet_title,
            titles=format_quoted_list(tied_titles),
            option=OptionReference("sheet"),
        )
        best.warnings.append(notice)
    return best


@contextmanager
def _translate_workbook_errors() -> Iterator[None]:
    """Silence openpyxl's warnings about ignored features, and convert its errors into a refusal.

    A damaged file can make it raise an exception of any type.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (Refusal, MemoryError):
        raise
    except Exception as error:
        template = "This is an archive or a damaged workbook. Save the sheet as CSV or .xlsx."
        raise create_refusal("damaged_workbook", template) from error


def _iter_rows(worksheet: Any) -> Iterator[NumberedRow]:
    worksheet.reset_dimensions()  # some programs write wrong dimensions
    numbered_rows = enumerate(worksheet.iter_rows(), 1)
    while True:
        with _translate_workbook_errors():
            batch = [
                (row_number, [_format_cell(cell) for cell in row])
                for row_number, row in islice(numbered_rows, ROWS_PER_BATCH)
            ]
        if not batch:
            return
        yield from batch


def _format_cell(cell: Any) -> str:
    """Return the cell as text, with its displayed currency or percent sign but at full precision."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, timedelta):
        return format_iso_duration(value.total_seconds())
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    unit = _extract_unit(cell.number_format)
    return f"{100 * value:.15g}%" if unit == "%" else f"{unit}{value}"


@cache
def _extract_unit(number_format: str) -> str:
    """Return the currency or percent sign of an Excel number format, or "" if it has none.

    In [$€-407] the dollar sign is only syntax, and a quoted or escaped percent sign does not scale the value.
    """
    match = re.search(r"[$€£¥₹%]", re.sub(r'\[\$|"[^"]*%[^"]*"|\\%', "", number_format))
    return match[0] if match else ""
