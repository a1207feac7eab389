"""Wraps a page's body in a complete HTML document."""

import re
from collections.abc import Callable
from functools import cache
from importlib.metadata import version

from markupsafe import Markup

from dmlexplainer.builder.content.pages import NAVIGATION_LINKS
from dmlexplainer.builder.content.templating import render_template
from dmlexplainer.builder.esbuild import bundle_with_esbuild, read_browser_targets

SITE_NAME = "Double Machine Learning"
_CITATION = {
    "title": f"{SITE_NAME}: an interactive explainer",
    "author": "The dmlexplainer authors",
    "year": 2027,
}
"""This must match CITATION.cff."""
_RELATIVE_LINK = re.compile(r'href="(?!#|\w+:)([^"]+)"')


def render_document(
    *,
    title: str,
    summary: str,
    body: Markup,
    head_html: str,
    trailing_html: str,
    article_name: str | None,
    site_url: str = "",
    page_path: str = "",
    preview_url: str = "",
) -> str:
    """Render templates/base.html.

    Args:
        title: The document's title.
        summary: Its description, for search engines and link previews.
        body: Its main content.
        head_html: Style sheets and scripts for the <head>.
        trailing_html: Scripts for the end of the <body>.
        article_name: The article to mark as current in the navigation, or None for a standalone scene, which
            has no navigation.
        site_url: Where the site is published, with a final slash, if that is known.
        page_path: The document's path in the site. It is empty for a single-file export.
        preview_url: The URL of its preview image.
    """
    *other_browsers, last_browser = (
        f"{name.title()} {oldest}" for name, oldest in read_browser_targets().items()
    )
    document = render_template(
        "base.html",
        title=title,
        summary=summary,
        body=body,
        head_html=Markup(head_html),
        trailing_html=Markup(trailing_html),
        article_name=article_name,
        is_standalone=article_name is None,
        navigation_links=NAVIGATION_LINKS,
        supported_browsers=f"{', '.join(other_browsers)} or {last_browser}",
        citation=_CITATION | {"version": version("dmlexplainer")},
        site_name=SITE_NAME,
        site_url=site_url,
        page_path=page_path,
        preview_url=preview_url,
    )
    return str(document)


def get_page_script(body: str) -> tuple[str, str]:
    """Return the name and the source of the script for a page's `body`. Only one page has the upload form."""
    if "<dml-upload" in body:
        return "upload-page", _bundle_script("src/main_with_upload.ts")
    return "page", _bundle_script("src/main.ts")


def rewrite_relative_links(html: str, rewrite: Callable[[str], str]) -> str:
    """Apply `rewrite` to every `href` in `html` that is neither an absolute URL nor only a fragment."""
    return _RELATIVE_LINK.sub(lambda match: f'href="{rewrite(match[1])}"', html)


@cache
def _bundle_script(entry: str) -> str:
    return bundle_with_esbuild(entry)
