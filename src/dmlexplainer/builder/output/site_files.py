"""Renders the site as static files: a page for each article and each scene, and the files that they share."""

import base64
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from dmlexplainer.builder.assets import get_hashed_path, serialize_json
from dmlexplainer.builder.cache.jobs import run_jobs
from dmlexplainer.builder.content.listings import read_listing
from dmlexplainer.builder.content.pages import render_articles, render_standalone_scene
from dmlexplainer.builder.content.scene import Scene
from dmlexplainer.builder.output.document import (
    SITE_NAME,
    get_page_script,
    render_document,
    rewrite_relative_links,
)
from dmlexplainer.builder.output.previews import create_preview_job
from dmlexplainer.builder.output.site import Site
from dmlexplainer.builder.paths import NOTEBOOKS_DIRECTORY
from dmlexplainer.studies.sample_files import generate_sample_files

_LAB_ASSETS = ("lab", "library")
_SCRIPT_ERROR_HANDLER = "document.documentElement.className=''"
"""If the page's script does not load, this removes the class "js", which restores the static layout."""


@dataclass(frozen=True)
class _SitePage:
    """An HTML page. `name` is its path without the extension, such as "part-1" or "scenes/piles"."""

    name: str
    front_matter: Mapping[str, Any]
    body: Markup
    preview_scene: Scene

    @property
    def preview_path(self) -> str:
        return f"previews/{self.name}.png"


def render_site_files(site: Site, site_url: str = "", include_solutions: bool = True) -> dict[str, bytes]:
    """Return the content of every file of the site, by relative path.

    Args:
        site: The built scenes and assets.
        site_url: Where the site will be published, with a final slash, if that is known.
        include_solutions: Whether the problems and exercises keep their answers.
    """
    asset_paths = {name: get_hashed_path(name, script) for name, script in site.assets.items()}
    style_paths = {name: get_hashed_path(name, css, "css") for name, css in site.style_sheets.items()}
    text_files = {
        **{path: site.assets[name] for name, path in asset_paths.items()},
        **{path: site.style_sheets[name] for name, path in style_paths.items()},
        **{f"samples/{name}": text for name, text in generate_sample_files().items()},
        **{f"notebooks/{file.name}": file.read_text("utf-8") for file in NOTEBOOKS_DIRECTORY.glob("*.ipynb")},
        "recipe.py": read_listing("recipe.py"),
        ".nojekyll": "",
    }
    preview_jobs = {}
    for page in _iter_pages(site, include_solutions):
        script_name, script = get_page_script(page.body)
        script_path = get_hashed_path(script_name, script)
        text_files[script_path] = script
        text_files[f"{page.name}.html"] = _render_page_document(
            page, script_path, asset_paths, style_paths, site_url
        )
        kicker = "An interactive explainer" if page.name == "index" else SITE_NAME
        preview_jobs[page.preview_path] = create_preview_job(
            page.front_matter["title"], kicker, page.preview_scene
        )

    previews = map(base64.b64decode, run_jobs("Drawing previews", list(preview_jobs.values())))
    files = {path: text.encode() for path, text in text_files.items()}
    return files | dict(zip(preview_jobs, previews, strict=True))


def _iter_pages(site: Site, include_solutions: bool) -> Iterator[_SitePage]:
    scenes_by_slug = {scene.slug: scene for scene in site.scenes}
    for name, article in render_articles(site.scenes, include_solutions).items():
        preview_slug = article.front_matter.get("preview", site.scenes[0].slug)
        yield _SitePage(name, article.front_matter, article.html, scenes_by_slug[preview_slug])
    for scene in site.scenes:
        yield _SitePage(f"scenes/{scene.slug}", scene.front_matter, render_standalone_scene(scene), scene)


def _render_page_document(
    page: _SitePage,
    script_path: str,
    asset_paths: Mapping[str, str],
    style_paths: Mapping[str, str],
    site_url: str,
) -> str:
    """Render `page` with references to only the style sheets and assets that it needs."""
    is_scene_page = page.name.startswith("scenes/")
    root_prefix = "../" if is_scene_page else ""

    style_names = ["page"]
    if "<math" in page.body:
        style_names.append("maths")
    if _has_code_editor(page.body):
        style_names.append("lab")
    head_html = "".join(f'<link rel="stylesheet" href="{style_paths[name]}">' for name in style_names)
    head_html += f'<script defer src="{root_prefix}{script_path}" onerror="{_SCRIPT_ERROR_HANDLER}"></script>'
    asset_urls = {
        name: root_prefix + path for name, path in asset_paths.items() if _is_asset_needed(name, page.body)
    }
    asset_index = serialize_json(asset_urls)

    document = render_document(
        title=SITE_NAME if page.name == "index" else f"{page.front_matter['title']} · {SITE_NAME}",
        summary=page.front_matter["summary"],
        body=page.body,
        head_html=head_html,
        trailing_html=f'<script type="application/json" id="dml-assets">{asset_index}</script>',
        article_name=None if is_scene_page else page.name,
        site_url=site_url,
        page_path=f"{page.name}.html",
        preview_url=(site_url or root_prefix) + page.preview_path,
    )
    return rewrite_relative_links(document, lambda link: root_prefix + link)


def _is_asset_needed(asset_name: str, body: str) -> bool:
    if asset_name.startswith("scene-"):
        return f'<dml-scene name="{asset_name.removeprefix("scene-")}"' in body
    return asset_name not in _LAB_ASSETS or _has_code_editor(body)


def _has_code_editor(body: str) -> bool:
    return "<section data-editor" in body
