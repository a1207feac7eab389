"""The table of contents, glossary terms, paging by keyboard, slide mode and the whole-site export."""

import pytest

from dmlexplainer.builder.content.scene_builder import get_scene_parts

from support.pages import get_page_name


def test_table_of_contents_tracks_scroll_and_links_to_sections(open_page, site_url):
    page = open_page(f"{site_url}/part-3.html", python=False).page
    page.click(".page-nav summary")
    assert page.locator(".page-nav a").all_inner_texts() == page.locator("h2").all_inner_texts()
    page.locator(".page-nav a").nth(5).click()
    page.locator(".current-section", has_text="6 of").wait_for()
    assert 0.5 < page.eval_on_selector(".page-nav progress", "bar => bar.value") < 0.9
    assert page.locator(".page-nav summary").bounding_box()["y"] == 0


def test_glossary_term_opens_inline_definition(open_page, site_url):
    page = open_page(f"{site_url}/part-1.html", python=False).page
    page.locator("a.term:visible", has_text="potential outcomes").first.click()
    assert page.url.endswith("part-1.html")
    assert (
        page.locator("p:has([aria-expanded=true]) + .definition")
        .inner_text()
        .startswith("Potential outcomes.")
    )


@pytest.mark.parametrize(
    ("width", "height", "key"), [(1440, 900, "Space"), (1920, 1080, "PageDown"), (390, 844, "PageDown")]
)
@pytest.mark.sample("1440")
def test_page_keys_visit_every_step(open_page, site_url, width, height, key):
    session = open_page(f"{site_url}/part-2.html", width=width, height=height, python=False)
    page, observed = session.page, set()
    in_view = """[...document.querySelectorAll("[data-step].active")].filter((card) => {
        const { top, bottom } = card.getBoundingClientRect();
        return top < innerHeight * 0.85 && bottom > innerHeight * 0.4;
    }).map((card) => card.closest("dml-scene").id + card.dataset.step)"""
    while page.evaluate("scrollY + innerHeight < document.body.scrollHeight - 2"):
        page.keyboard.press(key)
        page.wait_for_function("window.last === (window.last = scrollY)", polling=60)
        page.evaluate("window.last = -1")
        observed.update(page.evaluate(in_view))
    scenes = [session.get_scene(slug) for slug in get_scene_parts() if get_page_name(slug) == "part-2"]
    assert observed == {
        f"{scene.element.get_attribute('id')}{step}" for scene in scenes for step in scene.steps
    }


@pytest.mark.parametrize("slug", get_scene_parts())
@pytest.mark.sample("slope-morph|playground|sensitivity|six-graphs|learners|lab")
def test_slide_mode_fits_viewport_and_hides_prose(open_page, site_url, slug):
    session = open_page(f"{site_url}/scenes/{slug}.html?mode=slide", width=960, height=440, python=False)
    scene = session.get_scene().wait_until_drawn()
    overflow = "s => Math.max(s.scrollHeight - s.clientHeight, document.body.scrollWidth - innerWidth)"
    for step in scene.steps:
        assert scene.go_to_step(step).element.evaluate(overflow) <= 1
        box = session.page.locator(".panels").bounding_box()
        assert box["y"] + box["height"] <= 440 and box["height"] > 300
    assert session.page.locator(".step-text p:not(:has(button)):visible, .figure-data:visible").count() == 0


def test_slide_mode_defers_verdict_until_next_step(open_page, site_url):
    session = open_page(f"{site_url}/scenes/memoriser.html?mode=slide", width=1280, height=600, python=False)
    page = session.page
    session.get_scene().wait_until_drawn()
    page.get_by_role("radio", name="Stay put").click()
    assert "0.25" not in page.inner_text("body") and page.locator("[data-verdict]").count() == 0
    page.keyboard.press("ArrowRight")
    assert page.locator('[data-step="2"].active').count() == 1
    assert "You said “Stay put”" in page.inner_text("[data-verdict=wrong]")
    page.focus("[name=k]")
    page.keyboard.press("PageDown")
    assert (page.locator('[data-step="3"].active').count(), page.input_value("[name=k]")) == (1, "2")
    page.wait_for_url("**guess=0.5&step=3&mode=slide")


def test_slide_mode_defers_verdict_until_answer_step(open_page, site_url):
    session = open_page(f"{site_url}/scenes/dashboard.html?mode=slide&guess=0.2", python=False)
    scene = session.get_scene().wait_until_drawn()
    assert [scene.go_to_step(step).page.locator("[data-verdict]").count() for step in scene.steps] == [
        0,
        0,
        1,
    ]


@pytest.mark.parametrize("height", [667, 844])
@pytest.mark.parametrize(("name", "slug"), [("part-1", "bad-controls"), ("part-2", "wide-data")])
def test_phone_settings_panel_fits_viewport(open_page, site_url, name, slug, height):
    session = open_page(f"{site_url}/{name}.html", width=375, height=height, python=False)
    scene = session.get_scene(slug).go_to_step(2)
    scene.click(".settings-toggle")
    box = scene.element.query_selector(".control-panel .controls").bounding_box()
    text = scene.element.query_selector(".steps").bounding_box()
    assert (box["x"], box["width"]) == pytest.approx((text["x"], text["width"]), abs=1)
    assert box["y"] + box["height"] <= height + 1 and box["height"] > 100


def test_phone_featured_control_does_not_cover_step_text(open_page, site_url):
    scene = (
        open_page(f"{site_url}/part-3.html", width=390, height=844, python=False)
        .get_scene("sensitivity")
        .element
    )
    control, text = (
        scene.query_selector(part).bounding_box() for part in (".control-panel .controls", ".step-text")
    )
    assert control["y"] + control["height"] <= text["y"]


@pytest.mark.full
@pytest.mark.xdist_group("chromium")
def test_whole_export_supports_step_links_and_standalone_mode(open_page, offline_files):
    whole = offline_files["whole"].as_uri()
    session = open_page(f"{whole}?scene=slope-morph&theta=1&step=4#scene-slope-morph")
    scene = (
        session.get_scene("slope-morph")
        .wait_for_selector(':has([data-step="4"].active)')
        .wait_for_selector("[data-state=live]")
    )
    session.page.goto(scene.element.query_selector(".own-page").get_attribute("href"))
    assert session.page.locator("dml-scene").count() == 1
    assert (
        session.get_scene()
        .wait_for_selector(':has([data-step="4"].active)')
        .wait_until_live()
        .readouts["truth"]
        == 1
    )
    session.page.get_by_role("link", name="The full story").click()
    session.page.wait_for_selector("#scene-playground", state="attached")
    assert session.errors == []
