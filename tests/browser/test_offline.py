"""The built directory and the single-file exports, opened from disk with the network disabled."""

import pytest

from support.pages import SIMULATIONS

pytestmark = pytest.mark.xdist_group("chromium")
EXPECTED_SLOPE = float(SIMULATIONS["naive-slope"].run({"theta": 1, "seed": 3}).readouts["slope"])


@pytest.mark.parametrize("kind", ["directory", "whole", "scene"])
@pytest.mark.sample("directory|scene")
def test_offline_scene_runs_without_network_requests(open_page, offline_files, kind):
    assert offline_files[kind].stat().st_size < 25e6
    session = open_page(offline_files[kind].as_uri(), offline=True)
    scene = session.get_scene("naive-slope")
    assert scene.readouts["truth"] == (1 if kind == "scene" else 0.5)
    assert scene.set_controls(theta=1, seed=3).wait_until_live().readouts["slope"] == pytest.approx(
        EXPECTED_SLOPE, abs=1e-6
    )
    assert (session.errors, session.hosts) == ([], set())


def test_whole_export_has_valid_anchors_and_runs_analysis(open_page, offline_files):
    page = open_page(offline_files["whole"].as_uri(), offline=True).page
    ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
    links = page.eval_on_selector_all(
        "a[href]:not([href^=http], [download], [href*='#code='])", "all => all.map(a => a.hash.slice(1))"
    )
    assert len(ids) == len(set(ids))
    assert set(links) <= set(ids)
    page.get_by_role("button", name="Weekly ad spend").click()
    page.wait_for_selector("dml-upload[data-state=done]")
