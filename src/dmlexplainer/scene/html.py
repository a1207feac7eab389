"""Builds the HTML fragments of a result, in the build and in the browser. Text is always escaped."""

from collections.abc import Iterable, Sequence
from html import escape


class Html(str):
    """Markup that is safe to insert without escaping. Jinja recognises it by `__html__`."""

    def __html__(self) -> str:
        return self


def join_html(children: Iterable[object]) -> Html:
    """Concatenate `children`, escaping each one that is not `Html`."""
    return Html("".join(child if isinstance(child, Html) else escape(str(child)) for child in children))


def el(tag: str, *children: object, **attributes: str) -> Html:
    """Create an element. Write the attribute `class` as `class_`, and `data-x` as `data_x`."""
    attribute_markup = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(value)}"' for name, value in attributes.items()
    )
    return Html(f"<{tag}{attribute_markup}>{join_html(children)}</{tag}>")


def tone(name: str, *children: object) -> Html:
    """Create bold text in the palette colour `name`."""
    return el("b", *children, class_=name)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Html:
    """Create a table in which the first cell of each row is that row's header."""
    header_row = el("tr", *(el("th", cell, scope="col") for cell in header))
    body_rows = (
        el("tr", el("th", row_header, scope="row"), *(el("td", cell) for cell in cells))
        for row_header, *cells in rows
    )
    return el("table", el("thead", header_row), el("tbody", *body_rows))
