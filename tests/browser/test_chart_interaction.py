"""Tooltips, pinned rows and dragging, by mouse, touch and keyboard."""

import re

import pytest

from support.pages import SIMULATIONS

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


def get_centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


GET_DOT_COLUMNS = """() => [...document.querySelectorAll(".live-chart .role-mark > :first-child")]
    .flatMap((first) => first.__data__.mark.items).filter((item) => item.datum.members)"""


def get_path_start(locator):
    """Where a path begins: on the first of the dots that it draws."""
    return locator.evaluate(
        """(path) => {
            const { x, y } = path.getPointAtLength(0).matrixTransform(path.getScreenCTM());
            return [x, y];
        }"""
    )


def dispatch_swipe(page, start, delta_x, delta_y):
    """A real touch, which the browser may take for scrolling."""
    devtools = page.context.new_cdp_session(page)
    for i in range(11):
        point = {"x": start[0] + delta_x * i / 10, "y": start[1] + delta_y * i / 10}
        devtools.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if i else "touchStart", "touchPoints": [point]}
        )
        page.wait_for_timeout(16)
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("input_method", ["mouse", "finger", "keyboard"])
def test_selecting_a_point_shows_tooltip_and_pins_it_in_every_panel(open_page, site_url, input_method):
    session = open_page(
        f"{site_url}/scenes/slope-morph.html?step=2",
        python=False,
        **(PHONE if input_method == "finger" else {}),
    )
    page, weeks = session.page, SIMULATIONS["slope-morph"].run({"runs": 10}).tables["weeks"]
    session.get_scene().wait_until_drawn()
    chart = page.locator("[data-panel=weeks]")
    if input_method == "keyboard":
        while page.evaluate("document.activeElement.dataset.panel") != "weeks":
            page.keyboard.press("Tab")
        for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
            page.keyboard.press(key)
    else:
        position = get_path_start(chart.locator(".live-chart .mark-path path").nth(3))
        (page.touchscreen.tap if input_method == "finger" else page.mouse.click)(*position)
    chart.locator(".tooltip:not(:empty)").wait_for()
    spend, revenue = map(
        float, re.findall(r": (\S+)", chart.locator(".tooltip").inner_text().replace("−", "-"))
    )
    assert (abs(weeks["spend"] - spend) + abs(weeks["revenue"] - revenue)).min() < 0.012
    week = weeks["week"][(abs(weeks["spend"] - spend) + abs(weeks["revenue"] - revenue)).argmin()]
    assert f"Week {week + 1}" in session.get_scene().wait_until_drawn().snapshot
    assert page.locator(".chart.active .pin").count() == 3
    assert page.locator('[data-step="2"].active').count() == 1
    page.keyboard.press("Escape")
    page.wait_for_selector(".pin", state="detached")


def test_dot_plot_tooltip_shows_interval_and_pins_dataset_in_each_row(open_page, site_url):
    session = open_page(f"{site_url}/scenes/playground.html", python=False)
    page, estimates = session.page, SIMULATIONS["playground"].run({}).tables["estimates"]
    session.get_scene().wait_until_drawn()
    page.mouse.click(*get_path_start(page.locator(".live-chart path[stroke-linecap=round]").first))
    page.wait_for_selector(".tooltip:not(:empty)")
    run, value, low, high = map(float, re.findall(r"\d[\d.]*(?![\d%])", page.inner_text(".tooltip")))
    row = (estimates["run"] == run - 1) & (estimates["method"] == "matching")
    assert (value, high - low) == pytest.approx(
        (estimates["estimate"][row][0], 3.92 * estimates["se"][row][0]), abs=0.11
    )
    assert page.locator(".pin").count() == 4


@pytest.mark.parametrize("width", [360, 1280])
def test_overflowing_dot_plot_draws_subset_and_reports_count(open_page, site_url, width):
    session = open_page(f"{site_url}/scenes/spend-scorecard.html?step=2", width=width, python=False)
    picture = session.get_scene().wait_until_drawn().snapshot
    dot_columns = session.page.evaluate(
        f"({GET_DOT_COLUMNS})().map((e) => [e.datum.dots, e.datum.rise / e.strokeWidth])"
    )
    reported_count = int(re.search(r"(\d+) (?:dots|of 300):", picture)[1])
    assert sum(dots for dots, _ in dot_columns) == 7 * reported_count < 7 * 300
    assert min(spacing for _, spacing in dot_columns) > 0.8


def test_out_of_range_estimates_are_counted_and_not_drawn(open_page, site_url):
    settings = {"n": 1000, "sharpness": 2, "propensity": "flexible", "outcome": "flexible"}
    session = open_page(
        f"{site_url}/scenes/playground.html?" + "&".join(f"{k}={v}" for k, v in settings.items())
    )
    session.get_scene().wait_until_live()
    counts = re.findall(
        r"← (\d+)|(\d+) →", "|".join(session.page.locator(".live-chart text").all_text_contents())
    )
    dots = session.page.evaluate(
        f"({GET_DOT_COLUMNS})().flatMap((e) => e.datum.members.map((m) => m.estimate))"
    )
    estimates = SIMULATIONS["playground"].run(settings).tables["estimates"]["estimate"]
    beyond = (estimates < min(dots) - 0.01) | (estimates > max(dots) + 0.01)
    assert 0 < beyond.sum() == sum(int(left or right) for left, right in counts) == len(estimates) - len(dots)


def test_line_is_draggable_by_mouse_and_keyboard(open_page, site_url):
    session = open_page(f"{site_url}/scenes/naive-slope.html?step=2")
    page, scene = session.page, session.get_scene().wait_until_live()
    handle = page.get_by_role("slider", name="True return per dollar, θ").first
    x, y = get_centre(handle)
    page.mouse.move(x + 45, y - 8)
    page.mouse.down()
    page.mouse.move(x + 45, y - 70, steps=4)
    page.mouse.up()
    dragged = scene.wait_until_idle().readouts["truth"]
    assert 0.8 < dragged < 1.4
    handle.press("ArrowDown")
    assert scene.wait_until_idle().readouts["truth"] == pytest.approx(dragged - 0.05)
    assert page.locator('[data-step="2"].active').count() == 1


def test_charts_after_fast_drag_match_fresh_render(open_page, site_url):
    paths = """() => [...document.querySelectorAll(".chart.active .live-chart")].map((chart) =>
        [...chart.querySelectorAll(".role-mark > path")].map((path) => path.getAttribute("d")).sort())"""
    session = open_page(f"{site_url}/scenes/orthogonality.html?step=3")
    page, scene = session.page, session.get_scene().wait_until_live()
    before = page.evaluate(paths)
    page.locator(".chart.active .drag-handle").first.evaluate(
        """async (grip) => {
            for (let i = 0; i < 12; i++) {
                grip.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" }));
                await new Promise(requestAnimationFrame);
            }
        }"""
    )
    scene.wait_until_idle()
    dragged = page.evaluate(paths)
    page.goto(page.get_attribute(".own-page", "href"))
    session.get_scene().wait_until_live()
    assert len(dragged) > 2 and before != dragged == page.evaluate(paths)


def test_dragged_curve_follows_pointer(open_page, site_url):
    session = open_page(f"{site_url}/scenes/plug-in.html?step=2&runs=20")
    page, scene = session.page, session.get_scene().wait_until_live()
    handle = page.locator("[data-panel=curves] .drag-handle")
    x, y = get_centre(handle)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 30, steps=3)
    page.mouse.up()
    assert float(scene.wait_until_idle().page.input_value("[name=penalty]")) < 5
    assert get_centre(handle)[1] == pytest.approx(y - 30, abs=8)


def test_phone_swipe_scrolls_and_only_handle_drags(open_page, site_url):
    session = open_page(f"{site_url}/part-3.html", **PHONE)
    page, scene = session.page, session.get_scene("sensitivity").go_to_step(1)
    chart, delta = page.locator("[data-panel=tipping]"), page.locator("#scene-sensitivity [name=delta]")
    for start in (get_centre(chart), get_centre(chart.locator(".drag-handle"))):
        before = page.evaluate("scrollY")
        dispatch_swipe(page, start, 4, -60)
        assert (delta.input_value(), page.evaluate("scrollY") > before + 20) == ("2", True)
        page.wait_for_timeout(500)
        scene.go_to_step(1)
    dispatch_swipe(page, get_centre(chart.locator(".drag-handle")), -75, 3)
    assert 6 < float(delta.input_value()) < 8


def test_phone_shows_only_current_step_controls(open_page, site_url):
    session = open_page(f"{site_url}/part-3.html", python=False, **PHONE)
    page, scene, observed = session.page, session.get_scene("sensitivity").go_to_step(1), set()
    get_visible_controls = """s => [[...s.querySelectorAll(".chart.active")].at(-1).dataset.panel,
        ...[...s.querySelectorAll("input")]
        .filter((i) => i.offsetWidth && i.getBoundingClientRect().bottom < innerHeight)
        .map((i) => i.name)].join(" ")"""
    for _ in range(40):
        page.evaluate(
            "scrollBy(0, 35); new Promise((next) => requestAnimationFrame(() => requestAnimationFrame(next)))"
        )
        observed.add(scene.element.evaluate(get_visible_controls))
    assert observed == {"tipping delta", "tipping", "contours c_y c_d", "pairs gamma"}
    scene.go_to_step(2).element.query_selector(".settings-toggle").click()
    assert scene.element.evaluate(get_visible_controls) == "tipping delta c_y c_d gamma seed"
