"""The effect of the choice of control variables on the estimate.

Data: campaigns from `worlds.controls`. Intent and recency are confounders, site visits a mediator, loyalty a
collider, ad inventory an instrument, and junk is noise. `confounded` adds an unobserved confounder.

Estimator: the doubly robust (AIPW) ATT, with logistic models that are linear in the controls.

Tables:
    ranking: One row per candidate control, with its `auc` for purchases and its `rank` by that.
    methods, estimates: The Monte Carlo summary of the selected controls (`chosen`), and of the two
        confounders alone (`confounders`).

Readouts, besides the summary's:
    direct: The true direct effect, with site visits held fixed.
    C_auc, C_shift: For each candidate C, its AUC, and the change in the estimate when it is dropped from the
        two confounders or added to them.
"""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.inference.balance import compute_auc
from dmlexplainer.scene import Draws, Result, Switch, each, number, points, seed, study, together
from dmlexplainer.studies.campaign import CampaignFits, Method, create_runs_setting
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds import controls

CONTROL_LABELS = {
    "intent": "Intent",
    "recency": "Recency",
    "visits": "Site visits",
    "loyalty": "Loyalty activity",
    "inventory": "Ad inventory",
    "junk": "Junk fields",
}
SETTINGS = {
    **{name: Switch(label, True) for name, label in CONTROL_LABELS.items()},
    "confounded": Switch("Add a hidden confounder", False),
    "runs": create_runs_setting(120),
    "seed": seed(139),
}
METHOD_LABELS = {"chosen": "Columns switched on", "confounders": "Intent and recency only"}
CONFOUNDERS = ("intent", "recency")
LINEAR_DR = Method("", "dr", "linear", "linear")
RANKING_RUN_COUNT = 20
"""The number of campaigns over which each control's AUC and shift are averaged."""


def estimate_att(data: controls.ControlsDataset, control_names: tuple[str, ...]) -> Array:
    """Return the doubly robust ATT given `control_names`, as (value, se) in percentage points."""
    no_columns = np.empty((0, len(data.bought)))  # keeps the shape valid when `control_names` is empty
    X = np.concatenate([no_columns, *(data.columns[name] for name in control_names)]).T
    return pair(CampaignFits(X, data.exposed, data.bought).estimate(LINEAR_DR), 100)


@each
def run_trial(rng: Generator, control_names: tuple[str, ...], confounded: bool) -> dict[str, Array]:
    """Estimate the ATT on one simulated campaign."""
    data = controls.draw_dataset(rng, confounded=confounded, junk="junk" in control_names)
    return {"estimate": estimate_att(data, control_names)}


@each
def run_ranking_trial(rng: Generator, confounded: bool) -> dict[str, list[float]]:
    """Return each control's [AUC, shift in the estimate] on one simulated campaign."""
    data = controls.draw_dataset(rng, confounded=confounded)
    reference_estimate = estimate_att(data, CONFOUNDERS)[0]
    statistics = {}
    for name, columns in data.columns.items():
        # A control with several columns is scored by a logistic regression of purchases on them.
        has_several_columns = len(columns) > 1
        score = (
            CampaignFits(columns.T, data.bought, data.bought).predict_propensity("linear")
            if has_several_columns
            else columns[0]
        )
        # Drop `name` if it is a confounder, and add it otherwise.
        toggled_names = tuple(other for other in CONTROL_LABELS if (other in CONFOUNDERS) != (other == name))
        shift = estimate_att(data, toggled_names)[0] - reference_estimate
        statistics[name] = [compute_auc(score, data.bought), shift]
    return statistics


def rank_controls(draws: Draws) -> Result:
    """Average the draws of `run_ranking_trial` into the `ranking` table and its readouts."""
    aucs, shifts = np.array([draws[name].mean(axis=0) for name in CONTROL_LABELS]).T
    readouts = {}
    for (name, label), mean_auc, shift in zip(CONTROL_LABELS.items(), aucs, shifts, strict=True):
        action = "dropped" if name in CONFOUNDERS else "added"
        readouts[f"{name}_auc"] = number(
            mean_auc, f"{label}: chance of ranking a buyer above a non-buyer (AUC)"
        )
        readouts[f"{name}_shift"] = points(shift, f"{label}: shift if {action}")
    table = {
        "name": list(CONTROL_LABELS),
        "label": list(CONTROL_LABELS.values()),
        "auc": aucs,
        "rank": (-aucs).argsort().argsort(),
    }
    return Result({"ranking": table}, readouts)


def simulate(confounded: bool, runs: int, seed: int, **is_selected: bool) -> Iterator[Result]:
    """Advance three studies together. Each is cached, so toggling a control reruns only the first."""
    true_att, direct_effect = controls.compute_true_effects(confounded)
    selected_names = tuple(name for name in CONTROL_LABELS if is_selected[name])
    studies = [
        study(run_trial, seed, runs, selected_names, confounded),
        study(run_trial, seed, runs, CONFOUNDERS, confounded),
        study(run_ranking_trial, seed, RANKING_RUN_COUNT, confounded),
    ]
    exact_result = Result(
        readouts={"direct": points(100 * direct_effect, "True effect that bypasses site visits")}
    )
    for selected_draws, confounder_draws, ranking_draws in together(*studies):
        draws = {"chosen": selected_draws["estimate"], "confounders": confounder_draws["estimate"]}
        summary = summarise(draws, 100 * true_att, METHOD_LABELS, "campaigns", points)
        yield exact_result | rank_controls(ranking_draws) | summary
