"""The lab: the reader draws a data-generating process, and configures or writes an estimator for it.

Data: `n` weeks from `worlds.drawn`, with spend D = m(X) + v and revenue Y = θD + g(X) + ε. The settings give
m and g at their knots. If the reader's code defines `world`, that function replaces this process.

Estimators: OLS with linear controls (`regression`); the variant of residual-on-residual regression that the
switches select (`switches`); and the reader's function `estimate` (`yours`).

Tables:
    weeks: The first dataset: `spend` and the `baseline` revenue without ads, their fits (suffix `_fit`), and
        the residuals `d` and `y`.
    scale: One row that sets the figure's axes: their centres (suffix `_middle`), the scales `d` and `y`, and
        the half-width of the estimates' axis (`reach`).
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    slope: The estimate on the first dataset.
    own_world: 1 if the reader's code defines `world`, and otherwise 0.
    met: The number of challenges that the current settings meet.

Fragments:
    starter, challenges, verdict: The switches as Python source, the checklist, and the assessment of `yours`.
"""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Any

import numpy as np

from dmlexplainer.estimators.partially_linear import subtract_mean
from dmlexplainer.scene import (
    Choice,
    Draws,
    Html,
    Number,
    Result,
    Switch,
    count,
    el,
    first,
    number,
    rows,
    runs,
    stream,
    study,
)
from dmlexplainer.scene.html import join_html
from dmlexplainer.scene.settings import Code
from dmlexplainer.studies.lab.curves import KNOT_SETTINGS, build_world
from dmlexplainer.studies.lab.switches import LEARNER_OPTIONS, EstimatorSwitches
from dmlexplainer.studies.lab.trials import run_switches_trial, run_user_program
from dmlexplainer.studies.lab.verdicts import (
    Verdict,
    evaluate_challenges,
    render_challenge_list,
    render_verdict,
)
from dmlexplainer.studies.spend import MAX_PLOTTED_WEEKS, SEED_SETTING, THETA_SETTING
from dmlexplainer.studies.summary import summarise
from dmlexplainer.worlds.piecewise_linear import KNOTS, PiecewiseLinearWorld

SETTINGS = {
    "learner": Choice("Learner", "ridge", {name: label for name, (label, _) in LEARNER_OPTIONS.items()}),
    "subtract_revenue": Switch("Subtract from revenue", True),
    "subtract_spend": Switch("Subtract from spend", True),
    "cross_fit": Switch("Cross-fit", True),
    "ridge_for_spend": Switch("Keep the ridge for spend", False),
    "theta": replace(THETA_SETTING, label="True return, θ"),
    "n": Number("Weeks of data", 500, 100, 2000, 50),
    "runs": runs(200),
    "seed": SEED_SETTING,
    **KNOT_SETTINGS,
    "code": Code("Your Python"),
}
SLOPE_LABEL = "Slope in the first dataset"
DRAWN_WORLD_SCALE = {"d_middle": 0, "y_middle": 0, "d": 1, "y": 1, "reach": 0.6}
STANDARD_DEVIATION_AT_UNIT_SCALE = 1.7
"""The standard deviation of a variable that fills the figure's axes at scale 1."""
MIN_STANDARD_ERROR = 1e-9
"""Keeps the number of digits finite when the regression fits exactly."""

UserCodeOutput = Mapping[str, Any]
"""Lists with one entry per run: `yours`, as (value, se), and `truth`.

If the code defines `world`, there are also `regression` and the `first` dataset's (y, d, x).
"""


def run_user_code(
    code: str, theta: float, n: int, runs: int, seed: int, **other_settings: Any
) -> Iterator[UserCodeOutput]:
    """Yield the output of `code` so far. The page runs this in a separate, sandboxed worker."""
    return run_user_program(code, build_world(other_settings, theta), n, runs, seed)


def analyse_drawn_dataset(
    world: PiecewiseLinearWorld, switches: EstimatorSwitches, n: int, seed: int
) -> Result:
    """Apply the switches' estimator to the first dataset of the drawn `world`."""
    y, d, X, theta = world(stream(seed), n)
    y_residual, d_residual = switches.functions["subtract"](y, d, X)
    demand = X[:, 0]
    # The revenue model estimates θ·m(X) + g(X), but the reader draws g alone, so the first term is removed.
    expected_ad_revenue = theta * np.interp(demand, KNOTS, world.spend)
    columns = {
        "demand": demand,
        "spend": d,
        "baseline": y - theta * d,
        "y": y_residual,
        "d": d_residual,
        "spend_fit": d - d_residual,
        "baseline_fit": y - y_residual - expected_ad_revenue,
    }
    slope, _ = switches.functions["estimate"](y, d, X)
    tables = {"weeks": first(columns, MAX_PLOTTED_WEEKS, "demand"), "scale": rows(DRAWN_WORLD_SCALE)}
    return Result(tables, {"slope": number(slope, SLOPE_LABEL)})


def analyse_user_world(output: UserCodeOutput, runs: int) -> Result:
    """Summarise a world defined in the reader's code. Its scale is arbitrary, so axes and digits adapt."""
    draws = {name: np.array(output[name], float) for name in ("regression", "yours")}
    y, d, x = np.array(output["first"], float)
    se = max(draws["regression"][0, 1], MIN_STANDARD_ERROR)
    digits = max(2, -math.floor(math.log10(se)))
    columns: dict[str, Any] = {
        "demand": np.interp(x, (x.min(), x.max()), (-np.pi, np.pi)),
        "y": subtract_mean(y),
        "d": subtract_mean(d),
        "spend": d,
        "baseline": y,
        "spend_fit": d,
        "baseline_fit": y,
    }
    scale = {
        "d_middle": d.mean(),
        "y_middle": y.mean(),
        "d": d.std() / STANDARD_DEVIATION_AT_UNIT_SCALE,
        "y": y.std() / STANDARD_DEVIATION_AT_UNIT_SCALE or 1,
        "reach": 10 * se,
    }
    slope = number(draws["yours"][0, 0], SLOPE_LABEL, digits)
    dataset_result = Result({"weeks": columns, "scale": rows(scale)}, {"slope": slope})
    labels = {"regression": "Plain regression", "yours": "Yours"}
    return dataset_result | summarise_estimates(draws, labels, np.array(output["truth"], float), runs, digits)


def render_user_assessment(summary: Result, draws: Draws, truth: Any, runs: int) -> Html:
    """Render the `verdict` fragment: the mean and coverage of `yours`, and its grades after all `runs`."""
    if "yours" not in draws:
        return join_html([])
    mean, coverage = (
        el("output", summary.readouts[name], data_readout=name, aria_live="off")
        for name in ("yours_mean", "yours_coverage")
    )
    finished_run_count = len(draws["yours"])
    sentence = el(
        "p",
        "Yours averages ",
        mean,
        f" for a truth of {summary.readouts['truth']}, and covers ",
        coverage,
        f" of {finished_run_count:,}.",
        data_world="drawn" if "switches" in draws else "own",
    )
    if finished_run_count != runs:
        return join_html([sentence])
    return join_html([sentence, render_verdict(Verdict.from_estimates(draws["yours"], truth))])


def summarise_estimates(
    draws: Draws, labels: Mapping[str, str], truth: Any, runs: int, digits: int = 2
) -> Result:
    """Compute the Monte Carlo summary and the `verdict` fragment.

    Args:
        draws: Each method's (value, se), shape (finished runs, 2).
        labels: Each method's label.
        truth: The true effect: one number, or an array with one per run.
        runs: The number of runs in the complete study.
        digits: The number of decimal places. Standard deviations get one more.
    """
    format_estimate = partial(number, digits=digits)
    summary = summarise(
        draws, np.mean(truth), labels, written=format_estimate, targets=dict.fromkeys(draws, truth)
    )
    standard_deviations = {
        name: number(readout, readout.label, digits + 1)
        for name, readout in summary.readouts.items()
        if name.endswith("_sd")
    }
    fragments = {"verdict": render_user_assessment(summary, draws, truth, runs)}
    return summary | Result({}, standard_deviations, fragments)


def describe_lab_state(switches: EstimatorSwitches, has_user_world: bool, is_met: dict[str, bool]) -> Result:
    """Compute `own_world`, `met`, `starter` and `challenges`. `is_met` is keyed by challenge name."""
    readouts = {
        "own_world": count(has_user_world, "Worlds of your own"),
        "met": count(sum(is_met.values()), "Challenges met"),
    }
    return Result(
        {}, readouts, {"starter": join_html([switches.source]), "challenges": render_challenge_list(is_met)}
    )


def simulate(
    code: str,
    theta: float,
    n: int,
    runs: int,
    seed: int,
    tried: UserCodeOutput | None = None,
    **other_settings: Any,
) -> Iterator[Result]:
    """Yield the first dataset's results, with the Monte Carlo summary so far.

    Args:
        code: The reader's Python source, which is run in this process if it is not empty.
        theta: The true return on spend.
        n: The number of weeks in each dataset.
        runs: The number of datasets.
        seed: The study's seed.
        tried: The output of `run_user_code`, which the page passes in place of `code`.
        **other_settings: The switches, and the curves' heights at their knots.
    """
    output = tried
    if code:
        (output,) = deque(run_user_code(code, theta, n, runs, seed, **other_settings), maxlen=1)
    world = build_world(other_settings, theta)
    switches = EstimatorSwitches(*(other_settings[field.name] for field in fields(EstimatorSwitches)))
    if output and "first" in output:
        yield analyse_user_world(output, runs) | describe_lab_state(switches, has_user_world=True, is_met={})
        return

    user_draws = {"yours": np.array(output["yours"], float)} if output else {}
    labels = {"regression": "Plain regression", "switches": f"Switches: {switches.label}"}
    labels |= dict.fromkeys(user_draws, "Yours")
    dataset_result = analyse_drawn_dataset(world, switches, n, seed)
    for draws in study(run_switches_trial, seed, runs, world, n, switches):
        is_met: dict[str, bool] = {}
        if len(draws["switches"]) == runs:
            assessments = [Verdict.from_estimates(draws[name], theta) for name in ("regression", "switches")]
            is_met = evaluate_challenges(switches, *assessments)
        state = describe_lab_state(switches, has_user_world=False, is_met=is_met)
        yield dataset_result | state | summarise_estimates(draws | user_draws, labels, theta, runs)
