"""Every timing and size in docs/performance.md, as a Markdown table.

Usage: python -m benchmarks.speed [SECTION ...], where each section is a key of `SECTIONS`.
"""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from playwright.sync_api import Browser
from threadpoolctl import threadpool_limits

from benchmarks import peers
from benchmarks.browser import latency, memory, rendering, startup
from benchmarks.browser.scene_driver import open_live_scene, time_setting_change
from benchmarks.pages import measure_transfer_sizes
from benchmarks.tables import make_grouped_table, make_smooth_table, make_stepped_table
from benchmarks.timing import time_call, time_cli
from dmlexplainer.analysis.pipeline import estimate_without_diagnostics
from dmlexplainer.builder.toolchain import ensure_node_modules, ensure_numpy_wheel
from dmlexplainer.resources import get_content_directory
from dmlexplainer.scene.simulation import Simulation, find_scene_directories
from tools.browser import launch_chromium, serve_directory

VISIT_COUNT = 3
"""Page loads whose median is reported."""
COLD_START_VISIT_COUNT = 5
"""Start-up times are noisier than the others."""
NOISY_SECONDS = 0.3
"""An interaction shorter than this is measured over `VISIT_COUNT` visits, and a longer one only once."""
DRAGGABLE_SCENES = (
    "slope-morph.html?step=5",
    "orthogonality.html?step=3",
    "bias-maps.html?step=3",
    "lab.html",
)
FLEXIBLE_PLAYGROUND = "scenes/playground.html?propensity=flexible&outcome=flexible"


@dataclass(frozen=True)
class Workspace:
    """A temporary `directory`, served at `url`, with the built site in "site"; and a browser."""

    directory: Path
    url: str
    browser: Browser

    @property
    def site_url(self):
        return f"{self.url}/site"


def print_row(measure, figure):
    print(f"| {measure} | {figure} |", flush=True)


def compute_medians(visits):
    """Return the median over visits of each figure, flattened. Each visit is a nested sequence of numbers."""
    return [median(figures) for figures in zip(*map(np.ravel, visits), strict=True)]


def report_build_times(workspace):
    """Build a copy of the checkout, starting from a cache that holds only the downloaded packages."""
    checkout, cache = workspace.directory / "copy", workspace.directory / "cache"
    for name in ("src", "scenes", "templates", "site", "notebooks"):
        shutil.copytree(
            get_content_directory() / name, checkout / name, ignore=shutil.ignore_patterns("node_modules")
        )
    cache.mkdir()
    for download in (ensure_node_modules().parent, ensure_numpy_wheel().parent):
        (cache / download.name).symlink_to(download)
    arguments = ("build", "--out", workspace.directory / "cold")
    environment = {"DMLEXPLAINER_CACHE": str(cache), "PYTHONPATH": str(checkout / "src")}
    cold_build = time_cli(*arguments, **environment)
    with (checkout / "templates" / "parts" / "part-2.md").open("a") as prose_file:
        prose_file.write("\nOne more sentence.\n")
    rebuild = time_cli(*arguments, **environment)
    print_row("Build: cold / after a prose edit", f"{cold_build.seconds:.0f} s / {rebuild.seconds:.1f} s")


def report_peer_ratios(workspace):
    """Run benchmarks.ratios in a subprocess, since it pins itself and its browser to one core."""
    subprocess.run([sys.executable, "-m", "benchmarks.ratios", workspace.directory / "site"], check=True)


def report_phone_latency(workspace):
    visits = [
        latency.measure_phone_latencies(workspace.browser, workspace.site_url) for _ in range(VISIT_COUNT)
    ]
    print_row(
        "Phone at 10 Mbit/s: first touch to the first marks and to the final figure",
        "{:.2f} and {:.2f} s; on the next page {:.2f} and {:.2f} s".format(*compute_medians(visits)),
    )


def report_cold_start(workspace):
    startup.write_stock_site(workspace.directory / "stock")
    for label, path in (("A scene's page", "scenes/naive-slope.html"), ("The front page", "index.html")):
        visits = [
            (
                *startup.measure_cold_start(workspace.browser, f"{workspace.site_url}/{path}"),
                startup.measure_stock_start(workspace.browser, f"{workspace.url}/stock/"),
            )
            for _ in range(COLD_START_VISIT_COUNT)
        ]
        ready_seconds, live_seconds, stock_seconds = compute_medians(visits)
        print_row(
            f"{label}, cold: Python ready / first live result",
            f"{ready_seconds / stock_seconds:.2f} / {live_seconds / stock_seconds:.2f} of stock: "
            f"{ready_seconds:.2f} s / {live_seconds:.2f} s against {stock_seconds:.2f} s",
        )


def report_transfer_sizes(workspace):
    runtime_bytes, first_screen_bytes, (page_name, page_bytes) = measure_transfer_sizes(
        workspace.directory / "site"
    )
    print_row("Runtime, gzipped", f"{runtime_bytes / 1e6:.2f} MB")
    print_row("First screen, gzipped", f"{first_screen_bytes / 1e3:.0f} KB")
    print_row("Heaviest page without the runtime, gzipped", f"{page_bytes / 1e3:.0f} KB ({page_name})")


def iter_live_scenes(site_url):
    """Yield the slug and URL of each scene that runs in the browser."""
    for slug, directory in find_scene_directories().items():
        simulation = Simulation(directory)
        if not simulation.is_precomputed:
            query = "?seed=1" if simulation.stored_settings else ""  # at stored settings it would not run
            yield slug, f"{site_url}/scenes/{slug}.html{query}"


def report_control_latency(workspace):
    for slug, url in iter_live_scenes(workspace.site_url):
        control_name, seconds = latency.find_slowest_control(workspace.browser, url)
        command_seconds = time_cli("run", slug).seconds
        print_row(
            f"`{slug}`",
            f"first marks {1000 * seconds:.0f} ms ({control_name}); `run` {command_seconds:.1f} s",
        )
    largest_url = f"{workspace.site_url}/{FLEXIBLE_PLAYGROUND}&n=20000&sharpness=2&runs=10"
    page = open_live_scene(workspace.browser, largest_url)
    first_marks = time_setting_change(page, "seed", 5).first_marks
    final_figure = time_setting_change(page, "runs", 1000).final_figure
    page.close()
    print_row(
        "`playground` at its largest",
        f"first marks {1000 * first_marks:.0f} ms; final figure {final_figure:.0f} s",
    )


def report_first_interaction(workspace):
    for slug, url in iter_live_scenes(workspace.site_url):
        seconds, ratio = latency.measure_first_interaction(workspace.browser, url)
        if seconds < NOISY_SECONDS:
            revisits = [
                latency.measure_first_interaction(workspace.browser, url) for _ in range(VISIT_COUNT - 1)
            ]
            seconds, ratio = compute_medians([(seconds, ratio), *revisits])
        print_row(f"`{slug}`", f"final figure {seconds:.2f} s; first touch {ratio:.1f}× the later ones")


def report_worker_scaling(workspace):
    url = f"{workspace.site_url}/{FLEXIBLE_PLAYGROUND}"
    visits = [
        [latency.measure_study_times(workspace.browser, url, core_count) for core_count in (1, 2)]
        for _ in range(VISIT_COUNT)
    ]
    print_row(
        "`playground`, 500 campaigns, the first study and later ones: one worker / two",
        "{:.1f} and {:.1f} s / {:.1f} and {:.1f} s".format(*compute_medians(visits)),
    )


def report_lab_latency(workspace):
    cold, warm = latency.measure_lab_latencies(workspace.browser, f"{workspace.site_url}/lab.html")
    print_row(
        "The lab: Run to the first marks and to the whole pile, at once / after typing",
        "{:.2f} and {:.2f} s / {:.2f} and {:.2f} s".format(*cold, *warm),
    )


def report_scrolling(workspace):
    for page_name in ("index", "part-1", "part-2", "part-3", "part-4", "practice"):
        metrics = rendering.measure_scrolling(workspace.browser, f"{workspace.site_url}/{page_name}.html")
        print_row(
            f"Scrolling {page_name}",
            f"{metrics.frame_rate:.0f} frames a second, {metrics.animation_frame_rate:.0f} in morphs; "
            f"longest task {metrics.longest_task_ms:.0f} ms; shift {metrics.cumulative_layout_shift:.3f}",
        )


def report_dragging(workspace):
    template = "{:.0f} frames and {:.0f} results a second at first; then {:.0f} and {:.0f}"
    for path in DRAGGABLE_SCENES:
        first, second = rendering.measure_drag_rates(workspace.browser, f"{workspace.site_url}/scenes/{path}")
        print_row(f"Dragging in `{path}`", template.format(*first, *second))


def report_memory(workspace):
    samples = memory.measure_memory(workspace.browser, f"{workspace.site_url}/part-3.html")
    tab_sizes = ", ".join(f"{tab_megabytes:.0f}" for tab_megabytes, _ in samples)
    heap_sizes = ", ".join(f"{heap_megabytes:.0f}" for _, heap_megabytes in samples)
    print_row(
        "Memory on Part III, after 5, 10, 15 and 20 rounds",
        f"tab {tab_sizes} MB; script heap {heap_sizes} MB",
    )


def report_estimate_times(workspace):
    for make_table, row_count in product((make_smooth_table, make_stepped_table), (10_000, 100_000)):
        table = pd.DataFrame(make_table(np.random.default_rng(row_count), row_count))
        controls = list(table.columns.drop(["y", "d"]))
        with threadpool_limits(1):
            seconds, estimate = time_call(estimate_without_diagnostics, table, "y", "d", controls)
            peer_seconds, peer_estimate = time_call(peers.estimate_table_with_doubleml, table)
        path = workspace.directory / f"{row_count}.csv"
        usage = time_estimate_command(table, path)
        page_seconds = latency.measure_upload_estimate(
            workspace.browser, f"{workspace.site_url}/your-data.html", path
        )
        print_row(
            f"`estimate`, {make_table.__name__.removeprefix('make_')}, {row_count:,} rows",
            f"alone {seconds:.1f} s against DoubleML's {peer_seconds:.1f} s "
            f"({estimate.value:.3f} and {peer_estimate:.3f}); "
            f"page {page_seconds:.1f} s; command {usage.seconds:.1f} s and {usage.peak_megabytes:.0f} MB",
        )


def report_million_rows(workspace):
    table = pd.DataFrame(make_grouped_table(np.random.default_rng(0), 1_000_000))
    usage = time_estimate_command(table, workspace.directory / "million.csv")
    print_row(
        "`estimate`, a million rows", f"command {usage.seconds:.0f} s and {usage.peak_megabytes:.0f} MB"
    )


def time_estimate_command(table, path):
    """Write `table` to `path` as CSV, and return the `ProcessUsage` of `dmlexplainer estimate` on it."""
    table.to_csv(path, index=False)
    controls = ",".join(table.columns.drop(["y", "d"]))
    return time_cli("estimate", path, "--outcome", "y", "--treatment", "d", "--controls", controls)


SECTIONS = {
    "build": report_build_times,
    "ratios": report_peer_ratios,
    "phone": report_phone_latency,
    "start": report_cold_start,
    "sizes": report_transfer_sizes,
    "scenes": report_control_latency,
    "touches": report_first_interaction,
    "workers": report_worker_scaling,
    "lab": report_lab_latency,
    "frames": report_scrolling,
    "drags": report_dragging,
    "memory": report_memory,
    "files": report_estimate_times,
    "million": report_million_rows,
}


def main(section_names):
    with (
        tempfile.TemporaryDirectory() as directory,
        serve_directory(Path(directory)) as url,
        launch_chromium() as browser,
    ):
        workspace = Workspace(Path(directory), url, browser)
        time_cli("build", "--out", workspace.directory / "site")
        print("| Measure | Figure |\n|---|---|")
        for name in section_names or SECTIONS:
            SECTIONS[name](workspace)


if __name__ == "__main__":
    main(sys.argv[1:])
