"""Regularisation bias: shrinking the confounder's coefficients biases the coefficient on the treatment.

Data: `n` weeks from `worlds.spend`. Demand X confounds spend D = m(X) + v and revenue Y = θD + g(X) + ε.

Estimator: the plug-in, one ridge regression of Y on D (unpenalised) and a basis in X. Its error θ̂ − θ is
exactly the slope of ε on D, plus the slope of g − ĝ on D. The methods `noise` and `shrinkage` are θ plus one
of those terms.

Tables:
    curves: Along demand: `m`, `g`, the mean fit `g_hat` and the `gap` g − ĝ, with the current `penalty`.
    penalties: The expected prediction `error` at each `penalty`.
    methods, estimates: The Monte Carlo summary.

Readouts, besides the summary's:
    bias: The mean regularisation bias.
    naive_coverage: The coverage of intervals that treat ĝ as known.
    best_penalty, best_error, error: The penalty with the least prediction error, that error, and the error at
        `penalty`.
    best_mean, best_coverage: The plug-in's mean and coverage at `best_penalty`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from dmlexplainer.arrays import Array, Generator
from dmlexplainer.estimators.partially_linear import (
    estimate_ols_slope,
    estimate_plug_in_slope,
    estimate_plug_in_with_naive_se,
)
from dmlexplainer.learners import Bumps, Ridge
from dmlexplainer.scene import Draws, Result, number, percent, runs, study, together
from dmlexplainer.studies.spend import PENALTY_SETTING, SAMPLE_SIZE_SETTING, SEED_SETTING
from dmlexplainer.studies.summary import pair, summarise
from dmlexplainer.worlds import spend

SETTINGS = {"penalty": PENALTY_SETTING, "n": SAMPLE_SIZE_SETTING, "runs": runs(300), "seed": SEED_SETTING}
METHOD_LABELS = {"plug_in": "Plug-in", "noise": "With noise alone", "shrinkage": "With shrinkage alone"}
DEMAND_GRID = np.linspace(-np.pi, np.pi, 61)
PENALTY_GRID = np.geomspace(PENALTY_SETTING.min, PENALTY_SETTING.max, 60)


def run_trial(rngs: Sequence[Generator], n: int, penalty: float) -> Draws:
    """Fit the plug-in to one simulated dataset per generator, and decompose its error."""
    weeks = spend.draw_weeks(rngs, n)
    X, d, y = weeks.X, weeks.spend, weeks.revenue
    # Ridge is linear in its target, so the joint fit follows from ℓ̂ ≈ E[Y | X] and m̂ ≈ E[D | X].
    model = Ridge(Bumps(penalty)).fit(X, np.array([d, y]))
    m_hat, l_hat = model.predict(X)
    d_residual, y_residual = d - m_hat, y - l_hat
    estimate = estimate_plug_in_slope(d, y, d_residual, y_residual)
    theta_hat = estimate.value[:, None]
    g_hat = l_hat - theta_hat * m_hat

    _, g = spend.compute_true_curves(weeks.demand)
    noise = y - spend.THETA * d - g
    missing_se = np.full(len(d), np.nan)
    m_hat_on_grid, l_hat_on_grid = model.predict(DEMAND_GRID[:, None])
    return {
        "plug_in": pair(estimate),
        "noise": np.array([spend.THETA + estimate_ols_slope(d, noise).value, missing_se]).T,
        "shrinkage": np.array([spend.THETA + estimate_ols_slope(d, g - g_hat).value, missing_se]).T,
        "naive_covers": estimate_plug_in_with_naive_se(d, y, d_residual, y_residual).covers(spend.THETA),
        "g_hat": l_hat_on_grid - theta_hat * m_hat_on_grid,
    }


def compute_prediction_error(n: int, penalties: Array) -> Array:
    """Return the joint fit's expected excess squared error, bias² + variance, at each of `penalties`."""
    # Quadrature: the midpoints of the demand grid, each with v at ±1 sd, which matches its variance.
    demand = np.repeat((DEMAND_GRID[1:] + DEMAND_GRID[:-1]) / 2, 2)
    m, g = spend.compute_true_curves(demand)
    d = m + spend.SPEND_NOISE_SD * np.resize([1, -1], len(demand))
    expected_revenue = spend.THETA * d + g

    design = Bumps(1).expand(demand[:, None])
    features = np.vstack([design.columns, d])
    gram = features @ features.T / len(d)
    penalty_matrix = np.pad(design.penalty, (0, 1))  # the last feature, spend, is unpenalised
    inverse = np.linalg.inv(gram + penalties[:, None, None] / n * penalty_matrix)
    expected_fit = inverse @ (features @ expected_revenue / len(d)) @ features
    smoother = inverse @ gram

    squared_bias = ((expected_fit - expected_revenue) ** 2).mean(axis=1)
    variance = np.einsum("pij,pji->p", smoother, smoother) / n
    return np.asarray(squared_bias + variance)


def summarise_draws(draws: Draws, tuned_draws: Draws, summary: Result, penalty: float) -> Result:
    """Compute the `curves` table and the Monte Carlo readouts that `summary` lacks.

    Args:
        draws: The study at `penalty`.
        tuned_draws: The study at the penalty with the least prediction error.
        summary: The summary of `draws`.
        penalty: The ridge penalty that the reader selected.
    """
    tuned_summary = summarise(tuned_draws, spend.THETA, {"plug_in": "At the best penalty"})
    shrinkage_mean = summary.readouts["shrinkage_mean"]
    bias = number(shrinkage_mean - spend.THETA, "Regularisation bias")
    naive_coverage = draws["naive_covers"].mean()
    readouts = {
        "bias": bias.as_rest_of(shrinkage_mean, summary.readouts["truth"]),
        "naive_coverage": percent(naive_coverage, "Coverage if the fitted curve is taken as known"),
        "best_mean": tuned_summary.readouts["plug_in_mean"],
        "best_coverage": tuned_summary.readouts["plug_in_coverage"],
    }
    m, g = spend.compute_true_curves(DEMAND_GRID)
    g_hat = draws["g_hat"].mean(axis=0)
    table = {
        "demand": DEMAND_GRID,
        "m": m,
        "g": g,
        "g_hat": g_hat,
        "gap": g - g_hat,
        "penalty": np.full(len(DEMAND_GRID), penalty),
    }
    return Result({"curves": table}, readouts)


def simulate(penalty: float, n: int, runs: int, seed: int) -> Iterator[Result]:
    """Advance two studies together: one at `penalty`, and one at the penalty that predicts best."""
    errors = compute_prediction_error(n, PENALTY_GRID)
    best_penalty = round(float(PENALTY_GRID[errors.argmin()]), 1)
    (current_error,) = compute_prediction_error(n, np.array([penalty]))
    readouts = {
        "best_penalty": number(best_penalty, "The penalty that predicts best", 1),
        "best_error": number(errors.min(), "Its squared error on new weeks, beyond their noise", 3),
        "error": number(current_error, "The same, at this penalty", 3),
    }
    exact_result = Result({"penalties": {"penalty": PENALTY_GRID, "error": errors}}, readouts)

    studies = study(run_trial, seed, runs, n, penalty), study(run_trial, seed, runs, n, best_penalty)
    for draws, tuned_draws in together(*studies):
        summary = summarise(draws, spend.THETA, METHOD_LABELS)
        yield summarise_draws(draws, tuned_draws, summary, penalty) | exact_result | summary
