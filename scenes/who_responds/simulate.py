"""Heterogeneous effects: the conditional average treatment effect (CATE) along intent.

Data: campaigns of `n` customers from `worlds.campaign`, where the effect of ads increases with intent.

Estimator: Kennedy's (2023) DR-learner. Each customer's cross-fitted doubly robust pseudo-outcome is smoothed
along intent by local linear regression, with the bandwidth `smoothing`.

Tables:
    curves: Along `intent`: the true CATE, the first campaign's estimate (`one`), and the `mean`, 10th
        percentile (`low`) and 90th percentile (`high`) over campaigns.
    segments: The first campaign's unadjusted `gap` in each segment of intent.

Readouts, in percentage points, for each level L in `REPORTED_INTENT_INDICES`:
    truth_L, one_L, mean_L: The true, the first campaign's and the mean CATE.
    band_L: The distance between the two percentiles.
    segment_middle: The unadjusted gap at mean intent.
"""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.doubly_robust import pseudo_outcome, raw_difference
from dmlexplainer.learners import LocalLinear
from dmlexplainer.scene import Number, Result, each, points, study
from dmlexplainer.studies.campaign import (
    SAMPLE_SIZE_SETTING,
    SEED_SETTING,
    CampaignFits,
    create_runs_setting,
    get_first_campaign,
)
from dmlexplainer.worlds import campaign

SETTINGS = {
    "n": SAMPLE_SIZE_SETTING,
    "smoothing": Number("Smoothing", 0.5, 0.2, 2, 0.05),
    "runs": create_runs_setting(150),
    "seed": SEED_SETTING,
}
INTENT_GRID = np.linspace(-2, 2, 17)
REPORTED_INTENT_INDICES = {"low": 0, "middle": 8, "high": 16}
SEGMENT_CENTRES = (-2.0, -1.0, 0.0, 1.0, 2.0)
SEGMENT_HALF_WIDTH = 0.5


@each
def run_trial(rng: Generator, n: int, smoothing: float) -> dict[str, Array]:
    """Estimate the CATE on `INTENT_GRID` from one simulated campaign, in percentage points."""
    models = CampaignFits.from_campaign(campaign.draw_campaign(rng, n))
    e, mu0, mu1 = (
        models.predict_propensity("flexible"),
        models.predict_mu0("flexible"),
        models.predict_mu1("flexible"),
    )
    dr_scores = pseudo_outcome(models.y, models.d, e, mu0, mu1)
    smoother = LocalLinear(smoothing).fit(models.X, dr_scores)
    return {"curve": 100 * smoother.predict(INTENT_GRID[:, None])}


def compute_segment_gaps(data: campaign.Campaign) -> dict[float, float]:
    """Return the unadjusted gap in percentage points by segment centre, for segments with both arms."""
    gaps = {}
    for centre in SEGMENT_CENTRES:
        is_member = abs(data.intent - centre) <= SEGMENT_HALF_WIDTH
        d, y = data.exposed[is_member], data.bought[is_member]
        if 0 < d.sum() < len(d):
            gaps[centre] = 100 * raw_difference(y, d).value
    return gaps


def simulate(n: int, smoothing: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the true CATE, with the distribution of its estimates so far."""
    truth = 100 * campaign.compute_effect_by_intent(INTENT_GRID)
    data, _ = get_first_campaign(seed, n)
    segment_gaps = compute_segment_gaps(data)
    segment_table = {"intent": list(segment_gaps), "gap": list(segment_gaps.values())}

    for draws in study(run_trial, seed, runs, n, smoothing):
        curves = draws["curve"]
        mean = curves.mean(axis=0)
        low, high = np.quantile(curves, [0.1, 0.9], axis=0)
        curve_table = {
            "intent": INTENT_GRID,
            "truth": truth,
            "one": curves[0],
            "mean": mean,
            "low": low,
            "high": high,
        }
        readouts = {"segment_middle": points(segment_gaps[0], "Dashboard’s gap at middle intent")}
        for level, index in REPORTED_INTENT_INDICES.items():
            readouts |= {
                f"truth_{level}": points(truth[index], f"True effect at {level} intent"),
                f"one_{level}": points(curves[0, index], f"Your campaign’s estimate at {level} intent"),
                f"mean_{level}": points(mean[index], f"Mean estimate at {level} intent"),
                f"band_{level}": points(high[index] - low[index], f"Width of the 80% band at {level} intent"),
            }
        yield Result(
            {"curves": curve_table, "segments": segment_table}, readouts, note=f"{len(curves):,} campaigns"
        )
