"""Four sources of evidence on a campaign with an unobserved confounder.

Data: campaigns from `worlds.campaign`. A hidden variable of strength `signal` drives both targeting and
purchases, and also the previous period's purchases if `moved_past`. The fraction `share` of the targeted
customers is withheld at random.

Estimators: the doubly robust (AIPW) ATT (`dr`); the same on the previous period's purchases, a negative
control outcome (`placebo`); their difference (`corrected`); and the randomised comparison (`holdout`).

Tables:
    methods, estimates: The Monte Carlo summary. The placebo's target is 0.

Readouts, besides the summary's:
    caught: The fraction of campaigns whose holdout interval excludes the AIPW estimate.

Fragments:
    reading: Which of the methods agree.
    dr, placebo, corrected: The condition under which each method fails.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators import doubly_robust as dr
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.scene import Html, Number, Readout, Result, Switch, each, el, percent, points, study, tone
from dmlexplainer.studies.campaign import SEED_SETTING, CampaignFits, create_runs_setting
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds import campaign

SETTINGS = {
    "signal": Number("Strength of the hidden signal", 1.0, 0, 2, 0.1),
    "share": Number("Share held out", 0.1, 0.02, 0.5, 0.01, "{}%", 100),
    "moved_past": Switch("The signal also moved past sales", True),
    "runs": create_runs_setting(100),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {
    "dr": "Doubly robust",
    "placebo": "Placebo (should be 0)",
    "corrected": "DR less placebo",
    "holdout": "Holdout",
}
FAILURE_MODE_FRAGMENTS = {
    "dr": el("p", "A model fails when the targeting uses something hidden."),
    "placebo": el("p", "A placebo fails when the hidden signal has no past."),
    "corrected": el("p", "Subtracting the placebo fails when the bias has changed."),
}
# Two means agree if they are within either of these distances.
AGREEMENT_PERCENTAGE_POINTS = 1
AGREEMENT_STANDARD_ERRORS = 3


@each
def run_trial(rng: Generator, signal: float, share: float, moved_past: bool) -> dict[str, Array]:
    """Apply the four estimators to one simulated campaign."""
    data, is_withheld, bought_before = campaign.draw_with_holdout(
        rng, signal=signal, share=share, signal_affects_past=moved_past
    )
    # The observational estimates exclude the holdout, and share one propensity model.
    X, d = data.X[~is_withheld], data.exposed[~is_withheld]
    current_models = CampaignFits(X, d, data.bought[~is_withheld])
    past_models = CampaignFits(X, d, bought_before[~is_withheld])
    e = current_models.predict_propensity("quadratic")
    effect = dr.att(current_models.y, d, e, current_models.predict_mu0("quadratic"))
    placebo = dr.att(past_models.y, d, e, past_models.predict_mu0("quadratic"))

    is_targeted = data.exposed | is_withheld
    estimates = {
        "dr": effect,
        "placebo": placebo,
        "corrected": dr.difference(effect, placebo),
        "holdout": dr.raw_difference(data.bought[is_targeted], data.exposed[is_targeted]),
    }
    return {name: pair(estimate, 100) for name, estimate in estimates.items()}


def is_different(readouts: Mapping[str, Readout], method: str, other_mean: float, other_sd: float) -> bool:
    """Return whether the mean of `method` differs from `other_mean` by more than both agreement limits."""
    monte_carlo_error = np.hypot(readouts[f"{method}_sd"], other_sd) / np.sqrt(readouts["runs"])
    tolerance = max(AGREEMENT_PERCENTAGE_POINTS, AGREEMENT_STANDARD_ERRORS * monte_carlo_error)
    return bool(abs(readouts[f"{method}_mean"] - other_mean) > tolerance)


def render_agreement(readouts: Mapping[str, Readout]) -> Html:
    """Render the `reading` fragment from the summary's readouts."""

    def render_holdout_comparison(method: str) -> Html:
        if is_different(readouts, method, readouts["holdout_mean"], readouts["holdout_sd"]):
            return tone("biased", "disagrees")
        return tone("target", "agrees")

    has_placebo_effect = is_different(readouts, "placebo", other_mean=0, other_sd=0)
    return el(
        "p",
        "On average the placebo ",
        tone("biased", "raises the alarm") if has_placebo_effect else tone("target", "is quiet"),
        ". DR ",
        render_holdout_comparison("dr"),
        " with the holdout, and DR less placebo ",
        render_holdout_comparison("corrected"),
        " with it.",
    )


def simulate(signal: float, share: float, moved_past: bool, runs: int, seed: int) -> Iterator[Result]:
    """Yield the Monte Carlo summary so far, and which methods agree in it."""
    true_att = 100 * campaign.truth(signal=signal).att
    for draws in study(run_trial, seed, runs, signal, share, moved_past):
        summary = summarise(draws, true_att, METHOD_LABELS, "campaigns", points, {"placebo": 0})
        holdout_estimates = Estimate(*draws["holdout"].T)
        rejection_rate = 1 - holdout_estimates.covers(draws["dr"][:, 0]).mean()
        readouts = {"caught": percent(rejection_rate, "Holdouts whose interval excludes DR’s estimate")}
        fragments = {"reading": render_agreement(summary.readouts), **FAILURE_MODE_FRAGMENTS}
        yield summary | Result(readouts=readouts, fragments=fragments)
