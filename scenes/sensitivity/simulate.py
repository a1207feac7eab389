"""Three sensitivity analyses for unobserved confounding of the doubly robust ATT.

Data: 5,000 customers from `worlds.campaign`. The confounder is hypothetical, so only `seed` changes them.

Methods: an additive selection bias `delta`; the omitted-variable bias bound of Chernozhukov and others
(2022), for a confounder that explains the shares `c_y` of the residual outcome variance and `c_d` of the
Riesz representer's; and Rosenbaum's bound for matched pairs whose odds of exposure differ by `gamma`.

Tables:
    benchmarks: For each observed covariate, the estimate's `shift` without it, and its `c_y` and `c_d`.
    contours: By `c_d`, the c_y that moves the estimate (`zero`) or its lower 95% `limit` to zero.
    gammas: The worst-case one-sided p-value `p` at each `gamma`.

Readouts:
    estimate, estimate_low, estimate_high: The ATT and its 95% interval.
    remaining, bias_bound, p_value: The results of the three analyses, at the current settings.
    tipping_point, gamma_limit: The δ and the Γ at which significance is lost.
    robustness, limit_robustness, interval_robustness: The c_y = c_d that moves the estimate, its one-sided
        lower limit or its two-sided lower limit to zero.
    intent_shift, recency_shift, weakest_benchmark, share_of_intent: Comparisons with the covariates.

Fragments:
    deck, bound, odds: One sentence for each analysis.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from dmlexplainer.inference.bounds import compute_manski_bounds
from dmlexplainer.inference.power import compute_normal_cdf
from dmlexplainer.inference.sensitivity import (
    Z_CRITICAL_ONE_SIDED,
    OmittedVariableBound,
    compute_rosenbaum_gamma,
    compute_rosenbaum_z,
)
from dmlexplainer.scene import Html, Number, Readout, Result, el, number, percent, points, rows, tone
from dmlexplainer.studies.campaign import (
    FLEXIBLE_DR,
    SEED_SETTING,
    CampaignFits,
    get_first_campaign,
    to_percentage_points,
)
from dmlexplainer.studies.summary import with_interval

SETTINGS = {
    "delta": Number("Hidden head start, δ", 2.0, 0, 14, 0.1, "{} pp"),
    "c_y": Number("Hidden share of purchases", 0.03, 0.005, 0.6, 0.005, "{}%", 100),
    "c_d": Number("Hidden share of targeting", 0.03, 0.005, 0.6, 0.005, "{}%", 100),
    "gamma": Number("Odds ratio within a pair, Γ", 1.1, 1, 2.5, 0.01),
    "seed": SEED_SETTING,
}
GAMMA_GRID = np.linspace(1, 2.5, 61)
MIN_PLOTTED_SHARE = 0.004
SHARE_GRID = np.geomspace(MIN_PLOTTED_SHARE, 0.999, 40)
SIGNIFICANCE_LEVEL = 0.05
MIN_PRINTED_P_VALUE = 0.001


def fit_bias_bound(models: CampaignFits) -> OmittedVariableBound:
    """Fit the omitted-variable bias bound from the cross-fitted spline models."""
    prediction = np.where(models.d, models.predict_mu1("flexible"), models.predict_mu0("flexible"))
    return OmittedVariableBound.from_att(
        models.y - prediction, models.d, models.predict_propensity("flexible")
    )


def compute_max_bias(bound: OmittedVariableBound, models: CampaignFits, c_y: Any, c_d: Any) -> float:
    """Return the bias bound in percentage points, capped so that the ATT stays above Manski's lower bound."""
    estimate = models.estimate(FLEXIBLE_DR).value
    worst_case_low, _ = compute_manski_bounds(models.y[models.d].mean(), estimate)[0]
    return float(100 * min(bound.compute_max_bias(c_y, c_d), estimate - worst_case_low))


def benchmark_covariates(bound: OmittedVariableBound, models: CampaignFits, tipping_point: float) -> Result:
    """Refit without each observed covariate, to measure how strong a confounder it is."""
    estimate = models.estimate(FLEXIBLE_DR).value
    records, readouts, max_biases = [], {}, []
    for dropped_name, kept_index in (("intent", 1), ("recency", 0)):
        reduced_models = CampaignFits(models.X[:, [kept_index]], models.d, models.y)
        shift = 100 * (reduced_models.estimate(FLEXIBLE_DR).value - estimate)
        c_y, c_d = np.clip(
            bound.compute_benchmark(fit_bias_bound(reduced_models)), SHARE_GRID[0], SHARE_GRID[-1]
        )
        readouts[f"{dropped_name}_shift"] = points(shift, f"Rise in the estimate without {dropped_name}")
        records.append({"label": dropped_name.title(), "shift": shift, "c_y": c_y, "c_d": c_d})
        max_biases.append(compute_max_bias(bound, models, c_y, c_d))
    share_of_intent = tipping_point / readouts["intent_shift"]
    readouts |= {
        "weakest_benchmark": points(min(max_biases), "Largest bias from a factor like the weaker feature"),
        "share_of_intent": percent(share_of_intent, "Tipping point as a share of intent’s pull"),
    }
    return Result({"benchmarks": rows(*records)}, readouts)


@lru_cache(maxsize=2)
def analyse_campaign(seed: int) -> tuple[Result, OmittedVariableBound]:
    """Compute the bias bound, and every table and readout that depends on `seed` alone."""
    data, models = get_first_campaign(seed)
    estimate = models.estimate(FLEXIBLE_DR)
    bound = fit_bias_bound(models)
    matches = models.match_on_propensity("flexible")
    # The biases that would move the estimate, and each of its lower confidence limits, to zero.
    estimate_bias = max(estimate.value, 0)
    one_sided_bias = max(estimate.value - Z_CRITICAL_ONE_SIDED * estimate.se, 0)
    two_sided_bias = max(estimate.interval[0], 0)

    readouts = {
        **with_interval("estimate", to_percentage_points(estimate), "Estimate", points),
        "tipping_point": points(100 * two_sided_bias, "δ at which the interval reaches zero"),
        "robustness": percent(bound.compute_robustness_value(estimate_bias), "Robustness value", 1),
        "limit_robustness": percent(
            bound.compute_robustness_value(one_sided_bias), "Robustness value of the one-sided limit", 1
        ),
        "interval_robustness": percent(
            bound.compute_robustness_value(two_sided_bias), "Robustness value of the interval", 1
        ),
        "gamma_limit": number(
            compute_rosenbaum_gamma(data.bought, matches), "Γ at which one-sided significance is lost"
        ),
    }
    tables = {
        "contours": {
            "c_d": SHARE_GRID,
            "zero": bound.compute_c_y_contour(estimate_bias, SHARE_GRID).clip(MIN_PLOTTED_SHARE, 1),
            "limit": bound.compute_c_y_contour(two_sided_bias, SHARE_GRID).clip(MIN_PLOTTED_SHARE, 1),
        },
        "gammas": {
            "gamma": GAMMA_GRID,
            "p": compute_normal_cdf(-compute_rosenbaum_z(data.bought, matches, GAMMA_GRID)),
        },
    }
    benchmarks = benchmark_covariates(bound, models, readouts["tipping_point"])
    return Result(readouts=readouts) | benchmarks | Result(tables, note="5,000 customers"), bound


def render_tipping_point(estimate: Readout, tipping_point: Readout) -> Html:
    """Render the `deck` fragment."""
    if not tipping_point:
        return el("p", f"“We estimate {estimate}, but the interval includes zero even if nothing is hidden.”")
    return el(
        "p",
        f"“We estimate {estimate}. A hidden head start of ",
        tone("biased", tipping_point),
        " would make that inconclusive.”",
    )


def render_bias_bound(estimate: Readout, bias: Readout, c_y: float, c_d: float) -> Html:
    """Render the `bound` fragment."""
    subject = f"A factor with {percent(c_d, digits=1)} of targeting and {percent(c_y, digits=1)} of purchases"
    if bias < abs(estimate):
        adjusted = points(estimate - bias).as_rest_of(estimate, bias)
        return el(
            "p", subject, " could move the estimate by up to ", tone("biased", bias), f", to {adjusted}."
        )
    return el("p", subject, " could ", tone("biased", "erase"), f" the estimate of {estimate}.")


def render_rosenbaum_bound(gamma: float, p_value: Readout) -> Html:
    """Render the `odds` fragment."""
    premise = f"If twins’ odds of seeing ads differed {number(gamma)} times, the p-value could be "
    printed_p_value = p_value if p_value >= MIN_PRINTED_P_VALUE else "no more than 0.001"
    colour = "biased" if p_value > SIGNIFICANCE_LEVEL else "target"
    return el("p", premise, tone(colour, printed_p_value), ".")


def simulate(delta: float, c_y: float, c_d: float, gamma: float, seed: int) -> Result:
    """Evaluate each analysis at the selected strength of confounding."""
    campaign_result, bound = analyse_campaign(seed)
    data, models = get_first_campaign(seed)
    estimate = campaign_result.readouts["estimate"]
    (p_value,) = compute_normal_cdf(
        -compute_rosenbaum_z(data.bought, models.match_on_propensity("flexible"), np.array([gamma]))
    )
    readouts = {
        "remaining": points(estimate - delta, "Effect, allowing for δ"),
        "bias_bound": points(compute_max_bias(bound, models, c_y, c_d), "Largest bias from such a factor"),
        "p_value": number(p_value, "Worst-case one-sided p-value at Γ", 3),
    }
    fragments = {
        "deck": render_tipping_point(estimate, campaign_result.readouts["tipping_point"]),
        "bound": render_bias_bound(estimate, readouts["bias_bound"], c_y, c_d),
        "odds": render_rosenbaum_bound(gamma, readouts["p_value"]),
    }
    return campaign_result | Result(readouts=readouts, fragments=fragments)
