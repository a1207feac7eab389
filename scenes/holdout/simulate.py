"""One randomised holdout experiment, and its statistical power at every holdout share.

Data: of `audience` targeted customers, the fraction `share` is withheld at random. Purchases are binomial,
with probability `base` in the holdout and base × (1 + `lift`) among the exposed.

Estimator: the difference in proportions, with a standard error adjusted as by Agresti and Caffo (2000).

Tables:
    customers: The figure's discs; see `build_disc_table`.
    curve: The `power` at each holdout `share`.
    intervals: The exposed customers compared with the untargeted ones, and with the holdout.

Readouts:
    truth, estimate, estimate_low, estimate_high: The true effect, its estimate and the 95% interval.
    shown_rate, held_rate, skipped_rate: The purchase rates of the exposed, the holdout and the untargeted.
    held, forgone: The holdout's size, and the expected sales that it loses.
    power, power_at_half, needed: The power at `share` and at 0.5, and the share that gives 80%.

Fragments:
    plan: A summary of the holdout's power and cost.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.inference.power import compute_power, find_min_holdout_share
from dmlexplainer.scene import Html, Number, Readout, Result, Table, count, el, percent, points, stream, tone
from dmlexplainer.studies.campaign import SEED_SETTING
from dmlexplainer.studies.summary import intervals, with_interval
from dmlexplainer.worlds import campaign

SETTINGS = {
    "share": Number("Share held out", 0.1, 0.01, 0.5, 0.01, "{}%", 100),
    "audience": Number("Customers picked", 1500, 200, 100_000_000, 1, typed=True),
    "base": Number("Fraction who buy without ads", 0.28, 0.0001, 0.6, 0.0001, "{}%", 100, typed=True),
    "lift": Number("Smallest lift worth finding", 0.24, 0.01, 0.6, 0.01, "+{}%", 100),
    "seed": SEED_SETTING,
}
MAX_SHARE = 0.5
SHARE_GRID = np.linspace(0.005, MAX_SHARE, 100)
TARGET_POWER = 0.8
TARGETED_DISC_COUNT = 60
UNTARGETED_DISC_COUNT = 30


def build_disc_table(
    share: float, exposed_rate: float, holdout_rate: float, untargeted_rate: float, rng: Generator
) -> Table:
    """Build one row per disc, with each group's purchase rate rounded to a whole number of discs.

    `turn` is the disc's index, and `place` its shuffled index among the targeted (`picked`) or the untargeted
    discs. `held` marks the holdout. Both outcome columns hold the observed purchase.
    """
    holdout_disc_count = max(1, round(TARGETED_DISC_COUNT * share))
    groups = [
        (holdout_disc_count, holdout_rate),
        (TARGETED_DISC_COUNT - holdout_disc_count, exposed_rate),
        (UNTARGETED_DISC_COUNT, untargeted_rate),
    ]
    bought = np.concatenate([np.arange(size) < round(size * rate) for size, rate in groups])
    index = np.arange(TARGETED_DISC_COUNT + UNTARGETED_DISC_COUNT)
    return {
        "turn": index,
        "place": np.concatenate(
            [rng.permutation(TARGETED_DISC_COUNT), rng.permutation(UNTARGETED_DISC_COUNT)]
        ),
        "picked": index < TARGETED_DISC_COUNT,
        "held": index < holdout_disc_count,
        "with_ads": bought,
        "without_ads": bought,
    }


def estimate_rate_difference(rates: Array, sizes: Array) -> Estimate:
    """Estimate rates[0] − rates[1] in percentage points, from two groups of the given `sizes`."""
    # Agresti and Caffo add one buyer and one non-buyer, so that a tiny group never has zero variance.
    adjusted_rates = (rates * sizes + 1) / (sizes + 2)
    variance = (adjusted_rates * (1 - adjusted_rates) / sizes).sum()
    return Estimate(100 * (rates[0] - rates[1]), 100 * np.sqrt(variance))


def render_plan(readouts: Mapping[str, Readout], can_reach_target_power: bool) -> Html:
    """Render the `plan` fragment."""
    if can_reach_target_power:
        advice = f"For 80% power, {readouts['needed']} is enough."
    else:
        advice = "Even holding out half falls short of 80%."
    return el(
        "p",
        f"Holding out {readouts['held']} customers has ",
        tone("target" if readouts["power"] >= TARGET_POWER else "biased", readouts["power"]),
        f" power, and the sales forgone come to about {readouts['forgone']}. {advice}",
    )


def simulate(share: float, audience: int, base: float, lift: float, seed: int) -> Result:
    """Draw one experiment, estimate its effect, and compute its power."""
    rng = stream(seed)
    holdout_size = round(audience * share)
    exposed_size = audience - holdout_size
    exposed_rate = rng.binomial(exposed_size, base * (1 + lift)) / exposed_size
    holdout_rate = rng.binomial(holdout_size, base) / holdout_size
    # Untargeted customers buy less than the holdout, by the same ratio as in `worlds.campaign`.
    untargeted_rate = base * campaign.truth().unexposed_rate / campaign.truth().anyway
    estimate = estimate_rate_difference(
        np.array([exposed_rate, holdout_rate]), np.array([exposed_size, holdout_size])
    )
    required_share = find_min_holdout_share(audience, base, lift)

    # Rarer purchases need more decimal places.
    digits = max(1, int(0.999 - np.log10(max(base, estimate.se / 100))))
    format_points = partial(points, digits=digits)
    format_percent = partial(percent, digits=digits)
    exposed_readout = format_percent(exposed_rate, "Shown the ads and bought")
    holdout_readout = format_percent(holdout_rate, "Held out and bought")
    readouts = {
        "truth": format_points(100 * base * lift, "True effect"),
        "shown_rate": exposed_readout,
        "held_rate": holdout_readout.as_rest_of(exposed_readout, format_points(estimate.value)),
        "skipped_rate": format_percent(untargeted_rate, "Skipped by the platform, and bought"),
        **with_interval("estimate", estimate, "Holdout estimate", format_points),
        "held": count(holdout_size, "Customers held out"),
        "power": percent(compute_power(audience, share, base, lift), "Power"),
        "power_at_half": percent(compute_power(audience, MAX_SHARE, base, lift), "Power with half held out"),
        "forgone": count(holdout_size * base * lift, "Sales forgone"),
        "needed": percent(
            required_share or MAX_SHARE, "Share needed for 80% power, or half if none is enough", 1
        ),
    }
    comparisons = {
        "Shown less skipped": Estimate(100 * (exposed_rate - untargeted_rate), np.nan),
        "Shown less held out": estimate,
    }
    tables = {
        "customers": build_disc_table(share, exposed_rate, holdout_rate, untargeted_rate, rng),
        "curve": {"share": SHARE_GRID, "power": compute_power(audience, SHARE_GRID, base, lift)},
        "intervals": intervals(comparisons, readouts["truth"], format_points),
    }
    fragments = {"plan": render_plan(readouts, bool(required_share))}
    return Result(tables, readouts, fragments, f"One holdout of {audience:,} customers")
