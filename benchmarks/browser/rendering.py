"""Frame rates while a reader drags a mark or scrolls a page."""

from statistics import median
from typing import NamedTuple

from benchmarks.browser.scene_driver import DESKTOP_VIEWPORT, open_live_scene

LOAD_DELAY_MS = 500
"""Lets the first paint finish. Scrolling then overlaps with Python's start-up, as it does for a reader."""

_DRAG_SCRIPT = """async (handle) => {
    const seconds = 3, framesPerSweep = 13;
    let frameCount = 0, resultCount = 0;
    const output = handle.closest("dml-scene").querySelector("output");
    new MutationObserver(() => resultCount++).observe(output, { attributes: true });
    const startTime = performance.now();
    for (let time = startTime; time < startTime + 1000 * seconds; frameCount++) {
        const key = frameCount % (2 * framesPerSweep) < framesPerSweep ? "ArrowDown" : "ArrowUp";
        handle.dispatchEvent(new KeyboardEvent("keydown", { key }));
        time = await new Promise(requestAnimationFrame);
    }
    return [frameCount / seconds, resultCount / seconds];
}"""
_OBSERVE_PERFORMANCE_SCRIPT = """window.metrics = { layoutShift: 0, longestTask: 0 };
new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) metrics.layoutShift += entry.value;
}).observe({ type: "layout-shift", buffered: true });
new PerformanceObserver((list) => {
    metrics.longestTask = Math.max(metrics.longestTask, ...list.getEntries().map((entry) => entry.duration));
}).observe({ type: "longtask" });"""
_SCROLL_SCRIPT = """async () => {
    const pixelsPerFrame = 16, bottomMargin = 20, frames = [];
    metrics.longestTask = 0;
    let previousTime = performance.now();
    while (scrollY + innerHeight < document.body.scrollHeight - bottomMargin) {
        scrollBy(0, pixelsPerFrame);
        const time = await new Promise(requestAnimationFrame);
        const isAnimating = !!document.querySelector("dml-scene[data-busy]");
        frames.push({ duration: time - previousTime, isAnimating });
        previousTime = time;
    }
    return { ...metrics, frames };
}"""


class ScrollMetrics(NamedTuple):
    """Median frames per second overall and while a figure animates, and the page's worst stall and shift."""

    frame_rate: float
    animation_frame_rate: float
    longest_task_ms: float
    cumulative_layout_shift: float


def measure_drag_rates(browser, url):
    """Move a drag handle by one step per frame, twice. Return each drag's frames and results per second."""
    page = open_live_scene(browser, url)
    handle = page.locator(".chart.active .drag-handle").first
    first_rates, second_rates = handle.evaluate(_DRAG_SCRIPT), handle.evaluate(_DRAG_SCRIPT)
    page.close()
    return first_rates, second_rates


def measure_scrolling(browser, url):
    """Scroll from the top of the page to the bottom, and return the `ScrollMetrics`."""
    page = browser.new_page(viewport=DESKTOP_VIEWPORT)
    page.add_init_script(_OBSERVE_PERFORMANCE_SCRIPT)
    page.goto(url)
    page.wait_for_timeout(LOAD_DELAY_MS)
    metrics = page.evaluate(_SCROLL_SCRIPT)
    page.close()
    frames = metrics["frames"]
    return ScrollMetrics(
        frame_rate=1000 / median(frame["duration"] for frame in frames),
        animation_frame_rate=1000 / median(frame["duration"] for frame in frames if frame["isAnimating"]),
        longest_task_ms=metrics["longestTask"],
        cumulative_layout_shift=metrics["layoutShift"],
    )
