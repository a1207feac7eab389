"""The request handlers behind your-data.html. Each takes a file's bytes, and yields `Result`s to the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dmlexplainer.analysis.config import OPTIONS, parse_config, parse_name_list
from dmlexplainer.analysis.io.cleaning.non_data_rows import drop_non_data_rows
from dmlexplainer.analysis.io.formats.grid import GridSource
from dmlexplainer.analysis.io.formats.registry import open_source
from dmlexplainer.analysis.io.parsing.type_inference import parse_column
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.io.reader import read_table
from dmlexplainer.analysis.messages import AnalysisRefusal, Message, OptionReference
from dmlexplainer.analysis.pipeline import iterate_analysis
from dmlexplainer.analysis.report.html import build_report
from dmlexplainer.errors import Refusal
from dmlexplainer.scene import Html, Result, count, el

MAX_FILE_BYTES = 50 * 10**6
"""Lower than the command's limit, since the whole analysis must fit in a tab's WebAssembly memory."""
PREVIEW_ROW_COUNT = 5
PREVIEW_CELL_LENGTH = 60
MAX_INFERENCE_ROWS, MAX_INFERENCE_CELLS = 2000, 100_000
"""The preview infers the columns' kinds from this much of the file, so that it appears promptly."""
_KIND_OPTIONS = dict(
    sorted((spec.declared_kind, name) for name, spec in OPTIONS.items() if spec.declared_kind)
)
"""The option that declares each kind, in the order of a column's menu."""


def format_page_option(option: OptionReference) -> str:
    """Return where the option's field is on the page, in parentheses."""
    spec = OPTIONS[option.name]
    if spec.declared_kind:
        return "(in the menu under its name)"
    assert spec.form, f"The option {option.name!r} has no field on the page."
    if spec.form.section == "more":
        return f"(More options: {spec.form.label}{f', {option.value}' if option.value else ''})"
    return f"(“{spec.form.label}”, {'above' if spec.form.section == 'file' else 'below'} the first rows)"


def format_page_message(message: Message | Refusal) -> str:
    """Return the text that the page shows for a message or a refusal."""
    if isinstance(message, AnalysisRefusal):
        message = message.message
    return message.render(format_page_option) if isinstance(message, Message) else str(message)


def preview_table(data: bytes, header_row: int | None = None, sheet: str | None = None) -> Iterator[Result]:
    """Yield the column and sheet names, and the first rows with a menu for each column's kind."""
    with _reword_refusals():
        source = open_source(data, (), header_row, sheet, MAX_FILE_BYTES)
        assert isinstance(source, GridSource)
        column_count = len(source.column_names)
        row_count = max(2 * PREVIEW_ROW_COUNT, min(MAX_INFERENCE_ROWS, MAX_INFERENCE_CELLS // column_count))
        columns = source.read_columns_by_index(range(column_count), row_count, strict=False)
    is_chosen = [title == source.sheet_title for title in source.sheet_titles]
    yield Result(
        {
            "columns": {"name": source.column_names},
            "sheets": {"title": source.sheet_titles, "chosen": is_chosen},
        },
        {"header_row": count(source.header_line)},
        {"preview": _render_preview(source, columns)},
    )


def run_analysis(data: bytes, file: str, **form_values: Any) -> Iterator[Result]:
    """Yield the percentage done after each step, and then the report.

    Args:
        data: The file's contents.
        file: Its name, for the code that reproduces the analysis.
        form_values: The value of each filled field, by keyword. A text field holds a list as one string.
    """
    for name, value in form_values.items():
        if name in OPTIONS and OPTIONS[name].is_comma_separated and isinstance(value, str):
            form_values[name] = parse_name_list(value)
    with _reword_refusals():
        steps = iterate_analysis(*read_table(data, parse_config(**form_values), MAX_FILE_BYTES))
        while True:
            try:
                fraction_done = next(steps)
            except StopIteration as stop:
                yield build_report(stop.value, file, format_page_option)
                return
            yield Result(readouts={"progress": count(100 * fraction_done)})


REQUEST_HANDLERS: dict[str, Callable[..., Iterator[Result]]] = {"columns": preview_table, "run": run_analysis}
"""The handler for each `name` in the worker's "file" request."""


@contextmanager
def _reword_refusals() -> Iterator[None]:
    try:
        yield
    except AnalysisRefusal as refusal:
        raise Refusal(format_page_message(refusal)) from None


def _render_preview(source: GridSource, columns: list[RawColumn]) -> Html:
    first_rows = slice(PREVIEW_ROW_COUNT)
    texts = [column.select_rows(first_rows).map_texts(str)[first_rows].tolist() for column in columns]
    line_numbers = columns[0].line_numbers[first_rows].tolist()
    names = el(
        "tr", el("td", source.header_line), *(el("th", name, scope="col") for name in source.column_names)
    )
    body = (
        el("tr", el("th", line_number, scope="row"), *(el("td", text[:PREVIEW_CELL_LENGTH]) for text in row))
        for line_number, *row in zip(line_numbers, *texts, strict=True)
    )
    # Keyed by index, since column names can repeat.
    data_columns = drop_non_data_rows(
        {str(index): column for index, column in enumerate(columns)}, [], {}, []
    )
    menus = el("tr", el("td"), *(el("td", _render_kind_menu(column)) for column in data_columns.values()))
    return el("table", el("thead", names, menus), el("tbody", *body))


def _render_kind_menu(column: RawColumn) -> Html:
    """Return a menu whose first entry is the inferred kind, which sets no option."""
    parsed = parse_column(column)
    inferred = el("option", f"{parsed.kind}{'?' if parsed.error else ''}".capitalize(), value="")
    overrides = (
        el("option", kind.capitalize(), value=option)
        for kind, option in _KIND_OPTIONS.items()
        if kind != parsed.kind or parsed.error
    )
    return el("select", inferred, *overrides, data_column=column.name, aria_label=f"Read {column.name} as")
