"""Live text, guesses, and the persistence of settings in the URL and the history."""

import csv
import io

import pytest

from support.cli import run_cli_successfully
from support.pages import SIMULATIONS, get_page_name

RIGHT_AND_WRONG_GUESSES = {
    "two-seasons": (0.1, 0),
    "bad-controls": (-10, 7),
    "naive-slope": (0.5, 1.4),
    "memoriser": (0.25, 0.5),
    "dashboard": (0.2, 0.67),
    "four-worlds": (3, 4),
    "audience": ("likely", "random"),
}


def test_export_opens_with_requested_settings_step_and_theme(open_page, tmp_path):
    run_cli_successfully(
        "export",
        "slope-morph",
        "--set",
        "theta=1",
        "--set",
        "step=5",
        "--set",
        "theme=dark",
        "--out",
        tmp_path / "s.html",
    )
    slope = SIMULATIONS["slope-morph"].run({"theta": 1, "runs": 10}).readouts["final_slope"]
    static_page = open_page((tmp_path / "s.html").as_uri(), java_script_enabled=False).page
    assert f"by {slope} per dollar" in static_page.inner_text('[data-step="5"]')
    session = open_page((tmp_path / "s.html").as_uri())
    scene = session.get_scene().wait_until_live()
    assert (
        f"by {slope} per dollar" in session.page.inner_text("[data-step].active")
        and f"Slope {slope}" in scene.snapshot
    )
    assert session.page.get_attribute("html", "data-theme") == "dark"


def test_startup_failure_keeps_built_figure_and_text(open_page, site_url):
    scene = (
        open_page(f"{site_url}/scenes/slope-morph.html?theta=1&step=5", python=False)
        .get_scene()
        .wait_for_selector("[data-state=error]")
    )
    default = (
        open_page(f"{site_url}/scenes/slope-morph.html?step=5", python=False)
        .get_scene()
        .wait_for_selector("[data-state=error]")
    )
    assert "an earlier run, at other settings" in scene.status
    assert (scene.wait_until_drawn().snapshot, scene.get_step_text(5)) == (
        default.wait_until_drawn().snapshot,
        default.get_step_text(5),
    )


@pytest.mark.parametrize("slug", RIGHT_AND_WRONG_GUESSES)
def test_answer_is_hidden_until_guess_is_graded(open_page, site_url, slug):
    session = open_page(f"{site_url}/{get_page_name(slug)}.html", python=False)
    scene, page = session.get_scene(slug), session.page.locator(f"#scene-{slug}")
    question_step = scene.config["guess"]["step"] + 1
    scene.go_to_step(question_step)
    concealed_parts = page.locator(
        f'[data-step="{question_step + 1}"] .step-text, .figure-data, [data-verdict]'
    )
    assert [part.is_visible() for part in concealed_parts.all()] == [False, False]
    for guess, verdict in zip(RIGHT_AND_WRONG_GUESSES[slug], ("right", "wrong"), strict=True):
        page.locator(f'[name=guess][value="{guess}"]').check()
        assert page.locator("[data-verdict]").get_attribute("data-verdict") == verdict
    assert all(part.is_visible() for part in concealed_parts.all())
    scene.click(".reset")
    page.get_by_role("button", name="Skip").click()
    page.locator(f'[data-step="{question_step + 1}"].active .step-text').wait_for()
    assert page.locator("[data-verdict]").count() == 0


def test_verdict_is_withheld_for_stale_result(open_page, site_url):
    session = open_page(f"{site_url}/scenes/naive-slope.html?theta=2&guess=0.5", python=False)
    session.get_scene().wait_for_selector("[data-state=error]")
    session.page.wait_for_selector(".verdict", state="hidden")
    assert "0.50" not in session.page.inner_text(".guess")


def test_reload_and_back_restore_settings_and_guess(open_page, site_url):
    session = open_page(f"{site_url}/part-2.html")
    page = session.page
    before = (
        session.get_scene("naive-slope")
        .set_controls(theta=1.25, guess=1)
        .wait_until_live()
        .go_to_step(2)
        .readouts
    )
    for navigate in (page.reload, lambda: (page.goto(f"{site_url}/glossary.html"), page.go_back())):
        navigate()
        scene = (
            session.get_scene("naive-slope")
            .wait_for_selector(':has([data-step="2"].active)')
            .wait_for_selector("[data-state=live]")
            .wait_until_idle()
        )
        assert scene.readouts == before
        assert page.locator("#scene-naive-slope [name=guess]:checked").input_value() == "1"


def test_url_is_updated_after_immediate_reload(open_page, site_url):
    page = open_page(f"{site_url}/scenes/naive-slope.html").page
    with page.expect_navigation():
        page.locator("[name=theta]").evaluate(
            """(slider) => {
                slider.value = 2;
                slider.dispatchEvent(new Event("change", { bubbles: true }));
                location.reload();
            }"""
        )
    page.wait_for_function("location.search === '?theta=2'")


def test_reset_restores_link_settings_and_share_text_updates(open_page, site_url):
    session = open_page(f"{site_url}/scenes/slope-morph.html?theta=1&runs=20&step=3")
    page, scene = session.page, session.get_scene().wait_until_live()
    scene.click("[data-copy=code]").set_controls(theta=2, n=250).wait_until_idle()
    assert "theta=2, n=250" in page.input_value(".share textarea")
    page.wait_for_url("**theta=2&n=250**")
    page.reload()
    scene = session.get_scene().wait_until_live()
    assert scene.readouts["truth"] == 2
    assert scene.click(".reset").wait_until_idle().readouts["truth"] == 1
    page.wait_for_url("**?theta=1&runs=20&step=3")


def test_csv_download_contains_all_rows_of_one_table(open_page, site_url):
    session = open_page(f"{site_url}/scenes/two-seasons.html")
    session.get_scene().wait_until_live()
    session.page.click(".share summary")
    for table, rows in (("days", 1000), ("seasons", 2)):
        session.page.select_option(".share select", table)
        with session.page.expect_download() as download:
            session.page.click("[data-save=csv]")
        saved = list(csv.DictReader(io.StringIO(download.value.path().read_text())))
        assert len(saved) == rows and all(all(row.values()) for row in saved)


def test_exception_ends_run_without_restarting_worker(open_page, site_url):
    script = """const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
        if (message.request?.settings?.seed === 13) message.request.name = "missing";
        post.call(this, message);
    };"""
    session = open_page(
        f"{site_url}/scenes/naive-slope.html", setup=lambda page: page.add_init_script(script)
    )
    scene = session.get_scene().wait_until_live()
    (worker,) = session.page.workers
    assert "FileNotFoundError" in scene.set_controls(seed=13).wait_for_selector("[data-state=error]").status
    scene.set_controls(seed=14).wait_for_selector("[data-state=live]")
    assert session.page.workers == [worker]
