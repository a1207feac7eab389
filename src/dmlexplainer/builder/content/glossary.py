"""Parses the glossary, so that a page can carry the definitions of the terms that it links to."""

import re
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from dmlexplainer.builder.content.markdown import render_markdown
from dmlexplainer.builder.content.templating import read_front_matter
from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY

_ENTRY = re.compile(r'<dt><span id="(.+?)">(.+?)</span></dt>\s*<dd>(.+?)</dd>', re.DOTALL)
_LINK_TAG = re.compile(r"</?a\b.*?>")
_TERM_LINK = re.compile(r'href="glossary\.html#([^"]+)" class="term"')


class GlossaryEntry(NamedTuple):
    """A term and its definition, as HTML without links."""

    term: Markup
    definition: Markup


@cache
def load_glossary() -> dict[str, GlossaryEntry]:
    """Parse templates/parts/glossary.md into its entries, by their anchor id."""
    _, source = read_front_matter(TEMPLATES_DIRECTORY / "parts" / "glossary.md")
    return {
        entry_id: GlossaryEntry(Markup(term), Markup(_LINK_TAG.sub("", definition)))
        for entry_id, term, definition in _ENTRY.findall(render_markdown(source))
    }


def find_linked_terms(html: str) -> list[str]:
    """List the distinct entry ids in the glossary links of `html`, whether or not the entries exist."""
    return list(dict.fromkeys(_TERM_LINK.findall(html)))


def find_linked_entries(html: str) -> dict[str, GlossaryEntry]:
    """Return the glossary entries that `html` links to, by id."""
    glossary = load_glossary()
    return {entry_id: glossary[entry_id] for entry_id in find_linked_terms(html) if entry_id in glossary}
