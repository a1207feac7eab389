"""Convergence rates: bias in standard errors as the sample grows, when nuisance error falls like n^−a.

Data: `worlds.spend`, with spend D = m(X) + v and revenue Y = θD + g(X) + ε. No model is fitted: each is the
true curve, shrunk by 0.1 × (n / 500)^−a, where a is the setting `rate`.

Estimators: the plug-in, whose standardised bias is of order n^(1/2 − a), and residual-on-residual regression
(DML), whose standardised bias is of order n^(1/2 − 2a) and so vanishes if a > 1/4.

Tables:
    sizes: The exact standardised biases `plug_in` and `dml` at each `n`, and DML's at `COMPARISON_RATES`.
    simulated: Their Monte Carlo means at `SIMULATED_SAMPLE_SIZES`.

Readouts, for each method M and each size S in `REPORTED_SIZE_INDICES`:
    M_S, M_S_coverage: The standardised bias, and the coverage that it implies for a 95% interval.
    M_simulated: The Monte Carlo mean at 500 weeks.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.estimate import Z_CRITICAL_5_PERCENT
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.inference.power import compute_normal_cdf
from dmlexplainer.scene import Draws, Number, Result, number, percent, rows, runs, study, together
from dmlexplainer.studies.misspecification import SPEND_NOISE_VARIANCE, SPEND_VARIANCE, compute_exact_biases
from dmlexplainer.studies.spend import SEED_SETTING
from dmlexplainer.worlds import spend

SETTINGS = {
    "rate": Number("The learner’s rate, a", 0.35, 0.1, 0.6, 0.01),
    "runs": runs(200),
    "seed": SEED_SETTING,
}
METHOD_LABELS = {"plug_in": "Plug-in", "dml": "Subtract twice"}
BASE_SAMPLE_SIZE = 500
BASE_SHRINKAGE = 0.1
SAMPLE_SIZES = BASE_SAMPLE_SIZE * np.logspace(0, 3, 31)
REPORTED_SIZE_INDICES = {"small": 0, "medium": 10, "large": 30}
SIMULATED_SAMPLE_SIZES = (500, 2000)
COMPARISON_RATES = (0.15, 0.25, 0.5)


def compute_shrinkage(n: Array | int, rate: float) -> Array:
    """Return the fraction of its true curve that each nuisance model omits at sample size `n`."""
    return np.asarray(BASE_SHRINKAGE * (n / BASE_SAMPLE_SIZE) ** -rate)


def compute_standardised_biases(rate: float) -> dict[str, Array]:
    """Return each method's bias at `SAMPLE_SIZES`, in its own standard errors."""
    shrinkage = compute_shrinkage(SAMPLE_SIZES, rate)[:, None]
    plug_in_bias, dml_bias = compute_exact_biases(shrinkage, shrinkage)
    return {
        "plug_in": plug_in_bias * np.sqrt(SPEND_VARIANCE * SAMPLE_SIZES),
        "dml": dml_bias * np.sqrt(SPEND_NOISE_VARIANCE * SAMPLE_SIZES),
    }


def compute_coverage(z: Array) -> Array:
    """Return the coverage of a 95% interval around a normal estimate whose bias is `z` standard errors."""
    return compute_normal_cdf(Z_CRITICAL_5_PERCENT - z) - compute_normal_cdf(-Z_CRITICAL_5_PERCENT - z)


def compute_exact_result(rate: float) -> Result:
    """Compute the `sizes` table and its readouts."""
    biases = compute_standardised_biases(rate)
    readouts = {}
    for method, label in METHOD_LABELS.items():
        for size, index in REPORTED_SIZE_INDICES.items():
            z = biases[method][index]
            caption = f"{label}, {SAMPLE_SIZES[index]:,.0f} weeks"
            digits = 1 if z >= 1 else 2
            readouts[f"{method}_{size}"] = number(z, f"{caption}: bias in standard errors", digits)
            readouts[f"{method}_{size}_coverage"] = percent(compute_coverage(z), f"{caption}: coverage")
    table = {"n": SAMPLE_SIZES, **biases}
    for comparison_rate in COMPARISON_RATES:
        table[f"at_{round(100 * comparison_rate)}"] = compute_standardised_biases(comparison_rate)["dml"]
    return Result({"sizes": table}, readouts)


def run_trial(rngs: Sequence[Generator], n: int, rate: float) -> Draws:
    """Return each method's error in standard errors on one dataset per generator, to check the formulas."""
    weeks = spend.draw_weeks(rngs, n)
    m, g = spend.compute_true_curves(weeks.demand)
    retained_fraction = 1 - compute_shrinkage(n, rate)
    m_hat, g_hat = retained_fraction * m, retained_fraction * g
    estimates = {
        "plug_in": residual_slope(weeks.spend, weeks.revenue - g_hat),
        "dml": residual_slope(weeks.spend - m_hat, weeks.revenue - spend.THETA * m_hat - g_hat),
    }
    return {method: (estimate.value - spend.THETA) / estimate.se for method, estimate in estimates.items()}


def simulate(rate: float, runs: int, seed: int) -> Iterator[Result]:
    """Yield the exact biases, with their Monte Carlo means so far."""
    exact_result = compute_exact_result(rate)
    studies = [study(run_trial, seed, runs, n, rate) for n in SIMULATED_SAMPLE_SIZES]
    for draws_by_size in together(*studies):
        records = [
            {"n": n, **{method: z.mean() for method, z in draws.items()}}
            for n, draws in zip(SIMULATED_SAMPLE_SIZES, draws_by_size, strict=True)
        ]
        readouts = {
            f"{method}_simulated": number(records[0][method], f"{label}, simulated at 500 weeks")
            for method, label in METHOD_LABELS.items()
        }
        run_count = min(len(draws["dml"]) for draws in draws_by_size)
        note = f"Exact curves, and {run_count:,} datasets"
        yield exact_result | Result({"simulated": rows(*records)}, readouts, note=note)
