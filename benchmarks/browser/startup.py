"""Cold start-up time of the site's Python runtime, and of unmodified Pyodide with NumPy as a baseline."""

import shutil
from pathlib import Path

from dmlexplainer.builder.toolchain import ensure_node_modules, ensure_numpy_wheel

POLLING_INTERVAL_MS = 300
"""Polling on every frame would compete with the start-up. The times are recorded by observers."""

_RECORD_MILESTONES_SCRIPT = """window.milestones = {};
new MutationObserver(() => {
    if (document.querySelector("script[src*='assets/worker']")) milestones.requested ??= performance.now();
    if (document.querySelector("[data-state=live]")) milestones.live ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-state"] });
Worker = class extends Worker {
    constructor(...parameters) {
        super(...parameters);
        this.addEventListener("message", ({ data }) => {
            if (data.type === "ready") milestones.ready ??= performance.now();
        });
    }
};"""
_START_STOCK_WORKER_SCRIPT = """() => new Promise((resolve) => {
    new Worker("stock.mjs", { type: "module" }).onmessage = () => resolve(performance.now() / 1000);
})"""
_STOCK_WORKER_SOURCE = """import { loadPyodide } from "./pyodide.mjs";
const wheelDownload = fetch("numpy.whl").then((response) => response.arrayBuffer());
const [pyodide, wheel] = await Promise.all([loadPyodide(), wheelDownload]);
pyodide.unpackArchive(wheel, "zip", { extractDir: "/lib/python3.14/site-packages" });
pyodide.runPython("import numpy");
postMessage(0);"""


def measure_cold_start(browser, url):
    """Return the seconds from requesting Python until it is ready, and from navigation to a live result."""
    page = browser.new_page()
    page.add_init_script(_RECORD_MILESTONES_SCRIPT)
    page.goto(url)
    milestones = page.wait_for_function(
        "milestones.live && milestones", polling=POLLING_INTERVAL_MS
    ).json_value()
    page.close()
    return (milestones["ready"] - milestones["requested"]) / 1000, milestones["live"] / 1000


def write_stock_site(directory: Path):
    """Create `directory` with unmodified Pyodide, NumPy's wheel, and a worker script that imports NumPy."""
    shutil.copytree(ensure_node_modules() / "pyodide", directory)
    shutil.copy(ensure_numpy_wheel(), directory / "numpy.whl")
    (directory / "stock.mjs").write_text(_STOCK_WORKER_SOURCE)
    (directory / "index.html").write_text("<!doctype html>")


def measure_stock_start(browser, url):
    """Return the seconds from navigation until NumPy is imported, in a site from `write_stock_site`."""
    page = browser.new_page()
    page.goto(url)
    seconds = page.evaluate(_START_STOCK_WORKER_SCRIPT)
    page.close()
    return seconds
