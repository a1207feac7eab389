"""Scenes, rendering and the upload page in Chromium, Firefox and WebKit."""

import json

import pytest

from dmlexplainer.analysis import estimate
from dmlexplainer.builder.content.scene_builder import STORY_PAGES
from tools.tabs import wait_until

from support.pages import LIVE_SLUGS, PAGE_NAMES, get_page_name, get_reduced_runs
from support.tab_assertions import assert_matches_native, wait_for_readouts
from support.tables import make_customers, to_xlsx_bytes


@pytest.mark.parametrize("name", [name for name in PAGE_NAMES if name != "lab"])  # which has tests of its own
@pytest.mark.sample("firefox-(?!part-3)|webkit-part-3")
def test_live_scenes_match_native_python(tab, site_url, name, request):
    if request.node.callspec.params["tab"] == "chromium" and name in STORY_PAGES:
        pytest.skip("test_every_scene.py does this in Chromium.")
    tab.goto(f"{site_url}/{name}.html")
    assert tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    for slug in (slug for slug in LIVE_SLUGS if get_page_name(slug) == name):
        assert_matches_native(tab, slug, **get_reduced_runs(slug), seed=77)
        tab.wait_for_selector(f"dml-scene[name={slug}] .live-chart svg")


@pytest.mark.parametrize("kind", ["directory", "whole", "scene"])
@pytest.mark.sample("firefox-directory|webkit-scene|firefox-whole")
def test_scene_runs_from_file_url(tab, offline_files, kind):
    tab.goto(offline_files[kind].as_uri())
    assert_matches_native(tab, "naive-slope", theta=1, seed=3)
    fetched = tab.evaluate("() => performance.getEntriesByType('resource').map(e => e.name)")
    assert [name for name in fetched if name.startswith("http")] == []


@pytest.mark.sample("firefox|webkit")
def test_uploaded_workbook_is_analysed_and_report_downloads(tab, site_url, tmp_path):
    (tmp_path / "table.xlsx").write_bytes(to_xlsx_bytes(Customers=make_customers()))
    tab.goto(f"{site_url}/your-data.html")
    tab.choose_file("[type=file]", tmp_path / "table.xlsx")
    tab.wait_for_selector("dml-upload[data-state=ready]")
    tab.evaluate(
        "() => { const [f] = document.forms; f.outcome.value = 'sales'; f.treatment.value = 'offer' }"
    )
    tab.click("[name=controls][value=age]")
    tab.click("form .primary")
    tab.wait_for_selector("dml-upload[data-state=done]")
    shown = float(tab.evaluate("() => document.querySelector('.report').dataset.estimate"))
    native = estimate(tmp_path / "table.xlsx", "sales", "offer", ["age"])
    assert shown == pytest.approx(native.estimate, abs=1e-6)
    headline = tab.get_text(".headline")
    (tmp_path / "report.html").write_bytes(tab.download_file(".save"))
    tab.goto((tmp_path / "report.html").as_uri())
    assert tab.get_text(".headline") == headline
    assert tab.evaluate("() => document.querySelectorAll('svg').length") == 6


@pytest.mark.full
def test_long_drag_updates_figure_and_url_to_final_value(tab, site_url):
    tab.goto(f"{site_url}/scenes/naive-slope.html")
    wait_for_readouts(tab, "naive-slope")
    tab.evaluate(
        """async () => {
            const slider = document.querySelector("[name=theta]");
            for (let i = 0; i <= 300; i++) {
                slider.value = i % 2 ? 0.25 : 1.5;
                slider.dispatchEvent(new Event("input", { bubbles: true }));
                await new Promise((next) => setTimeout(next));
            }
        }"""
    )
    assert wait_for_readouts(tab, "naive-slope")["truth"] == 1.5
    assert wait_until(lambda: tab.evaluate("() => location.search === '?theta=1.5'"))


@pytest.mark.parametrize("slug", ["playground", "six-graphs"])
@pytest.mark.sample("firefox-six-graphs")
def test_arrow_keys_do_not_break_scene_without_steps(tab, site_url, slug):
    tab.goto(f"{site_url}/scenes/{slug}.html")
    for key in ("ArrowRight", "ArrowLeft"):
        tab.press_key(key)
        assert_matches_native(tab, slug, seed=len(key))


@pytest.mark.parametrize(("theme", "expected_rgb"), [("light", [95, 89, 79]), ("dark", [172, 168, 159])])
def test_marks_use_theme_colours(tab, site_url, theme, expected_rgb):
    tab.goto(f"{site_url}/scenes/naive-slope.html?theme={theme}")
    tab.wait_for_selector(".live-chart svg")
    fill = "() => getComputedStyle(document.querySelector('.live-chart [fill=\"var(--muted)\"]')).fill"
    assert json.loads(f"[{tab.evaluate(fill)[4:-1]}]") == expected_rgb


def test_mathml_accents_have_letter_width(tab, site_url):
    tab.goto(f"{site_url}/part-3.html")
    widths = tab.evaluate(
        """() => {
            for (const fold of document.querySelectorAll("details")) fold.open = true;
            return [...document.querySelectorAll("mover > mo:last-child")].map((accent) =>
                accent.getBoundingClientRect().width / parseFloat(getComputedStyle(accent).fontSize));
        }"""
    )
    assert min(widths) > 0.15 and max(widths) < 0.75
