"""Scenes in frames on other sites, query strings, and the share menu."""

import csv
import io
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from dmlexplainer.builder.paths import SITE_DIRECTORY
from tools.browser import serve_directory

from support.pages import SceneDriver


@pytest.fixture
def open_host_page(tmp_path, open_page):
    """Opens a page on another origin."""
    with serve_directory(tmp_path) as host_url:

        def open_html(html, **options):
            (tmp_path / "index.html").write_text(f'<!doctype html><link rel="icon" href="data:,">{html}')
            return open_page(host_url.replace("127.0.0.1", "localhost"), **options)

        yield open_html


def test_sandboxed_frames_start_python_only_on_interaction(open_host_page, site_url):
    slugs = ["naive-slope", "two-seasons", "dashboard", "overlap", "holdout"]
    frames = "".join(
        f'<iframe sandbox="allow-scripts" width=700 height=440 src="{site_url}/scenes/{s}.html"></iframe>'
        for s in slugs
    )
    session = open_host_page(
        f"<script>heights = {{}}; "
        f"onmessage = ({{data}}) => heights[data.scene] = data.height</script>{frames}",
        height=1400,
    )
    scenes = [SceneDriver(frame).wait_until_drawn() for frame in session.page.main_frame.child_frames]
    assert not session.runtime_requests
    assert scenes[0].set_controls(theta=1.5).wait_for_selector("[data-state=live]").readouts["truth"] == 1.5
    assert [scene.state for scene in scenes[1:]] == ["static"] * 4
    assert len([request for request in session.requests if "/wasm-0." in request.url]) == 1
    heights = session.page.evaluate("heights")
    assert sorted(heights) == sorted(slugs)
    assert all(400 < height < 1500 for height in heights.values())
    assert session.errors == []


@pytest.mark.parametrize("slug", ["slope-morph", "playground", "sensitivity"])
@pytest.mark.sample("playground")
def test_auto_height_frame_converges_without_overflow(open_host_page, site_url, slug):
    widths = [360, 640, 760, 890, 1100]
    session = open_host_page(
        "<script>asked = 0; onmessage = ({ data, source }) => { asked++;"
        "[...document.body.children].find((f) => f.contentWindow === source).height = data.height }"
        "</script>"
        + "".join(
            f'<iframe width={w} height=680 src="{site_url}/scenes/{slug}.html"></iframe>' for w in widths
        ),
        width=4000,
    )
    scenes = [SceneDriver(frame).wait_until_drawn() for frame in session.page.main_frame.child_frames]
    session.page.wait_for_timeout(1500)
    assert len(widths) <= session.page.evaluate("asked") <= 3 * len(widths)
    hidden = "s => Math.max(...[s, s.querySelector('.pinned')].map((e) => e.scrollHeight - e.clientHeight))"
    assert max(scene.element.evaluate(hidden) for scene in scenes) <= 1


@pytest.mark.parametrize("width", [700, 900])
def test_fixed_height_frame_keeps_buttons_visible(open_host_page, site_url, width):
    page = open_host_page(
        f'<iframe width={width} height=680 src="{site_url}/scenes/slope-morph.html?step=3"></iframe>'
    ).page
    (frame,) = page.main_frame.child_frames
    SceneDriver(frame).wait_until_drawn()
    assert frame.get_by_role("button", name="Next").bounding_box()["height"] < 40
    assert frame.eval_on_selector(".stepper", "s => s.scrollWidth <= s.clientWidth")
    frame.click(".share summary")
    frame.click("[data-save=csv]")
    offer = frame.get_by_role("button", name="Show it here")
    offer.wait_for()
    page.wait_for_timeout(300)
    assert offer.bounding_box()["y"] < 680


def test_glossary_term_opens_without_javascript(open_host_page, site_url):
    page = open_host_page(
        f'<iframe sandbox="" width=900 height=680 src="{site_url}/scenes/bad-controls.html"></iframe>'
    ).page
    frame = page.frame_locator("iframe")
    frame.locator(".term").first.click()
    assert frame.locator(".definition:visible").inner_text().startswith("Mediator.")


def test_embed_runs_in_reveal_js_slide(open_host_page, site_url, tmp_path):
    shutil.copytree(SITE_DIRECTORY / "node_modules" / "reveal.js" / "dist", tmp_path / "reveal")
    session = open_host_page(
        '<link rel="stylesheet" href="reveal/reveal.css"><div class="reveal"><div '
        'class="slides"><section>Title</section>'
        f'<section><iframe data-src="{site_url}/scenes/slope-morph.html?theta=1&step=3" '
        'width="960" height="640"></iframe>'
        '</section></div></div><script src="reveal/reveal.js"></script><script>Reveal.initialize()</script>'
    )
    session.page.wait_for_function("Reveal.isReady()")
    session.page.keyboard.press("ArrowRight")
    frame = session.page.frame_locator("iframe")
    frame.locator("dml-scene[data-state=live]").wait_for()
    frame.get_by_role("button", name="Next").press("Enter")
    frame.locator('[data-step="4"].active').wait_for()
    assert frame.locator("[data-readout=truth]").get_attribute("data-value") == "1"


@pytest.mark.parametrize(("width", "height"), [(320, 640), (700, 500), (1000, 680), (1920, 1080)])
def test_embed_fits_viewport_without_scrolling(open_page, site_url, width, height):
    session = open_page(
        f"{site_url}/scenes/slope-morph.html?step=6", width=width, height=height, python=False
    )
    session.get_scene().wait_until_drawn()
    assert session.page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    ) == [width, height]
    for part in (".panels", ".stepper"):
        box = session.page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= height + 1


def test_invalid_query_values_use_defaults_and_are_escaped(open_page, site_url):
    markup = "%3Cimg%20src%3Dx%20onerror%3Dalert(1)%3E"
    session = open_page(
        f"{site_url}/scenes/slope-morph.html?n=1e12&theta={markup}&{markup}=1&step=99&seed=7"
        f"&runs={'9' * 5000}&theme=dark"
    )
    scene = session.get_scene().wait_until_live()
    assert "n=1e12: it must be a whole number from 125 to 8000" in scene.get_text(".note")
    assert "<img src=x" in scene.get_text(".note")
    assert session.page.locator("img").count() == 0
    assert (scene.readouts["truth"], scene.readouts["runs"]) == (0.5, 300)
    assert session.page.input_value("[name=seed]") == "7"
    assert session.page.get_attribute("html", "data-theme") == "dark"


def test_share_menu_exports_current_state(open_page, site_url):
    session = open_page(f"{site_url}/part-2.html")
    scene = (
        session.get_scene("slope-morph")
        .set_controls(theta=1.25, seed=7, runs=20)
        .wait_until_live()
        .go_to_step(4)
    )

    def copy_share_text(kind):
        return scene.click(f"[data-copy={kind}]").element.query_selector("textarea").input_value()

    def download_file(kind):
        with session.page.expect_download() as download:
            scene.click(f"[data-save={kind}]")
        return download.value.path().read_bytes()

    assert copy_share_text("link") == f"{site_url}/scenes/slope-morph.html?theta=1.25&runs=20&seed=7&step=4"
    assert copy_share_text("link").replace("&", "&amp;") in copy_share_text("iframe")
    program = copy_share_text("code") + "print(float(result.readouts['final_slope']))"
    printed = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert float(printed.splitlines()[-1]) == pytest.approx(scene.readouts["final_slope"], abs=1e-6)
    svg = download_file("svg").decode()
    assert "Truth 1.25" in "".join(ElementTree.fromstring(svg).itertext())
    assert "var(" not in svg
    assert len(Image.open(io.BytesIO(download_file("png"))).getcolors(10**6)) > 500
    rows = list(csv.DictReader(io.StringIO(download_file("csv").decode())))
    assert (len(rows), list(rows[0])[:3]) == (500, ["week", "demand", "spend"])
    linked = open_page(copy_share_text("link")).get_scene().wait_until_live()
    assert linked.readouts == scene.readouts
    assert linked.element.query_selector('[data-step="4"].active')
