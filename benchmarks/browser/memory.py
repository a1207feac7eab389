"""A tab's memory use as its scenes are run repeatedly, which would reveal a leak. It needs Linux's /proc."""

import re
from pathlib import Path

from benchmarks.browser.scene_driver import DESKTOP_VIEWPORT, TIMEOUT_MS
from tools.browser import IS_SCENE_IDLE

ROUNDS_PER_SAMPLE = 5
GARBAGE_COLLECTION_DELAY_MS = 2000
"""Lets the renderer return the collected memory to the operating system."""


def measure_memory(browser, url, round_count=20):
    """Draw new data in every scene of the page, `round_count` times.

    Returns:
        After every `ROUNDS_PER_SAMPLE` rounds, the tab's proportional set size and JavaScript heap, in MB.
    """
    page = browser.new_page(viewport=DESKTOP_VIEWPORT)
    page.goto(url)
    browser_session = browser.new_browser_cdp_session()
    scene_ids = page.eval_on_selector_all(
        "dml-scene:has([type=number][name=seed])", "scenes => scenes.map((scene) => scene.id)"
    )
    samples = []
    for round_number in range(1, round_count + 1):
        for scene_id in scene_ids:
            page.locator(f"#{scene_id} .new-data").click()
            page.wait_for_function(IS_SCENE_IDLE, arg=page.query_selector(f"#{scene_id}"), timeout=TIMEOUT_MS)
        if round_number % ROUNDS_PER_SAMPLE == 0:
            page.request_gc()
            page.wait_for_timeout(GARBAGE_COLLECTION_DELAY_MS)
            tab_megabytes = _read_largest_renderer_pss(browser_session)
            heap_bytes = page.context.new_cdp_session(page).send("Runtime.getHeapUsage")["usedSize"]
            samples.append((tab_megabytes, heap_bytes / 1e6))
    page.close()
    return samples


def _read_largest_renderer_pss(browser_session):
    """Return the largest proportional set size among the browser's renderer processes, in MB."""
    processes = browser_session.send("SystemInfo.getProcessInfo")["processInfo"]
    renderer_ids = [process["id"] for process in processes if process["type"] == "renderer"]
    rollups = (Path(f"/proc/{process_id}/smaps_rollup").read_text() for process_id in renderer_ids)
    return max(int(re.search(r"Pss:\s+(\d+)", rollup)[1]) for rollup in rollups) / 1000
