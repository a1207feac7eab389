"""The scene results that the build stores in the site, against fresh runs and reference values.

The reference values come from an independent implementation; see docs/worlds.md.
"""

import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import pytest

from dmlexplainer.scene import run

from support.built_site import read_scene_asset
from support.reference import assert_summary, compute_mean_tolerance

PRECOMPUTED_RUN_COUNTS = {"wide-data": 21, "real-data": 18}
# (mean, sd, coverage) at the default settings.
WIDE_DATA_REFERENCES = {
    "plug_in": (0.686, 0.053, 0.06),
    "revenue_only": (0.174, 0.014, 0),
    "partial_out": (0.502, 0.052, 0.96),
    "cross_fit": (0.509, 0.054, 0.96),
    "memoriser": (0.242, 0.040, 0),
    "memoriser_cross_fit": (0.491, 0.068, 0.95),
    "poor_learner": (0.802, 0.126, 0.58),
}


def get_readout_values(stored_run):
    """Return the readout values of a scene's asset, or of one of its `storedRuns`."""
    return {name: readout["value"] for name, readout in stored_run["result"]["readouts"].items()}


@pytest.mark.parametrize("slug", PRECOMPUTED_RUN_COUNTS)
@pytest.mark.sample("wide-data")
def test_precomputed_results_equal_fresh_runs(site, slug):
    stored_runs = read_scene_asset(site, slug)["storedRuns"]
    assert len(stored_runs) == PRECOMPUTED_RUN_COUNTS[slug]
    for stored_run in stored_runs:
        expected = dict(run(slug, **stored_run["settings"]).readouts)
        assert get_readout_values(stored_run) == pytest.approx(expected, rel=1e-6)


def test_wide_data_summary_matches_reference_values(site):
    assert_summary(get_readout_values(read_scene_asset(site, "wide-data")), WIDE_DATA_REFERENCES)


def test_learners_results_show_the_biases_of_underfitting_and_overfitting(site):
    """Tree implementations differ in detail, so only the regressions have reference values."""
    stored_runs = read_scene_asset(site, "learners")["storedRuns"]
    readouts_by_tree_count = {
        stored["settings"]["trees"]: get_readout_values(stored) for stored in stored_runs
    }
    underfitted, default = readouts_by_tree_count[5], readouts_by_tree_count[30]

    tolerance = compute_mean_tolerance(0.05, default["runs"])
    assert (default["ols_mean"], default["regression_mean"]) == pytest.approx((0.92, 0.82), abs=tolerance)

    assert underfitted["trees_mean"] > 0.65
    assert underfitted["trees_coverage"] < 0.1
    assert underfitted["revenue_fit"] < default["revenue_fit"]

    assert abs(default["trees_mean"] - 0.5) < 0.04
    assert 0.8 < default["trees_coverage"] < 0.95
    assert default["plug_in_mean"] > 0.55

    deep_tolerance = compute_mean_tolerance(default["deep_in_sample_sd"], default["deep_runs"])
    assert default["deep_in_sample_mean"] < default["deep_mean"] - deep_tolerance


@pytest.mark.parametrize(
    ("slug", "scene_method", "lab_method"),
    [
        ("plug-in", "plug_in", "yours"),
        ("slope-morph", "partial_out", "switches"),
        ("memoriser", "memoriser", "switches"),
        ("cross-fitting", "cross_fit", "switches"),
    ],
)
def test_lab_link_reproduces_the_scenes_method(site, slug, scene_method, lab_method):
    page = (site / "scenes" / f"{slug}.html").read_text()
    url = urlsplit(unescape(re.search(r'class="to-lab" href="([^"]+)"', page)[1]))
    settings = dict(parse_qsl(f"{url.query}&{url.fragment}"))

    actual = run("lab", **settings, runs=300).readouts
    expected = get_readout_values(read_scene_asset(site, slug))
    assert actual[f"{lab_method}_mean"] == pytest.approx(expected[f"{scene_method}_mean"], abs=0.01)
    assert actual[f"{lab_method}_coverage"] == pytest.approx(expected[f"{scene_method}_coverage"], abs=0.06)
