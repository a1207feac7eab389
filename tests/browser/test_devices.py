"""Old browsers, phones and system sleep, emulated in Chromium."""

import json
import subprocess

import pytest

from dmlexplainer.builder.paths import SITE_DIRECTORY

from support.pages import RUNTIME_ASSET_PATTERN, compute_native_readouts, inject_script

PHONE = {"has_touch": True, "is_mobile": True}


def run_node(*arguments):
    return subprocess.run(
        ["node", *arguments], cwd=SITE_DIRECTORY, capture_output=True, text=True, check=False
    ).stdout


def test_compatibility_check_reports_unsupported_features(tmp_path):
    for name, text in {
        "tsconfig.json": (SITE_DIRECTORY / "tsconfig.json").read_text(),
        "src/a.ts": 'Uint8Array.fromBase64("");\nnew URLSearchParams().has("a");\n'
        'new URLSearchParams().has("a", "b");'
        "\nnew Response().bytes();\n({ bytes: 1 }).bytes;\nrequestIdleCallback(() => {});",
        "css/a.css": "a { --ink: light-dark(red, blue); }\na:has(b) {}\na:popover-open {}",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    locations = {line.split(": ")[0] for line in run_node("compat/check.mjs", tmp_path).splitlines()}
    assert locations == {"src/a.ts:1", "src/a.ts:3", "src/a.ts:4", "src/a.ts:6", "css/a.css:1", "css/a.css:3"}


def test_pyodide_and_vega_run_without_newer_browser_apis(open_page, site_url):
    remove_newer_apis = inject_script(run_node("compat/newer.mjs"))
    session = open_page(f"{site_url}/scenes/slope-morph.html?seed=5&step=4", setup=remove_newer_apis)
    scene = session.get_scene().wait_for_selector("[data-state=live], [data-state=error]").wait_until_drawn()
    assert scene.readouts == compute_native_readouts("slope-morph", {"seed": 5})
    for position in (session.page, session.page.workers[0]):
        assert (
            position.evaluate("[typeof Promise.withResolvers, typeof Uint8Array.fromBase64]")
            == ["undefined"] * 2
        )
    session.page.goto(f"{site_url}/your-data.html")
    session.page.get_by_role("button", name="Win-back campaign").click()
    session.page.wait_for_selector("dml-upload[data-state=done]")
    assert session.errors == []


def test_unsupported_browser_shows_notice_and_static_page(open_page, site_url):
    session = open_page(
        f"{site_url}/part-2.html", setup=inject_script("delete globalThis.DecompressionStream;")
    )
    assert "Chrome 112, Firefox 121 or Safari 16.4" in session.page.inner_text(".too-old:visible")
    assert session.page.locator(".chart svg:visible").count() == session.page.locator(".chart").count()
    assert (session.errors, session.runtime_requests) == ([], [])
    assert not open_page(f"{site_url}/part-2.html", python=False).page.is_visible(".too-old")


@pytest.mark.parametrize(
    ("script", "expected_text"),
    [
        ("delete globalThis.WebAssembly;", "WebAssembly is switched off"),
        ("WebAssembly.instantiateStreaming = async () => WebAssembly.compile(new Uint8Array(9));", "too old"),
    ],
)
def test_python_startup_failure_reports_its_cause(open_page, site_url, script, expected_text):
    scene = open_page(f"{site_url}/scenes/naive-slope.html", setup=inject_script(script)).get_scene()
    assert expected_text in scene.wait_for_selector("[data-state=error]").status
    assert "Fitted 1.41" in scene.wait_until_drawn().snapshot


@pytest.mark.parametrize(("width", "height"), [(390, 844), (932, 430)])
@pytest.mark.sample("390")
def test_phone_defers_python_until_tap_and_starts_one_worker(open_page, site_url, width, height):
    iphone = """delete Navigator.prototype.deviceMemory;
        Object.defineProperty(navigator, "hardwareConcurrency", { value: 6 });"""
    session = open_page(
        f"{site_url}/scenes/playground.html",
        width=width,
        height=height,
        setup=lambda page: page.add_init_script(iphone),
        **PHONE,
    )
    scene = session.get_scene().wait_until_drawn()
    assert scene.state == "static"
    assert not session.runtime_requests
    session.page.tap(".new-data")
    assert "in your browser" in scene.wait_for_selector("[data-state=live]").status
    scene.set_controls(propensity="flexible", outcome="flexible", runs=300).wait_until_idle()
    assert len(session.page.workers) == 1


@pytest.mark.parametrize("saves_data", [False, True])
def test_phone_starts_python_on_scroll_unless_save_data_is_set(open_page, site_url, saves_data):
    descriptor = json.dumps({"value": {"saveData": saves_data}})
    connection = f"Object.defineProperty(navigator, 'connection', {descriptor})"
    session = open_page(
        f"{site_url}/part-2.html", width=390, setup=lambda page: page.add_init_script(connection), **PHONE
    )
    scene = session.get_scene("naive-slope").go_to_step(1)
    if saves_data:
        assert scene.state == "static" and not [
            r for r in session.requests if RUNTIME_ASSET_PATTERN.search(r.url)
        ]
    else:
        assert "in your browser" in scene.wait_for_selector("[data-state=live]").status
        assert session.get_scene("memoriser").state == "static"


def test_chart_keeps_its_background_in_forced_colors_mode(open_page, site_url):
    page = open_page(
        f"{site_url}/scenes/overlap.html?theme=light", forced_colors="active", color_scheme="dark"
    ).page
    assert page.eval_on_selector(".chart", "c => getComputedStyle(c).backgroundColor") == "rgb(250, 247, 241)"
