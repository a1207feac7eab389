"""The built site's files."""

import base64
import io
import json
import re
import unicodedata
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
import vl_convert
from fontTools.ttLib import TTFont
from PIL import Image

from benchmarks.pages import measure_transfer_sizes
from dmlexplainer.builder.paths import SITE_DIRECTORY
from dmlexplainer.scene.settings import resolve_settings

from support.built_site import read_meta_tags
from support.pages import SIMULATIONS

PREVIEW_FIGURE_LEFT = 430
"""A preview's figure is to the right of this pixel column."""
EXPECTED_LICENCE_PHRASES = {
    "hiwire": "3.2. Distribution of Executable Form",
    "Python": "Python Software Foundation License Version 2",
    "Emscripten": "Permission is hereby granted",
    "libffi": "Anthony Green",
    "zstd": "Meta Platforms",
    "MiniLZ4": "Pierre Curto",
    "stackframe": "Eric Wendelin",
    "NumPy": "NumPy Developers",
    "vega": "University of Washington",
    "codemirror": "Marijn Haverbeke",
    "fontsource": "Open Font License",
}


@pytest.fixture(scope="module")
def pages(site):
    """The HTML of every page, by its resolved path."""
    html_by_path = {path.resolve(): path.read_text() for path in site.rglob("*.html")}
    assert len(html_by_path) > len(SIMULATIONS)
    return html_by_path


def test_every_link_is_relative_and_has_a_valid_target(pages):
    for path, html in pages.items():
        assert not re.search(r'src="(https?:)?//|<link[^>]+href="http', html)
        for href in set(re.findall(r'(?:href|src)="(?!https:|data:)([^"]+)"', html)):
            url = urlsplit(unescape(href))
            target = (path.parent / url.path).resolve() if url.path else path
            assert target.is_file() and not url.path.startswith("/"), (path.name, url)
            if url.fragment and not url.fragment.startswith("code="):
                assert f'id="{url.fragment}"' in pages[target], (path.name, url)
            if url.query:
                settings = {name: value for name, value in parse_qsl(url.query) if name != "step"}
                assert resolve_settings(SIMULATIONS[target.stem].settings, settings)


def test_every_page_has_a_distinct_title_description_and_preview(pages):
    tags_by_path = {path: read_meta_tags(path) for path in pages}
    previews = {(path.parent / tags["og:image"]).read_bytes() for path, tags in tags_by_path.items()}
    assert len(previews) == len(pages)
    for name in ("og:title", "og:description"):
        assert len({tags[name] for tags in tags_by_path.values()}) == len(pages)
    for png in previews:
        image = Image.open(io.BytesIO(png))
        assert image.size == (1200, 630)
        assert np.asarray(image.convert("L"))[:, PREVIEW_FIGURE_LEFT:].std() > 12  # it is not blank


def test_no_tex_jinja_or_markdown_is_left_unrendered(pages):
    for path, html in pages.items():
        text = re.sub(r"(?s)<(script|svg|pre).*?</\1>|<[^>]+>", "", html)
        assert re.findall(r"\\[a-z(]+|\{[{%.]|\]\(|:::|\*\*", text) == [], path.name


def test_gallery_has_a_thumbnail_an_answer_and_a_misconception_for_every_scene(site):
    html = (site / "teach.html").read_text()
    counts = [html.count(text) for text in ('class="thumbnail"', "disclosure answer", "Misconception:")]
    assert counts == [len(SIMULATIONS)] * 3


def test_lesson_plans_add_up_to_their_durations(site):
    plan_tables = (site / "teach.html").read_text().split("<table>")[1:4]
    total_minutes = [sum(map(int, re.findall(r"<tr>\s*<td>(\d+)</td>", table))) for table in plan_tables]
    assert total_minutes == [20, 90, 45]


def test_only_the_lab_references_the_editor_or_its_library(site, pages):
    paths = [path for path, html in pages.items() if re.search(r"assets/(lab|library)\.", html)]
    assert sorted(paths) == [site.resolve() / "lab.html", site.resolve() / "scenes" / "lab.html"]
    assert "cm-content" not in next(site.glob("assets/page.*.js")).read_text()


@pytest.mark.parametrize(
    ("work_name", "expected_phrase"), EXPECTED_LICENCE_PHRASES.items(), ids=EXPECTED_LICENCE_PHRASES
)
def test_licences_page_has_the_full_text(site, work_name, expected_phrase):
    licences = re.findall(
        r"(?s)<summary>(.*?)</summary>(.*?)</details>", (site / "licences.html").read_text()
    )
    assert any(work_name in heading and expected_phrase.lower() in text.lower() for heading, text in licences)


def test_page_and_vl_convert_have_the_same_vega_version():
    packages = json.loads((SITE_DIRECTORY / "package-lock.json").read_text())["packages"]
    assert packages["node_modules/vega"]["version"] == vl_convert.get_vega_version()


def test_maths_font_has_every_character_and_its_italic_form(site, pages):
    font_base64 = re.search(r"base64,([^)]+)", next(site.glob("assets/maths.*.css")).read_text())[1]
    font_characters = set(map(chr, TTFont(io.BytesIO(base64.b64decode(font_base64))).getBestCmap()))
    mathml = "".join(formula for html in pages.values() for formula in re.findall("<math.*?</math>", html))
    used_characters = set(unescape(re.sub("<.*?>", "", mathml)))
    assert used_characters <= font_characters

    used_letters = {unicodedata.normalize("NFKC", character) for character in used_characters}
    used_italics = {
        character
        for character in map(chr, range(0x1D400, 0x1D800))
        if "MATHEMATICAL ITALIC" in unicodedata.name(character, "")
        and unicodedata.normalize("NFKC", character) in used_letters
    }
    assert {"𝜙", "𝛤", "𝛥"} <= used_italics <= font_characters


def test_transfer_sizes_are_within_their_budgets(site):
    runtime_bytes, first_screen_bytes, (_, largest_page_bytes) = measure_transfer_sizes(site)
    assert runtime_bytes < 7e6 and first_screen_bytes < 150e3 and largest_page_bytes < 900e3
