"""Renders the pages' bodies: an article for each file in templates/parts/, and a page for each scene."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from markupsafe import Markup

from dmlexplainer.analysis.config import OPTIONS
from dmlexplainer.builder.content.glossary import GlossaryEntry, find_linked_entries
from dmlexplainer.builder.content.licences import collect_licences
from dmlexplainer.builder.content.listings import create_listing_job, read_listing
from dmlexplainer.builder.content.markdown import highlight_code, render_markdown
from dmlexplainer.builder.content.scene import Scene
from dmlexplainer.builder.content.scene_builder import STORY_PAGES
from dmlexplainer.builder.content.scene_text import read_lab_code, render_lab_link
from dmlexplainer.builder.content.simulation_job import SHOWN_RUN, create_simulation_job, deserialize_readouts
from dmlexplainer.builder.content.templating import read_front_matter, render_jinja, render_template
from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.scene.readouts import Readout
from dmlexplainer.scene.simulation import find_scene_directory
from dmlexplainer.studies.lab.curves import PRESET_SHAPES


class NavigationLink(NamedTuple):
    """A link in the site's header. Only the numbered parts have a subtitle."""

    page_name: str
    label: str
    subtitle: str = ""


NAVIGATION_LINKS = [
    NavigationLink("part-1", "I", "Identification"),
    NavigationLink("part-2", "II", "Spend"),
    NavigationLink("part-3", "III", "Lift"),
    NavigationLink("part-4", "IV", "Evidence"),
    NavigationLink("practice", "V", "Practice"),
    NavigationLink("lab", "Lab"),
    NavigationLink("your-data", "Your data"),
    NavigationLink("teach", "Teach"),
    NavigationLink("glossary", "Glossary"),
]
_SEQUENTIAL_PAGES = (*STORY_PAGES, "problems", "your-data")
"""Each of these pages ends with a link to the next."""
_ALL_PAGES = (*_SEQUENTIAL_PAGES, "teach", "glossary", "licences")

_WORDS_PER_MINUTE = 200
_STEPS_PER_MINUTE = 6
"""A reader looks at a figure for about ten seconds per step."""


@dataclass(frozen=True)
class Page:
    """A rendered Markdown file in templates/parts/. `name` is the file's stem."""

    name: str
    front_matter: dict[str, Any]
    body: Markup
    reading_minutes: int

    @property
    def sections(self) -> list[tuple[str, Markup]]:
        """The id and the HTML of each second-level heading."""
        headings = re.findall(r'<h2 id="([^"]+)">(.*?)</h2>', self.body)
        return [(heading_id, Markup(heading)) for heading_id, heading in headings]

    @property
    def glossary_entries(self) -> dict[str, GlossaryEntry]:
        return {} if self.name == "glossary" else find_linked_entries(self.body)


class Article(NamedTuple):
    """A page's front matter and its <article> element."""

    front_matter: dict[str, Any]
    html: Markup


def render_articles(scenes: Sequence[Scene], include_solutions: bool = True) -> dict[str, Article]:
    """Render every page in templates/parts/, and return them by name, in reading order."""
    pages = {name: _render_page(name, scenes, include_solutions) for name in _ALL_PAGES if name != "index"}
    # The index is rendered last, because its table of contents has the parts' reading times.
    parts = [pages[link.page_name] for link in NAVIGATION_LINKS if link.subtitle]
    pages["index"] = _render_page("index", scenes, include_solutions, parts)
    next_pages = {name: pages[next_name] for name, next_name in pairwise(_SEQUENTIAL_PAGES)}
    return {
        name: Article(
            pages[name].front_matter,
            render_template("article.html", page=pages[name], next_page=next_pages.get(name)),
        )
        for name in _ALL_PAGES
    }


def render_standalone_scene(scene: Scene) -> Markup:
    """Render the body of a scene's own page."""
    story_url = "teach.html" if scene.part is None else f"{STORY_PAGES[scene.part]}.html#scene-{scene.slug}"
    entries = find_linked_entries(scene.full_text)
    body = str(
        render_template("standalone_scene.html", scene=scene, story_url=story_url, glossary_entries=entries)
    )
    for entry_id in entries:
        body = body.replace(f'href="glossary.html#{entry_id}"', f'href="#term-{entry_id}"')
    # The page may be in a frame, where a link to another page would replace the scene.
    return Markup(re.sub(r'(<a [^>]*?href="[^#"][^>]*)>', r'\1 target="_blank">', body))


def render_licences() -> Markup:
    return render_template("licences.html", licences=collect_licences())


class _HtmlStash:
    """Holds finished HTML behind placeholder comments, so that the Markdown parser does not alter it."""

    def __init__(self) -> None:
        self._blocks: list[str] = []

    def wrap_renderer(self, render: Callable[..., str]) -> Callable[..., Markup]:
        """Return a function that stashes the output of `render`, and returns its placeholder."""

        def render_placeholder(*args: Any, **kwargs: Any) -> Markup:
            self._blocks.append(render(*args, **kwargs))
            return Markup(f"<!--{len(self._blocks) - 1}-->")

        return render_placeholder

    def restore_blocks(self, html: str) -> Markup:
        return Markup(re.sub(r"<!--(\d+)-->", lambda match: self._blocks[int(match[1])], html))


def _render_page(
    name: str, scenes: Sequence[Scene], include_solutions: bool, parts: Sequence[Page] = ()
) -> Page:
    """Render templates/parts/NAME.md. `parts` are the pages that its `contents()` lists."""
    file = TEMPLATES_DIRECTORY / "parts" / f"{name}.md"
    front_matter, source = read_front_matter(file)
    scenes_by_slug = {scene.slug: scene for scene in scenes}
    included_scenes: list[Scene] = []

    def render_scene(slug: str) -> str:
        included_scenes.append(scenes_by_slug[slug])
        return render_template("scene.html", scene=scenes_by_slug[slug], is_standalone=False)

    def get_readouts(slug: str, **overrides: Any) -> dict[str, Readout]:
        if not overrides:
            return scenes_by_slug[slug].readouts
        job = create_simulation_job(find_scene_directory(slug), {SHOWN_RUN: overrides})
        _, result = job.get_result()["runs"][SHOWN_RUN]
        return deserialize_readouts(result)

    html_renderers: dict[str, Callable[..., str]] = {
        "opening": lambda: render_template("page_header.html", front_matter=front_matter),
        "scene": render_scene,
        "gallery": lambda: _render_gallery(scenes, include_solutions),
        "contents": lambda: render_template("contents.html", parts=parts),
        "upload": lambda: render_template("upload.html", options=OPTIONS),
        "licences": render_licences,
        "listing": lambda file_name: highlight_code(read_listing(file_name), "python"),
        "program": lambda file_name: highlight_code(read_lab_code(file_name), "python"),
        "output": lambda file_name: highlight_code(create_listing_job(file_name).get_result(), "text"),
    }
    stash = _HtmlStash()
    markdown = render_jinja(
        file,
        source,
        numbers=get_readouts,
        solutions=include_solutions,
        lab=render_lab_link,
        lab_code=read_lab_code,
        shapes=PRESET_SHAPES,
        **{function_name: stash.wrap_renderer(render) for function_name, render in html_renderers.items()},
    )
    body = stash.restore_blocks(render_markdown(markdown))
    return Page(name, front_matter, body, _estimate_reading_minutes(markdown, included_scenes))


def _render_gallery(scenes: Sequence[Scene], include_solutions: bool) -> Markup:
    part_headings = [f"Part {link.label}: {link.subtitle}" for link in NAVIGATION_LINKS if link.subtitle]
    headings = ["Opening", *part_headings, "The lab", "Added scenes"]
    parts = [*range(len(STORY_PAGES)), None]
    sections = [
        (heading, [scene for scene in scenes if scene.part == part])
        for heading, part in zip(headings, parts, strict=True)
    ]
    return render_template("gallery.html", sections=sections, include_solutions=include_solutions)


def _estimate_reading_minutes(markdown: str, scenes: Sequence[Scene]) -> int:
    steps = [step for scene in scenes for step in scene.steps]
    word_count = len(markdown.split()) + sum(len(step.body.striptags().split()) for step in steps)
    return round(word_count / _WORDS_PER_MINUTE + len(steps) / _STEPS_PER_MINUTE)
