"""Checks that apply to every live scene. The scenes of one page share a tab, and so one Python worker."""

import math
import random
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from dmlexplainer.builder.figures.node_renderer import run_node_command
from dmlexplainer.scene.settings import resolve_settings

from support.built_site import read_scene_asset
from support.pages import (
    LIVE_SLUGS,
    SIMULATIONS,
    PageSession,
    compute_native_readouts,
    get_page_name,
    get_reduced_runs,
    list_extreme_values,
)

SLUG_PARAMETERS = [
    pytest.param(slug, marks=pytest.mark.xdist_group(get_page_name(slug))) for slug in LIVE_SLUGS
]


@pytest.fixture(scope="module")
def get_story_session(browser_profile, site_url):
    sessions = {}

    def get_session(name):
        if name not in sessions:
            while sessions:
                sessions.popitem()[1].close()
            sessions[name] = PageSession(browser_profile, f"{site_url}/{name}.html")
        return sessions[name]

    yield get_session
    for session in sessions.values():
        session.close()


@pytest.fixture(scope="module", params=SLUG_PARAMETERS)
def slug(request):
    return request.param


@pytest.fixture
def scene(get_story_session, slug, origin):
    """The live scene, at a non-default seed and few runs. It must log no error and request no other host."""
    session = get_story_session(get_page_name(slug))
    scene = session.get_scene(slug)
    scene.initial_settings = scene.config["settings"] | {"seed": 4242} | (get_reduced_runs(slug))
    if slug == "lab":  # where one switch matters only with a learner other than the ridge
        scene.initial_settings["learner"] = "neighbours"
    scene.set_controls(**scene.initial_settings).wait_until_live()
    yield scene
    errors, session.errors[:] = list(session.errors), []
    assert errors == []
    assert session.hosts == {origin.removeprefix("http://")}


def test_readouts_match_native_python(scene, slug):
    assert scene.readouts == compute_native_readouts(slug, scene.initial_settings)
    assert "in your browser" in scene.status


def test_each_step_renders_a_distinct_repeatable_figure(scene):
    snapshots = [scene.go_to_step(step).snapshot for step in scene.steps]
    assert len(set(snapshots)) == len(snapshots)
    assert [scene.go_to_step(step).snapshot for step in reversed(scene.steps)] == snapshots[::-1]


@pytest.mark.sample("(?!learners|lab|bad-controls|who-responds)")
def test_extreme_settings_change_readouts_and_render_cleanly(scene):
    scene.go_to_step(scene.steps[-1])
    before, defects = scene.readouts, []
    for name, value in scene.initial_settings.items():
        if re.fullmatch(r"(spend|revenue)_(?!7$)\d+", name):  # one knot of a drawn curve stands for the rest
            continue
        for extreme in list_extreme_values(scene.config["controls"][name], value):
            if name == "runs" and extreme > 100:
                # Only the first batch: test_maximum_run_count_matches_native_python waits for them all.
                scene.set_controls(runs=extreme).wait_for_selector(":not([data-stale])")
                continue
            scene.set_controls(**{name: extreme}).wait_until_idle()
            assert scene.state == "live", (name, extreme, scene.status)
            assert all(map(math.isfinite, scene.readouts.values()))
            assert scene.readouts != before, (name, extreme)
            assert "NaN" not in scene.snapshot
            defects += [(name, extreme, defect) for defect in scene.find_text_defects()]
        scene.set_controls(**{name: value})
    assert defects == []


READ_SCENE_STATE = """scene => {
    const title = scene.querySelector(".titles > .active");
    return {
        step: [...title.parentNode.children].indexOf(title) + 1,
        activeStep: Number(scene.querySelector("[data-step].active")?.dataset.step ?? 1),
        panels: [...scene.querySelectorAll(".panel.active")].map((panel) => panel.dataset.panel),
        inputs: Object.fromEntries([...scene.querySelectorAll("input[name]:not([type=radio]:not(:checked))")]
            .map((input) => [input.name, input.type === "checkbox" ? String(input.checked) : input.value])),
        numbers: [...scene.querySelectorAll("[data-live]")].map((e) => [e.dataset.live, e.textContent]),
        conditions: [...scene.querySelectorAll("[data-if]")].map((e) => [Number(e.dataset.if), !e.hidden]),
        chartText: [...scene.querySelectorAll(".chart.active .live-chart text")]
            .map((text) => text.textContent).join("|"),
        link: scene.querySelector(".own-page").href,
        hasVerdict: scene.querySelector("[data-verdict]") !== null,
    };
}"""


def find_inconsistencies(scene, slug, values, conditions):
    """Return the names of the checks on which the page disagrees with itself or with CPython at `values`.

    The visibility of each conditional phrase is appended to `conditions`, to be evaluated in one Node call.
    """
    observed = scene.wait_until_idle().wait_until_drawn().element.evaluate(READ_SCENE_STATE)
    settings = {name: values[name] for name in scene.config["settings"]}
    native = SIMULATIONS[slug].run(settings).to_dict()["readouts"]
    conditions.append((observed["conditions"], [settings, native, native]))
    link = dict(parse_qsl(urlsplit(observed["link"]).query))
    linked = resolve_settings(
        SIMULATIONS[slug].settings, {name: link[name] for name in link.keys() & settings.keys()}
    )
    shown = resolve_settings(
        SIMULATIONS[slug].settings, {name: observed["inputs"][name] for name in settings}
    )
    truths = {native[name]["text"] for name in native if "truth" in name or name == "true_lift"}
    checks = {
        "readouts": scene.readouts == pytest.approx({n: r["value"] for n, r in native.items()}, abs=1e-6),
        "numbers": all(text == native[name]["text"] for name, text in observed["numbers"]),
        "link": settings.items() <= linked.items() and int(link.get("step", 1)) == observed["step"],
        "controls": settings.items() <= shown.items(),
        "step": observed["activeStep"] == observed["step"]
        and observed["panels"] == scene.config["steps"][observed["step"] - 1]["show"],
        "figure": set(re.findall(r"Truth ([^|]+)", observed["chartText"])) <= truths
        and "NaN" not in observed["chartText"],
        "guess": observed["hasVerdict"] == ("guess" in values) == ("guess" in link),
    }
    return [name for name, is_consistent in checks.items() if not is_consistent]


def draw_control_value(control, rng):
    if control["type"] != "number":
        return rng.choice(control.get("options", [True, False]))
    step_count = int((control["max"] - control["min"]) / control["step"])
    return round(control["min"] + control["step"] * rng.randint(0, step_count), 6)


@pytest.mark.sample("naive-slope|cross-fitting|playground|bad-controls|dashboard|launch")
def test_random_actions_keep_text_url_and_figure_consistent(scene, slug, get_story_session, site):
    rng, page, values = (
        random.Random(slug),
        get_story_session(get_page_name(slug)).page,
        dict(scene.initial_settings),
    )
    controls = {name: c for name, c in scene.config["controls"].items() if name not in ("runs", "code")}
    actions = (
        ["control"] * 4 + ["scroll", "key", "phone", "scroll", "desktop"] + ["guess"] * ("guess" in controls)
    )
    actions += ["reload"] * (rng.random() < 0.4)  # each starts Python again
    rng.shuffle(actions)
    conditions, expressions = [], read_scene_asset(site, slug)["textExpressions"]
    for number, action in enumerate(actions):
        if action in ("control", "guess"):
            name = "guess" if action == "guess" else rng.choice(list(controls))
            values[name] = draw_control_value(controls[name], rng)
            scene.set_controls(**{name: values[name]})
        elif action == "key":
            page.evaluate("document.activeElement.blur()")
            page.keyboard.press(rng.choice(["PageDown", "PageUp", "Space"]))
        elif action == "reload":
            page.reload()
            scene.element = get_story_session(get_page_name(slug)).get_scene(slug).element
        elif action != "scroll":
            page.set_viewport_size({"width": 390 if action == "phone" else 1440, "height": 844})
        if action not in ("control", "guess", "key"):
            scroll_to_fraction = "(e, f) => scrollBy(0, e.getBoundingClientRect().top + f * e.offsetHeight)"
            scene.element.evaluate(scroll_to_fraction, rng.random() * 0.7)
        page.evaluate("new Promise((next) => requestAnimationFrame(() => requestAnimationFrame(next)))")
        assert find_inconsistencies(scene, slug, values, conditions) == [], actions[: number + 1]
    evaluated = run_node_command("evaluateExpressions", [[expressions, *case] for _, case in conditions])
    for (visibilities, (settings, *_)), values_by_index in zip(conditions, evaluated, strict=True):
        assert [
            expressions[number]
            for number, visible in visibilities
            if visible != bool(values_by_index[number])
        ] == [], settings
    page.set_viewport_size({"width": 1440, "height": 900})
    final_snapshot = scene.go_to_step(scene.steps[-1]).snapshot
    # Crossing to the narrow layout and back draws every chart afresh.
    for width in (360, 1440):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_timeout(100)
        scene.wait_until_drawn()
    assert scene.go_to_step(scene.steps[-1]).snapshot == final_snapshot
    scene.click(".reset")


@pytest.mark.full
def test_maximum_run_count_matches_native_python(scene, slug):
    settings = {"runs": 1000} if "runs" in scene.initial_settings else {}
    expected = compute_native_readouts(slug, scene.initial_settings | settings)
    assert scene.set_controls(**settings).wait_until_idle().readouts == expected
