"""LaLonde's (1986) job-training study, analysed by the same pipeline as a reader's own file.

Data: the trainees of the National Supported Work experiment, compared with its randomised controls or with
the Current Population Survey. The outcome is 1978 earnings. The scene is precomputed, and publishes
aggregates only, never a row.

Estimators: the raw difference; DML for the ATT, the partially linear slope and the ATE; and a placebo ATT on
1975 earnings, which precede the training.

Tables:
    intervals: Those five estimates, against the experimental benchmark, or 0 for the placebo.
    years, before: Each group's mean earnings by year, and its histogram of 1975 earnings.
    chosen: The `row` in `intervals` of the selected `estimand`.

Readouts:
    truth, estimate, placebo: The benchmark, the selected estimate and the placebo, each with `_low` and
        `_high`.
    raw, att, plr, ate: The point estimates.
    others: The size of the comparison group.

Fragments:
    people, question, verdict: The group sizes, the meaning of the estimand, and the placebo's result.
"""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from causaldata import cps_mixtape, nsw_mixtape

from dmlexplainer import Estimate
from dmlexplainer.analysis import pipeline
from dmlexplainer.analysis.models.overlap import NoOverlapError
from dmlexplainer.estimators.doubly_robust import raw_difference
from dmlexplainer.scene import Choice, Html, Result, Table, count, dollars, el, tone
from dmlexplainer.studies.summary import intervals, with_interval

PRECOMPUTED = True
SETTINGS = {
    "comparison": Choice(
        "Compare trainees with", "survey", {"survey": "The survey", "experiment": "The real controls"}
    ),
    "learner": Choice(
        "Learner", "splines", {"splines": "Splines", "stack": "A blend", "boosting": "Boosting"}
    ),
    "estimand": Choice("Question", "att", {"att": "ATT", "plr": "Partially linear", "ate": "ATE"}),
}
ESTIMAND_LABELS = {"att": "Effect on trainees", "plr": "Partially linear", "ate": "Effect on everyone"}
ESTIMAND_DESCRIPTIONS = {
    "att": "The ATT averages the gains of the trainees alone.",
    "plr": "The slope weights people by how uncertain their training was.",
    "ate": "The ATE averages in the gains of the untrained too.",
}
PLACEBO_CONTROLS = ("age", "educ", "black", "hisp", "marr", "nodegree", "re74")
CONTROLS = (*PLACEBO_CONTROLS, "re75")
EARNINGS_BIN_EDGES = np.arange(0, 27_501, 2500)


@cache
def load_sample(comparison: str) -> Any:
    """Load a DataFrame of the trainees and the `comparison` group, "experiment" or "survey"."""
    experiment = nsw_mixtape.load_pandas().data
    if comparison == "experiment":
        return experiment
    return pd.concat([experiment[experiment.treat == 1], cps_mixtape.load_pandas().data])


@cache
def estimate_placebo(comparison: str, learner: str) -> Estimate:
    """Estimate the ATT on 1975 earnings, whose true value is 0."""
    return pipeline.estimate_without_diagnostics(
        load_sample(comparison), "re75", "treat", PLACEBO_CONTROLS, learner=learner
    )


@cache
def estimate_training_effect(comparison: str, learner: str, estimand: str) -> tuple[Estimate, bool]:
    """Estimate the effect on 1978 earnings.

    Returns:
        The estimate, and whether the groups overlap enough for it. A reader's file would be refused if not.
    """
    sample = load_sample(comparison)
    try:
        estimate = pipeline.estimate_without_diagnostics(
            sample, "re78", "treat", CONTROLS, learner=learner, estimand=estimand
        )
    except NoOverlapError as refusal:
        assert refusal.estimate
        return refusal.estimate, False
    return estimate, True


def estimate_unadjusted_effect(sample: Any) -> Estimate:
    """Estimate the difference in mean 1978 earnings between the trainees and the others."""
    return raw_difference(sample.re78.to_numpy(float), sample.treat.to_numpy() == 1)


def summarise_earnings(sample: Any) -> dict[str, Table]:
    """Build the `years` and `before` tables."""
    means, histograms = {}, {}
    for name, group in (("trainees", sample[sample.treat == 1]), ("others", sample[sample.treat == 0])):
        means[name] = group[["re74", "re75", "re78"]].astype(float).mean().to_numpy()
        histograms[name] = np.histogram(group.re75, EARNINGS_BIN_EDGES)[0] / len(group)
    return {
        "years": {"year": [1974, 1975, 1978], **means},
        "before": {"start": EARNINGS_BIN_EDGES[:-1], **histograms},
    }


def render_estimand(estimand: str, has_overlap: bool) -> Html:
    """Render the `question` fragment."""
    if has_overlap:
        return el("p", ESTIMAND_DESCRIPTIONS[estimand])
    return el("p", tone("biased", "There is no overlap for this question, so its estimate is meaningless."))


def simulate(comparison: str, learner: str, estimand: str) -> Result:
    """Estimate every estimand and the placebo, and compare them with the experimental benchmark."""
    sample = load_sample(comparison)
    placebo = estimate_placebo(comparison, learner)
    benchmark = estimate_unadjusted_effect(load_sample("experiment"))
    unadjusted = estimate_unadjusted_effect(sample)
    estimates, has_overlap = {}, {}
    for name in ESTIMAND_LABELS:
        estimates[name], has_overlap[name] = estimate_training_effect(comparison, learner, name)

    readouts = {
        **with_interval("truth", benchmark, "The experiment’s estimate", dollars),
        "raw": dollars(unadjusted.value, "Raw difference"),
        **{name: dollars(estimates[name].value, label) for name, label in ESTIMAND_LABELS.items()},
        **with_interval("estimate", estimates[estimand], "The chosen question", dollars),
        **with_interval("placebo", placebo, "Placebo ATT on 1975 earnings", dollars),
        "others": count((sample.treat == 0).sum(), "People compared with the trainees"),
    }

    estimates_by_label = {
        "Raw difference": unadjusted,
        **{label: estimates[name] for name, label in ESTIMAND_LABELS.items()},
        "Placebo (should be 0)": placebo,
    }
    interval_table = intervals(estimates_by_label, [benchmark.value] * 4 + [0], dollars)
    # Without overlap, an interval that happens to contain the benchmark does not count as covering it.
    is_valid = [True, *has_overlap.values(), True]
    tables: dict[str, Any] = {
        "intervals": {**interval_table, "covers": np.logical_and(interval_table["covers"], is_valid)},
        **summarise_earnings(sample),
        "chosen": {"row": [1 + list(ESTIMAND_LABELS).index(estimand)]},
    }

    description = render_estimand(estimand, has_overlap[estimand])
    placebo_result = (
        tone("target", "The placebo passes.") if placebo.covers(0) else tone("biased", "The placebo fails.")
    )
    fragments = {
        "people": el("p", f"{sample.treat.sum():.0f} trainees against {readouts['others']} others."),
        "question": description,
        "verdict": el("div", el("p", placebo_result), description),
    }
    return Result(tables, readouts, fragments, f"{len(sample):,} people")
