"""Opening a scene's page, and timing the response to a change of one setting."""

from typing import NamedTuple

DESKTOP_VIEWPORT = {"width": 1440, "height": 900}
TIMEOUT_MS = 120_000
"""Allows for starting Python and running a scene on one busy core."""
READING_DELAY_MS = 2000
"""The time that a reader takes over the title before the first interaction."""
CHANGE_INTERVAL_MS = 150
"""The page treats changes with no pause between them as a drag."""

_TIME_CHANGE_SCRIPT = """async ([scene, name, value]) => {
    const inputs = [...scene.querySelectorAll(`input[name="${name}"]`)];
    const input = inputs.find((candidate) => candidate.type !== "radio" || candidate.value === value);
    const waitForMatch = (selector) => new Promise((resolve) => {
        const observer = new MutationObserver(() => {
            if (!scene.matches(selector)) return;
            observer.disconnect();
            resolve(performance.now());
        });
        observer.observe(scene, { attributes: true });
    });
    if (input?.type === "checkbox") input.checked = !input.checked;
    else if (input?.type === "radio") input.checked = true;
    else if (input) input.value = value;
    const startTime = performance.now();
    if (input) input.dispatchEvent(new Event("change", { bubbles: true }));
    else scene.querySelector("[data-action=run]").click();
    const endTimes = await Promise.all([":not([data-stale])", "[data-state=live]"].map(waitForMatch));
    return endTimes.map((endTime) => (endTime - startTime) / 1000);
}"""
"""Sets the input called `name`, or presses Run if there is none."""


class Latency(NamedTuple):
    """Seconds from an interaction to the first new marks, and to the final figure."""

    first_marks: float
    final_figure: float


def open_live_scene(browser, url):
    """Return a desktop page on which a scene has finished its first run."""
    page = browser.new_page(viewport=DESKTOP_VIEWPORT)
    page.goto(url)
    page.wait_for_selector("dml-scene[data-state=live]", timeout=TIMEOUT_MS)
    page.wait_for_timeout(READING_DELAY_MS)
    return page


def time_setting_change(page, name, value="", scene_selector="dml-scene"):
    """Set the setting `name` to `value`, or toggle it if it is a checkbox, and return the `Latency`."""
    page.wait_for_timeout(CHANGE_INTERVAL_MS)
    return Latency(
        *page.evaluate(_TIME_CHANGE_SCRIPT, [page.query_selector(scene_selector), name, str(value)])
    )


def time_run_button(page):
    """Press the lab's Run button, and return the `Latency`."""
    return Latency(*page.evaluate(_TIME_CHANGE_SCRIPT, [page.query_selector("dml-scene"), "", ""]))
