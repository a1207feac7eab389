"""The speed of a Monte Carlo study in the browser relative to native peers, all on one core (Linux).

Usage: python -m benchmarks.ratios [SITE], after a build into _site/.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from threadpoolctl import threadpool_limits

from benchmarks import peers
from benchmarks.browser.scene_driver import open_live_scene, time_setting_change
from benchmarks.timing import time_call
from dmlexplainer.scene import run
from tools.browser import launch_chromium, serve_directory

SEEDS = range(1000, 1010)
"""Every implementation runs each seed in turn. The first is a warm-up, and its time is discarded."""
MAX_MEAN_DIFFERENCE = 0.02
"""The tolerance between a peer's mean estimate and the page's, in standard deviations of one estimate."""


@dataclass(frozen=True)
class Comparison:
    """A scene's study, and the peers that reproduce one of its estimators.

    Attributes:
        slug: The scene.
        step: The step at which to open it.
        settings: Its settings that differ from the defaults.
        readout_prefix: The estimator, whose readouts are `<prefix>_mean` and `<prefix>_sd`.
        run_count: The number of datasets in the scene's study.
        peer_estimators: By library, a function from a generator to an estimate.
    """

    slug: str
    step: int
    settings: dict
    readout_prefix: str
    run_count: int
    peer_estimators: dict[str, Callable]


COMPARISONS = (
    Comparison(
        slug="spend-scorecard",
        step=2,
        settings={},
        readout_prefix="cross_fit",
        run_count=300,
        peer_estimators={
            "sklearn": peers.estimate_spend_with_sklearn,
            "doubleml": peers.estimate_spend_with_doubleml,
        },
    ),
    Comparison(
        slug="playground",
        step=1,
        settings={"propensity": "flexible", "outcome": "flexible"},
        readout_prefix="dr",
        run_count=100,
        peer_estimators={
            "sklearn": peers.estimate_campaign_with_sklearn,
            "doubleml": peers.estimate_campaign_with_doubleml,
        },
    ),
)


def run_comparison(page, comparison):
    """Time the study on `page`, natively, and in each peer.

    Returns:
        The median seconds for "page", "native" and each peer; and each peer's largest difference from the
        page's mean estimate, in standard deviations of one estimate.
    """
    seconds, differences = defaultdict(list), defaultdict(list)
    for seed in SEEDS:
        seconds["page"].append(time_setting_change(page, "seed", seed).final_figure)
        page_mean = _get_readout(page, f"{comparison.readout_prefix}_mean")
        page_sd = _get_readout(page, f"{comparison.readout_prefix}_sd")
        for library, estimator in comparison.peer_estimators.items():
            peer_seconds, peer_mean = peers.time_study(estimator, seed, comparison.run_count)
            seconds[library].append(peer_seconds)
            difference = abs(peer_mean - page_mean) / page_sd
            assert difference < MAX_MEAN_DIFFERENCE, f"{library} is {difference} sd off at seed {seed}."
            differences[library].append(difference)
        with threadpool_limits(1):
            native_seconds, _ = time_call(run, comparison.slug, **comparison.settings, seed=seed)
        seconds["native"].append(native_seconds)
    median_seconds = {name: median(times[1:]) for name, times in seconds.items()}
    return median_seconds, {library: max(values) for library, values in differences.items()}


def _get_readout(page, name):
    return float(page.get_attribute(f"[data-readout={name}]", "data-value"))


def main(site):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # the browser inherits the affinity
    with serve_directory(site) as url, launch_chromium() as browser:
        for comparison in COMPARISONS:
            query = urlencode(comparison.settings | {"step": comparison.step})
            page = open_live_scene(browser, f"{url}/scenes/{comparison.slug}.html?{query}")
            seconds, differences = run_comparison(page, comparison)
            page.close()
            speedup = min(seconds["sklearn"], seconds["doubleml"]) / seconds["page"]
            print(
                f"| `{comparison.slug}`, {comparison.run_count} runs, one core | {speedup:.1f}×: "
                f"{seconds['page']:.2f} s; `run` {seconds['native']:.2f} s, "
                f"scikit-learn {seconds['sklearn']:.1f} s, DoubleML {seconds['doubleml']:.1f} s; "
                f"means within {differences['sklearn']:.0e} and {differences['doubleml']:.0e} sd |",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "_site").resolve())
