"""Chart legibility at each width, accessibility, reading without JavaScript, and printing."""

import io

import pytest
from pypdf import PdfReader

from dmlexplainer.builder.content.scene_builder import STORY_PAGES

from support.accessibility import find_axe_violations
from support.pages import PAGE_NAMES, list_page_slugs

GET_VISIBLE_TEXTS = """all => all.map((e) => {
    e = e.cloneNode(true);
    e.querySelectorAll("[hidden]").forEach((withdrawn) => withdrawn.remove());
    return e.textContent;
})"""


def submit_guess(scene):
    for guess in scene.config["controls"].get("guess", {}).get("options", [])[-1:]:
        scene.set_controls(guess=guess)
    return scene


@pytest.mark.parametrize("width", [360, 768])
@pytest.mark.parametrize("name", STORY_PAGES)
@pytest.mark.sample(".*360")
def test_narrow_chart_text_has_no_clipping_overlap_or_small_fonts(open_page, site_url, name, width):
    page, defects = open_page(f"{site_url}/{name}.html", width=width, height=800, python=False), []
    for slug in list_page_slugs(name):
        scene = submit_guess(page.get_scene(slug))
        defects += [
            (slug, step, defect)
            for step in scene.steps
            for defect in scene.go_to_step(step).find_text_defects()
        ]
    assert defects == []


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("name", [*PAGE_NAMES, "scenes/slope-morph", "scenes/holdout"])
@pytest.mark.sample("index|(part-2|lab|your-data|glossary|scenes).*light")
def test_page_has_no_axe_violations(open_page, site_url, name, theme):
    page = open_page(f"{site_url}/{name}.html", color_scheme=theme, python=False).page
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert find_axe_violations(page, **({"runOnly": ["color-contrast"]} if theme == "dark" else {})) == []


@pytest.mark.parametrize("name", PAGE_NAMES)
def test_page_is_readable_without_javascript_at_320_px(open_page, site_url, name):
    page = open_page(f"{site_url}/{name}.html", width=320, java_script_enabled=False).page
    for fold in page.locator("details.disclosure > summary:visible").all()[:12]:
        fold.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    slugs = list_page_slugs(name)
    assert page.locator("dml-scene").count() == len(slugs)
    for slug in slugs:
        scene = page.locator(f"dml-scene[name={slug}]")
        assert scene.locator(".chart svg:visible").count() == scene.locator(".chart").count() > 0
        assert scene.locator(".chart svg:visible :is(path, line)").count() > 5
        assert scene.locator("[data-step]:visible").count() == scene.locator("[data-step]").count()
        assert scene.get_attribute("data-state") == "static"


def test_scene_is_keyboard_operable(open_page, site_url):
    session = open_page(f"{site_url}/scenes/bias-maps.html")
    scene, keys = session.get_scene().wait_until_live(), session.page.keyboard
    keys.press("ArrowRight")
    scene.wait_for_selector(':has([data-step="2"].active)')
    for _ in range(20):
        keys.press("Tab")
        if session.page.evaluate("document.activeElement.name") == "a":
            break
    keys.press("Home")
    assert scene.wait_until_idle().readouts["ipw_bias"] == pytest.approx(0, abs=1e-6)
    assert scene.element.query_selector('[data-step="2"].active')


def test_step_transition_animates_unless_motion_is_reduced(open_page, site_url):
    for motion, frames in (("no-preference", range(3, 200)), ("reduce", range(1, 3))):
        scene = (
            open_page(f"{site_url}/scenes/slope-morph.html?step=2", python=False, reduced_motion=motion)
            .get_scene()
            .wait_until_drawn()
        )
        observed = scene.element.evaluate(
            """async (scene) => {
                const seen = new Set();
                scene.querySelector('[data-step-index="2"]').click();
                do {
                    await new Promise(requestAnimationFrame);
                    seen.add(scene.querySelector(".live-chart svg").innerHTML);
                } while (scene.hasAttribute("data-busy"));
                return seen.size;
            }"""
        )
        assert observed in frames


@pytest.mark.parametrize(("width", "height"), [(1440, 900), (1920, 1080)])
@pytest.mark.parametrize("name", [name for name in STORY_PAGES if name != "lab"])
@pytest.mark.sample(".*1440")
def test_desktop_figure_is_large_and_controls_stay_in_viewport(open_page, site_url, name, width, height):
    session = open_page(f"{site_url}/{name}.html", width=width, height=height, python=False)
    measure = """scene => {
        const box = (e) => e.getBoundingClientRect();
        const panels = box(scene.querySelector(".panels"));
        const parts = [...scene.querySelectorAll(".titles, .control-panel input, .reset, .share summary")]
            .filter((e) => !e.matches(".hero [name=seed]"));
        const out = parts.filter((e) => !box(e).width || box(e).top < 0 || box(e).bottom > innerHeight + 1);
        return [panels.width * panels.height / innerWidth / innerHeight, out.map((e) => e.outerHTML)];
    }"""
    for slug in list_page_slugs(name):
        scene = session.get_scene(slug)
        panel_heights = set()
        for step in submit_guess(scene).steps:
            share, out_of_view = scene.go_to_step(step).element.evaluate(measure)
            assert (slug, step, share >= 0.4, out_of_view + scene.find_text_defects()) == (
                slug,
                step,
                True,
                [],
            )
            panel_heights.add(scene.element.eval_on_selector(".control-panel", "dock => dock.offsetHeight"))
        assert len(panel_heights) == 1, f"A step moves the figure of {slug}."


def test_print_output_has_each_step_figure_at_current_settings(open_page, site_url):
    session = open_page(f"{site_url}/part-2.html", color_scheme="dark")
    page = session.page
    session.get_scene("naive-slope").set_controls(theta=1.5).wait_until_live()
    pages = [sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
    text, titles = (
        " ".join("".join(pages).split()),
        page.locator(".titles > *").evaluate_all(GET_VISIBLE_TEXTS),
    )
    assert "The true return is 1.50" in titles
    assert [title for title in titles if "".join(title.split()) not in "".join(text.split())] == []
    assert len(pages) <= len(titles) / 3 + 8
    page.emulate_media(media="print")
    page.wait_for_selector(".print-figure")
    assert page.locator(":is(input, button, nav):visible").count() == 0
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
