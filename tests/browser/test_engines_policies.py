"""Content security policies and sandboxed frames, in Chromium, Firefox and WebKit."""

from xml.etree import ElementTree

import pytest

from tools.browser import serve_directory

from support.pages import read_documented_csp
from support.tab_assertions import assert_matches_native, compute_foreground_fraction


def test_figure_shrinks_to_fit_short_frame(tab, site_url, open_sandboxed_frame):
    open_sandboxed_frame(f"{site_url}/scenes/learners.html?step=2")
    tab.wait_for_selector("dml-scene:not([data-busy]) [data-panel=estimates] .live-chart")
    bottom_edges = "all => all.map(s => document.querySelector(s).getBoundingClientRect().bottom)"
    chart_bottom, frame_bottom = tab.evaluate(bottom_edges, ["[data-panel=estimates]", ".panel-frame"])
    assert chart_bottom <= frame_bottom + 1


@pytest.mark.sample("chromium|firefox")
def test_site_runs_under_documented_csp(tab, site):
    with serve_directory(site, read_documented_csp()) as host_url:
        tab.goto(f"{host_url}/scenes/naive-slope.html")
        assert_matches_native(tab, "naive-slope", seed=3)
        tab.click(".share summary")
        assert compute_foreground_fraction(tab.download_file("[data-save=png]")) > 0.01
        tab.goto(f"{host_url}/your-data.html")
        tab.click("[data-sample]")
        tab.wait_for_selector("dml-upload[data-state=done]")


@pytest.mark.parametrize(
    ("removed_directive", "notice"),
    [
        (" 'unsafe-eval'", ".blocked .csp-blocked"),
        (" 'unsafe-inline'", ".blocked .csp-blocked"),
        (" worker-src data:;", ".status:has(.retry[hidden]):is([data-state=error] *)"),
    ],
)
def test_stricter_csp_is_reported_as_the_cause(tab, site, removed_directive, notice):
    with serve_directory(site, read_documented_csp().replace(removed_directive, "")) as host_url:
        tab.goto(f"{host_url}/scenes/naive-slope.html?seed=3")
        tab.wait_for_selector(notice)
        assert "content-security policy" in tab.get_text(notice)
        assert tab.evaluate("() => document.querySelector('.chart').offsetWidth") > 500


def test_embed_downloads_csv_under_documented_host_csp(tab, site_url, origin, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<iframe width=1000 height=560 src="{site_url}/scenes/overlap.html"></iframe>'
    )
    with serve_directory(tmp_path, f"frame-src {origin} blob:") as host_url:
        tab.goto(host_url)
        tab.enter_frame()
        tab.wait_for_selector(".live-chart svg")
        tab.click(".share summary")
        assert tab.download_file("[data-save=csv]").startswith(b"start,treated,")


def test_strict_sandbox_offers_fallbacks_for_links_and_downloads(tab, open_sandboxed_frame, site_url):
    open_sandboxed_frame(f"{site_url}/scenes/naive-slope.html")
    assert_matches_native(tab, "naive-slope", theta=1, seed=3)
    tab.click("header a")
    assert tab.get_text(".note").endswith(f"{site_url}/part-2.html#scene-naive-slope")
    tab.click(".share summary")
    for kind, shown in (("png", ".share img"), ("svg", ".share textarea:not([hidden])")):
        tab.click(f"[data-save={kind}]")
        tab.wait_for_selector(".share [role=status] button")
        tab.click(".share [role=status] button")
        tab.wait_for_selector(shown)
    drawing = tab.evaluate("() => document.querySelector('textarea').value")
    assert "Truth 1.00" in "".join(ElementTree.fromstring(drawing).itertext())


def test_glossary_term_opens_inside_frame(tab, open_sandboxed_frame, site_url):
    open_sandboxed_frame(f"{site_url}/scenes/bad-controls.html")
    step = tab.evaluate("() => document.querySelector('.term').closest('[data-step]').dataset.step")
    tab.click(f'[data-step-index="{int(step) - 1}"]')
    tab.click(".term")
    assert "Mediator. A variable on the path" in tab.get_text("[data-step].active .definition.open")
    tab.click(".term")
    tab.wait_for_selector("[data-step].active .definition:not(.open)")


@pytest.mark.full
def test_upload_page_works_in_tab_that_inherits_sandbox(tab, open_sandboxed_frame, site_url):
    open_sandboxed_frame(f"{site_url}/scenes/naive-slope.html", "allow-scripts allow-popups")
    tab.follow_link("header a")
    tab.click("nav [href='your-data.html']")
    tab.wait_for_selector("dml-upload:defined")
    tab.click("[data-sample='campaign.csv']")
    tab.wait_for_selector("dml-upload[data-state=done]")
    tab.click("[name=controls][value=recency]")
    tab.wait_for_selector("dml-upload[data-state=ready]")
    tab.click("form .primary")
    tab.wait_for_selector("dml-upload[data-state=done]")
