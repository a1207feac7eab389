"""Scrolling, streamed results, animation, stored results, and recovery from a failed Python worker."""

import re

import pytest

from support.built_site import read_scene_asset
from support.pages import SIMULATIONS, compute_native_readouts


def test_scroll_jump_and_reload_render_same_figure(open_page, site_url):
    session = open_page(f"{site_url}/part-2.html", python=False, reduced_motion="no-preference")
    scene = session.get_scene("slope-morph")
    scrolled = [scene.go_to_step(step).snapshot for step in (1, 2, 3)][-1]
    scene.go_to_step(6)
    assert scene.go_to_step(3).snapshot == scrolled
    session.page.reload()
    assert (
        session.get_scene("slope-morph")
        .wait_for_selector(':has([data-step="3"].active)')
        .wait_until_drawn()
        .snapshot
        == scrolled
    )


def test_long_run_streams_results_and_is_cancelled_by_change(open_page, site_url):
    session = open_page(
        f"{site_url}/scenes/playground.html?propensity=flexible&outcome=flexible&n=20000&runs=1000"
    )
    scene = session.get_scene()
    session.page.wait_for_function(
        "[...Array(60).keys()].slice(3).includes(+document.querySelector('[data-readout=runs]').dataset.value)"
    )
    assert scene.state == "running"
    assert re.fullmatch(
        r"Simulating: \d+ campaigns so far…", scene.wait_for_selector("[data-provisional]").status
    )
    light_settings = {"propensity": "linear", "outcome": "linear", "n": 1000, "runs": 10}
    assert scene.set_controls(**light_settings).wait_until_idle().readouts == compute_native_readouts(
        "playground", light_settings
    )


@pytest.mark.full
def test_repeated_runs_do_not_leak_heap_memory(open_page, site_url):
    session = open_page(f"{site_url}/scenes/cross-fitting.html?step=4")
    scene, heap = session.get_scene().wait_until_live(), []
    devtools = session.page.context.new_cdp_session(session.page)
    for seed in range(1, 41):
        scene.set_controls(seed=seed).wait_until_idle()
        if seed in (15, 40):
            session.page.request_gc()
            heap.append(devtools.send("Runtime.getHeapUsage")["usedSize"])
    assert heap[1] - heap[0] < 500_000


def test_second_worker_does_not_change_readouts(open_page, site_url):
    settings = {"propensity": "flexible", "outcome": "flexible", "runs": 400}
    session = open_page(
        f"{site_url}/scenes/playground.html", setup=lambda page: page.add_init_script(COUNT_DRAWS)
    )
    scene = session.get_scene().wait_until_live().set_controls(**settings).wait_until_idle()
    for seed in range(1, 4):  # by now, the second worker may have only just started
        if session.page.evaluate("window.draws"):
            break
        settings["seed"] = seed
        scene.set_controls(seed=seed).wait_until_idle()
    assert session.page.evaluate("window.draws") > 0
    assert scene.readouts == compute_native_readouts("playground", settings)


COUNT_DRAWS = """window.draws = 0;
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message) {
    window.draws += message.type === "draws";
    post.call(this, message);
};
Object.defineProperty(navigator, "hardwareConcurrency", { value: 4 });"""


def test_drag_reset_and_new_data_update_readouts(open_page, site_url):
    session = open_page(f"{site_url}/scenes/bias-maps.html?step=3")
    scene = session.get_scene().wait_until_live()
    default = scene.readouts
    box = session.page.locator("[data-panel=map] .live-chart").bounding_box()
    session.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    session.page.mouse.down()
    session.page.mouse.move(box["x"] + box["width"] + 20, box["y"], steps=4)
    session.page.mouse.up()
    assert scene.wait_until_idle().readouts["dr_bias"] == pytest.approx(10.96, abs=0.05)
    session.page.wait_for_url("**a=1&b=1**")
    assert scene.click(".reset").wait_until_idle().readouts == default
    assert scene.click(".new-data").wait_until_idle().readouts["dr_mean"] != default["dr_mean"]


def test_guess_and_mark_clicks_work_without_python(open_page, site_url):
    scene = open_page(f"{site_url}/scenes/memoriser.html", python=False).get_scene()
    assert "your guess" not in scene.wait_until_drawn().snapshot
    assert "your guess: Rise" in scene.set_controls(guess=0.75).go_to_step(4).snapshot
    session = open_page(f"{site_url}/index.html", python=False)
    scene = session.get_scene("six-graphs").go_to_step(1)
    session.page.locator("[data-panel=graphs] .live-chart text", has_text=re.compile("^4$")).click()
    assert "Revenue drives spend" in scene.wait_until_drawn().snapshot


def test_home_animation_autoplays_and_scrubs_without_python(open_page, site_url):
    phone = {"width": 375, "height": 640, "has_touch": True, "is_mobile": True}
    session = open_page(f"{site_url}/index.html", python=False, reduced_motion="no-preference", **phone)
    page, scene = session.page, session.get_scene("at-a-glance")
    slider, r = page.locator("[name=removed]"), SIMULATIONS["at-a-glance"].run({}).readouts
    for part in (page.locator("h1"), page.locator(".subtitle"), slider):
        box = part.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= phone["height"]
    page.wait_for_function("document.querySelector('[name=removed]').value > 0.05")
    for removed, slope in ((0.5, "once"), (1, "twice"), (0, "raw")):
        scene.set_controls(removed=removed).page.wait_for_timeout(100)
        assert str(r[slope]) in scene.wait_until_drawn().get_text("[data-panel=weeks] .live-chart")
        assert float(slider.input_value()) == removed


@pytest.mark.parametrize("slug", ["wide-data", "real-data"])
def test_precomputed_scene_shows_every_cell_without_python(open_page, site_url, site, slug):
    session = open_page(f"{site_url}/scenes/{slug}.html?step=3")
    scene = session.get_scene()
    for cell in read_scene_asset(site, slug)["storedRuns"]:
        scene.set_controls(**cell["settings"]).wait_until_idle().wait_until_drawn()
        assert scene.readouts == {name: r["value"] for name, r in cell["result"]["readouts"].items()}
        assert (scene.state, scene.find_text_defects()) == ("static", [])
    assert "when the site was built" in scene.status
    assert not session.runtime_requests


def test_learners_scene_uses_stored_results_and_does_not_refit_for_tree_count(open_page, site_url):
    session = open_page(f"{site_url}/scenes/learners.html?step=3")
    scene = session.get_scene().wait_until_drawn()
    default = scene.readouts
    assert scene.set_controls(trees=5).wait_until_idle().readouts["trees_mean"] > default["trees_mean"] + 0.1
    assert scene.state == "static" and not session.runtime_requests
    scene.set_controls(seed=5, runs=1000).wait_for_selector("[data-state=running]:not([data-stale])")
    session.page.wait_for_function("document.querySelector('[data-readout=runs]').dataset.value > 5")
    done = scene.readouts["runs"]
    assert scene.set_controls(trees=60).wait_for_selector(":not([data-stale])").readouts["runs"] >= done
    assert scene.click(".reset").wait_until_idle().readouts == default
    session.page.wait_for_timeout(500)
    assert (scene.state, scene.readouts) == ("static", default)


def test_static_chart_is_shown_only_at_its_own_step(open_page, site_url):
    held_routes = []
    scene = open_page(
        f"{site_url}/scenes/slope-morph.html?step=4",
        python=False,
        setup=lambda page: page.route("**/vega.*.js", lambda route: held_routes.append(route)),
    ).get_scene()
    drawings = scene.page.locator(".chart.active .static-chart svg:visible")
    scene.wait_for_selector(":has(.chart.active .static-chart.outdated)")
    assert drawings.count() == 0
    scene.page.locator("[data-step-index]").last.click()
    assert drawings.count() == scene.page.locator(".chart.active").count() > 0


def truncate_response(route):
    route.fulfill(body=route.fetch().body()[:300_000])


def corrupt_response(route):
    body = route.fetch().body()
    route.fulfill(body=body[:200_000] + b"AAAA" * 50 + body[200_200:])


@pytest.mark.parametrize(
    "damage_response",
    [lambda route: route.abort(), truncate_response, corrupt_response],
    ids=["blocked", "cut", "corrupt"],
)
@pytest.mark.sample("corrupt")
def test_failed_download_is_reported_and_retry_recovers(open_page, site_url, damage_response):
    # The damaged copy stays at its address, as it would in a cache.
    session = open_page(
        f"{site_url}/scenes/naive-slope.html",
        setup=lambda page: page.route(re.compile(r"numpy-1\.\w+\.js$"), damage_response),
    )
    scene = session.get_scene().wait_for_selector("[data-state=error]")
    assert "Python could not run" in scene.status
    assert "Fitted 1.41" in scene.wait_until_drawn().snapshot
    session.page.get_by_role("button", name="Retry").click()
    assert (
        scene.wait_for_selector("[data-state=live]").set_controls(theta=1).wait_until_idle().readouts["truth"]
        == 1
    )


@pytest.mark.full
def test_terminated_worker_times_out_and_next_run_recovers(open_page, site_url):
    session = open_page(f"{site_url}/scenes/playground.html?runs=10")
    scene = (
        session.get_scene()
        .wait_until_live()
        .set_controls(runs=1000)
        .wait_for_selector("[data-state=running]")
    )
    session.page.workers[0].evaluate("setTimeout(() => close())")
    assert "stopped answering" in scene.wait_for_selector("[data-state=error]").status
    assert scene.set_controls(runs=20).wait_for_selector("[data-state=live]").readouts["runs"] == 20
