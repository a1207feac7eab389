"""Renders the whole explainer, or one scene, as a self-contained HTML file with every asset inlined."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from markupsafe import Markup

from dmlexplainer.builder.content.pages import render_articles, render_licences, render_standalone_scene
from dmlexplainer.builder.output.document import get_page_script, render_document, rewrite_relative_links
from dmlexplainer.builder.output.site import Site
from dmlexplainer.builder.paths import NOTEBOOKS_DIRECTORY

_SCENE_LINK = re.compile(
    r"(?:scenes/(?P<slug>[^?]+)|lab(?=\.html(?:\?|#code=)))\.html(?:\?(?P<query>[^#]*))?(?P<fragment>#.*)?"
)
"""Matches a link to a scene's own page, or to the lab with settings or code."""
_STORY_OR_LAB_LINK = re.compile(
    r'<a href="[^"]*" target="_blank">The full story</a>|<a class="to-lab".*?</a>'
)
_RELATIVE_LINK_ELEMENT = re.compile(r'<a href="(?!\w+:)[^"]*"[^>]*>(.*?)</a>')


def render_explainer_file(site: Site, include_solutions: bool = True) -> str:
    """Render all the articles, one after another. Links between pages become links within the file."""
    articles = render_articles(site.scenes, include_solutions)
    body = Markup("").join(article.html for article in articles.values())
    document = _render_inlined_document(site, articles["index"].front_matter, body, article_name="index")
    return rewrite_relative_links(document, convert_to_internal_link)


def render_scene_file(site: Site) -> str:
    """Render the only scene of `site`. Links to other pages are removed, or become plain text."""
    (scene,) = site.scenes
    body = _STORY_OR_LAB_LINK.sub("", render_standalone_scene(scene))
    body = _RELATIVE_LINK_ELEMENT.sub(r"\1", body)
    body = body.replace(f'href="scenes/{scene.slug}.html"', 'href="?"')
    body_with_licences = Markup(f"{body}<template>{render_licences()}</template>")
    return _render_inlined_document(site, scene.front_matter, body_with_licences, article_name=None)


def convert_to_internal_link(link: str) -> str:
    """Convert an HTML-escaped link, relative to the site's root, to its equivalent in the single file."""
    if match := _SCENE_LINK.fullmatch(link):
        slug = match["slug"] or "lab"
        query = f"&amp;{match['query']}" if match["query"] else ""
        fragment = match["fragment"] or f"#scene-{slug}"
        return f"?scene={slug}&amp;mode=alone{query}{fragment}"
    if link.startswith("notebooks/"):
        notebook = (NOTEBOOKS_DIRECTORY / link.removeprefix("notebooks/")).read_bytes()
        return f"data:application/json;base64,{base64.b64encode(notebook).decode()}"
    path, _, anchor = link.partition("#")
    page_id = "the-recipe" if path == "recipe.py" else path.removesuffix(".html")
    return f"#{anchor or page_id}"


def _render_inlined_document(
    site: Site, front_matter: Mapping[str, Any], body: Markup, article_name: str | None
) -> str:
    # The browser does not run a text/plain script, so the page still evaluates each asset only on demand.
    asset_elements = [
        _render_script_element(script, f' type="text/plain" data-asset="{name}"')
        for name, script in site.assets.items()
    ]
    _, page_script = get_page_script(body)
    return render_document(
        title=front_matter["title"],
        summary=front_matter["summary"],
        body=body,
        head_html=f"<style>{''.join(site.style_sheets.values())}</style>",
        trailing_html="".join(asset_elements) + _render_script_element(page_script),
        article_name=article_name,
    )


def _render_script_element(source: str, attributes: str = "") -> str:
    """Wrap `source` in a script element, escaping the two sequences that change how HTML parses one."""
    escaped_source = source.replace("</script", "<\\/script").replace("<!--", "<\\x21--")
    return f"<script{attributes}>{escaped_source}</script>"
