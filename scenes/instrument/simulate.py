"""An instrumental variable identifies the effect despite an unobserved confounder.

Data: 500 weeks from the auction in `worlds.spend`. Demand X and a hidden variable both drive spend D and
revenue Y. The instrument, the auction's luck, is Z = sin X + u. The shock u enters D with the coefficient
`strength`, and Y with the coefficient `leak`, which violates the exclusion restriction unless it is 0.

Estimators: partially linear DML (`dml`), IV without controls (`raw_iv`), and partially linear IV (`iv`),
which residualises Z, D and Y on X. `weak` and `leaky` are `iv` at fixed example settings.

Tables:
    weeks: The first dataset: `demand`, `hidden`, the centred `luck`, `spend` and `revenue`, and their
        cross-fitted residuals, with the suffix `_left`.
    methods, estimates: The Monte Carlo summary. IV estimates have heavy tails, so it gives their medians.

Readouts, besides the summary's:
    estimate, estimate_low, estimate_high, twice: The first dataset's `iv` estimate and interval, and its
        `dml` estimate.
    push, response: Its first-stage and reduced-form slopes.
    raw_push, raw_response, raw_estimate: The same two slopes without controls, and their ratio.
    first_stage_f, weak_first_stage_f: Its first-stage F statistic, and the median one under `weak`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.partially_linear import estimate_iv_slope, residual_slope, subtract_mean
from dmlexplainer.learners import Bumps, Ridge
from dmlexplainer.scene import Draws, Number, Result, first, number, runs, stream, study, together
from dmlexplainer.studies.spend import SEED_SETTING
from dmlexplainer.studies.summary import pair, summarise, with_interval
from dmlexplainer.worlds import spend

SETTINGS = {
    "strength": Number("Luck’s push on spend", 0.8, 0.05, 1.2, 0.05),
    "leak": Number("Its leak into revenue", 0.0, -0.4, 0.4, 0.05),
    "runs": runs(200),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {
    "dml": "Subtract twice",
    "raw_iv": "Instrument, no controls",
    "iv": "Subtract three times",
    "weak": "Example: a push of 0.1",
    "leaky": "Example: a leak of 0.2",
}
# The (strength, leak) of the two examples.
WEAK_INSTRUMENT = (0.1, 0.0)
INVALID_INSTRUMENT = (0.8, 0.2)
PLOTTED_WEEK_COUNT = 250


def draw_and_residualise(rngs: Sequence[Generator], strength: float, leak: float) -> tuple[Array, Array]:
    """Return (Z, D, Y) and their cross-fitted residuals on demand, each of shape (3, datasets, weeks)."""
    weeks, instrument, _ = spend.draw_auction(rngs, strength, leak)
    variables = np.array([instrument, weeks.spend, weeks.revenue])
    predictions = cross_fit(Ridge(Bumps(2)), weeks.X, variables, blocks(instrument.shape[-1]))
    return variables, variables - predictions


def compute_first_stage_f(z_residual: Array, d_residual: Array) -> Array:
    """Compute the robust first-stage F of one instrument: the squared t statistic of D̃ on Z̃ (unitless)."""
    first_stage = residual_slope(z_residual, d_residual)
    return np.asarray((first_stage.value / first_stage.se) ** 2)


def run_trial(rngs: Sequence[Generator], strength: float, leak: float) -> Draws:
    """Apply the three estimators to one simulated dataset per generator."""
    variables, (z_residual, d_residual, y_residual) = draw_and_residualise(rngs, strength, leak)
    return {
        "dml": pair(residual_slope(d_residual, y_residual)),
        "raw_iv": pair(estimate_iv_slope(*subtract_mean(variables))),
        "iv": pair(estimate_iv_slope(z_residual, d_residual, y_residual)),
        "first_stage_f": compute_first_stage_f(z_residual, d_residual),
    }


def analyse_first_dataset(strength: float, leak: float, seed: int) -> Result:
    """Compute the table and readouts that describe the study's first dataset."""
    variables, residuals = draw_and_residualise([stream(seed)], strength, leak)
    z, d, y = subtract_mean(variables[:, 0])
    z_residual, d_residual, y_residual = residuals[:, 0]

    raw_first_stage = residual_slope(z, d).value
    raw_reduced_form = residual_slope(z, y).value
    first_stage = residual_slope(z_residual, d_residual).value
    reduced_form = residual_slope(z_residual, y_residual).value
    iv_estimate = estimate_iv_slope(z_residual, d_residual, y_residual)
    readouts = {
        **with_interval("estimate", iv_estimate, "This dataset’s estimate"),
        "raw_push": number(raw_first_stage, "Slope of spend on luck, no controls"),
        "raw_response": number(raw_reduced_form, "Slope of revenue on luck, no controls"),
        "push": number(first_stage, "Slope of spend on luck, less demand"),
        "response": number(reduced_form, "Slope of revenue on luck, less demand"),
        "raw_estimate": number(raw_reduced_form / raw_first_stage, "This dataset’s, with no controls"),
        "first_stage_f": number(
            compute_first_stage_f(z_residual, d_residual), "This dataset’s first-stage F", 1
        ),
        "twice": number(
            residual_slope(d_residual, y_residual).value, "This dataset’s, subtracting only twice"
        ),
    }

    # The same stream gives the same dataset again, with the two columns that only the figure needs.
    weeks, _, hidden = spend.draw_auction([stream(seed)], strength, leak)
    columns = {
        "demand": weeks.demand[0],
        "hidden": hidden[0],
        "luck": z,
        "spend": d,
        "revenue": y,
        "luck_left": z_residual,
        "spend_left": d_residual,
        "revenue_left": y_residual,
    }
    return Result({"weeks": first(columns, PLOTTED_WEEK_COUNT)}, readouts)


def simulate(strength: float, leak: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the first dataset's results, with the Monte Carlo summary so far."""
    dataset_result = analyse_first_dataset(strength, leak, seed)
    studies = [
        study(run_trial, seed, runs, strength, leak),
        study(run_trial, seed, runs, *WEAK_INSTRUMENT),
        study(run_trial, seed, runs, *INVALID_INSTRUMENT),
    ]
    for draws, weak_draws, invalid_draws in together(*studies):
        all_draws = draws | {"weak": weak_draws["iv"], "leaky": invalid_draws["iv"]}
        summary = summarise(all_draws, spend.THETA, METHOD_LABELS, medians=METHOD_LABELS.keys() - {"dml"})
        weak_f = number(np.median(weak_draws["first_stage_f"]), "Median first-stage F with a push of 0.1", 1)
        yield dataset_result | summary | Result(readouts={"weak_first_stage_f": weak_f})
