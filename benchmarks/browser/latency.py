"""How long a reader waits after an interaction with a scene, the lab or the upload form, in seconds."""

import json
import re
from statistics import median

from benchmarks.browser.scene_driver import TIMEOUT_MS, open_live_scene, time_run_button, time_setting_change

UNCACHED_SEEDS = range(2000, 2004)
"""Seeds that no scene has as its default, so that each starts a new run."""
PHONE_VIEWPORT = {"width": 390, "height": 780}
PHONE_NETWORK = {"offline": False, "latency": 40, "downloadThroughput": 10e6 / 8, "uploadThroughput": 1e6 / 8}
"""A 4G connection. The latency is in milliseconds, and the throughputs are in bytes per second."""
PHONE_SCENES = (("part-2", "plug-in"), ("part-3", "matching"))
"""The (page, scene slug) of two consecutive visits."""
EDITING_DELAY_MS = 4000
"""The pause between an edit in the lab and Run, during which its worker can start."""
ESTIMATE_TIMEOUT_MS = 600_000
"""Ten times what the largest benchmark table takes."""

_SCROLL_TO_SCENE_SCRIPT = """async (scene) => {
    const stepCount = 20, stepPixels = scene.getBoundingClientRect().top / stepCount;
    for (let step = 0; step < stepCount; step++) {
        await new Promise((resolve) => setTimeout(resolve, 500));
        scrollBy(0, stepPixels);
    }
}"""
"""Scrolls down to the scene over ten seconds, as a reader would."""


def measure_first_interaction(browser, url):
    """Return the median time to the final figure over later seed changes, and the first's ratio to it."""
    page = open_live_scene(browser, url)
    first_seconds, *later_seconds = (
        time_setting_change(page, "seed", seed).final_figure for seed in UNCACHED_SEEDS
    )
    page.close()
    return median(later_seconds), first_seconds / median(later_seconds)


def find_slowest_control(browser, url):
    """Change each setting in turn, and return the name and the time to first marks of the slowest."""
    page = open_live_scene(browser, url)
    config = json.loads(page.get_attribute("dml-scene", "data-config"))
    seconds = {"seed": median(time_setting_change(page, "seed", seed).first_marks for seed in UNCACHED_SEEDS)}
    for name, value in config["settings"].items():
        if name != "seed":
            new_value = _choose_adjacent_value(config["controls"][name], value)
            seconds[name] = time_setting_change(page, name, new_value).first_marks
    page.close()
    return max(seconds.items(), key=lambda item: item[1])


def _choose_adjacent_value(control, value):
    """Return a number one step away, or another option, or "" for a checkbox."""
    if control["type"] == "number":
        step = -control["step"] if value >= control["max"] else control["step"]
        return round(value + step, 6)  # removes floating-point error, which the input would reject
    return next((option for option in control.get("options", ()) if option != value), "")


def measure_phone_latencies(browser, site_url):
    """Return the `Latency` of the first interaction in each of `PHONE_SCENES`, with no compression."""
    page = browser.new_page(viewport=PHONE_VIEWPORT, has_touch=True, is_mobile=True)
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", PHONE_NETWORK)
    latencies = []
    for page_name, slug in PHONE_SCENES:
        page.goto(f"{site_url}/{page_name}.html")
        page.locator(f"#scene-{slug}").evaluate(_SCROLL_TO_SCENE_SCRIPT)
        latencies.append(time_setting_change(page, "seed", 5, f"#scene-{slug}"))
    page.close()
    return latencies


def measure_lab_latencies(browser, url):
    """Return the `Latency` of Run when the lab's worker has yet to start, and after an edit and a pause."""
    page = open_live_scene(browser, url)
    cold_latency = time_run_button(page)
    page.locator(".cm-content").press("Enter")
    page.wait_for_timeout(EDITING_DELAY_MS)
    warm_latency = time_run_button(page)
    page.close()
    return cold_latency, warm_latency


def measure_study_times(browser, url, core_count):
    """Return the time of a first study of 500 runs, and the median of later ones.

    The page is told that it has `core_count` cores. With one, it starts no second worker.
    """
    page = browser.new_page()
    page.add_init_script(
        f"Object.defineProperty(navigator, 'hardwareConcurrency', {{ value: {core_count} }})"
    )
    page.goto(f"{url}&runs=10")
    page.wait_for_selector("dml-scene[data-state=live]")
    first_seconds = time_setting_change(page, "runs", 500).final_figure
    later_seconds = [time_setting_change(page, "seed", seed).final_figure for seed in (1, 2)]
    page.close()
    return first_seconds, median(later_seconds)


def measure_upload_estimate(browser, url, path):
    """Estimate the effect of "d" on "y" in the file at `path`, and return the time that the page reports."""
    page = browser.new_page()
    page.goto(url)
    page.set_input_files("[type=file]", path)
    page.select_option("[name=outcome]", "y", timeout=TIMEOUT_MS)
    page.select_option("[name=treatment]", "d")
    for checkbox in page.locator("[name=controls]:enabled").all():
        checkbox.check()
    page.click("form .primary")
    page.wait_for_selector("dml-upload[data-state=done]", timeout=ESTIMATE_TIMEOUT_MS)
    seconds = float(re.search(r"([\d.]+) s", page.inner_text(".message"))[1])
    page.close()
    return seconds
