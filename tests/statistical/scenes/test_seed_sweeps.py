"""The single-dataset scenes over many seeds: their reference distributions, and the default seeds.

docs/worlds.md gives the source of the reference values, and the rule that selects the default seeds.
"""

from collections import defaultdict

import numpy as np
import pytest

from dmlexplainer.scene.simulation import Simulation, find_scene_directory
from dmlexplainer.studies import campaign, spend

from support.reference import assert_mean, assert_sd

# One worker runs the whole module, so that the sweep is computed once.
pytestmark = pytest.mark.xdist_group("seed-sweeps")

# The number of seeds for each scene, and the reference (mean, sd) of its readouts.
REFERENCES = {
    "six-graphs": (200, {"adjusted": (0.499, 0.056), "unadjusted": (1.406, 0.035)}),
    "two-seasons": (200, {"raw_slope": (-0.00462, 0.0009), "final_slope": (0.0999, 0.0063)}),
    "naive-slope": (200, {"slope": (1.407, 0.038)}),
    "dashboard": (200, {"gap": (23.23, 1.37), "reported_lift": (1.99, 0.18)}),
    "assumption-ladder": (100, {"highest": (34.9, 1.25), "estimate": (6.77, 1.92)}),
    "lift-scorecard": (100, {"lift": (0.245, 0.086), "matching": (18.44, 1.90)}),
    "overlap": (100, {"top_exposed": (79, 16)}),
    "sensitivity": (400, {"intent_shift": (7.23, 1.1), "recency_shift": (11.67, 1.4), "robustness": (0.056, 0.016), "bias_bound": (3.59, 0.30), "gamma_limit": (1.31, 0.15)}),
    "audience": (100, {"random_caused": (93, 1.4), "likely_per_caused": (71.4, 3.9), "uplift_caused": (229, 2.9), "uplift_rate": (0.377, 0.017)}),
}  # fmt: skip
CANDIDATE_SEED_COUNT = 200
SPEND_METHODS = ("ols", "plug_in", "revenue_only", "partial_out", "memoriser", "cross_fit")
CAMPAIGN_METHODS = (
    campaign.Method("", "raw"),
    campaign.Method("", "matching", "linear"),
    campaign.Method("", "ipw", "flexible"),
    campaign.Method("", "matching", "flexible", "flexible"),
    campaign.FLEXIBLE_DR,
)


def compute_spend_statistics(seed):
    """Return each method's estimate on the spend dataset of `seed`."""
    models = spend.SpendFits(spend.draw_first_dataset(seed))
    return [models.estimate(method).value for method in SPEND_METHODS]


def compute_campaign_statistics(seed):
    """Return each method's estimate on the campaign of `seed`, the AIPW standard error, and the sample ATT."""
    data, models = campaign.get_first_campaign(seed)
    estimates = [models.estimate(method).value for method in CAMPAIGN_METHODS]
    sample_att = data.with_ads[data.exposed].mean() - data.without_ads[data.exposed].mean()
    return [*estimates, models.estimate(campaign.FLEXIBLE_DR).se, sample_att]


def find_most_typical_seed(statistics):
    """Return the seed whose largest absolute z-score is smallest. `statistics` has one row per seed."""
    statistics = np.array(statistics)
    z_scores = (statistics - statistics.mean(axis=0)) / statistics.std(axis=0)
    return int(np.abs(z_scores).max(axis=1).argmin())


@pytest.fixture(scope="module")
def seed_sweep():
    """Lists indexed by seed: each scene's readouts by slug, and the `campaign_statistics`.

    The outer loop is over seeds, so that the scenes reuse the models cached by `get_first_campaign`.
    """
    simulations = {slug: Simulation(find_scene_directory(slug)) for slug in REFERENCES}
    seed_counts = {slug: seed_count for slug, (seed_count, _) in REFERENCES.items()}
    results = defaultdict(list)
    for seed in range(max(seed_counts.values())):
        for slug, simulation in simulations.items():
            if seed < seed_counts[slug]:
                results[slug].append(simulation.run({"seed": seed}).readouts)
        if seed < CANDIDATE_SEED_COUNT:
            results["campaign_statistics"].append(compute_campaign_statistics(seed))
    return dict(results)


@pytest.mark.parametrize("slug", REFERENCES)
def test_readouts_match_reference_distribution_over_seeds(seed_sweep, slug):
    _, references = REFERENCES[slug]
    for name, (mean, sd) in references.items():
        values = [readouts[name] for readouts in seed_sweep[slug]]
        assert_mean(values, mean, sd)
        assert_sd(values, sd)


def test_default_spend_seed_is_the_most_typical():
    statistics = [compute_spend_statistics(seed) for seed in range(CANDIDATE_SEED_COUNT)]
    assert find_most_typical_seed(statistics) == spend.SEED_SETTING.default


def test_default_campaign_seed_is_the_most_typical(seed_sweep):
    assert find_most_typical_seed(seed_sweep["campaign_statistics"]) == campaign.SEED_SETTING.default
