"""Inverse probability weighting, outcome regression, and the doubly robust combination of the two.

Data: 5,000 customers from `worlds.campaign`, whose propensity and outcome logits are U-shaped in recency.

Estimators of the ATT: IPW, which weights each unexposed customer by its propensity odds, raised to `power` in
the figure; outcome regression; and AIPW, which is outcome regression less its weighted mean residual among
the unexposed.

Tables:
    customers: Each unexposed customer's covariates and `weight`, normalised to mean 1.
    profile: The density of recency among the `exposed`, the `unexposed` and the `weighted` unexposed.
    exposed, unexposed: Purchases and predictions by recency band; see `average_by_band`. `unexposed` repeats
        each column under the odds weights, with the suffix `_weighted`.
    slides: Each outcome model's estimate before (`alone`) and after (`both`) the correction.
    intervals: The IPW estimate and both AIPW estimates.

Readouts:
    truth, anyway: The population ATT, and the exposed customers' true purchase rate without ads.
    exposed_rate, unexposed_rate, weighted_rate, gap: The purchase rates, and the exposed less the weighted.
    ipw, ipw_se, outcome, dr, dr_se: The estimates and standard errors, with splines.
    error, plain_error: The spline model's mean residual among the unexposed, weighted and unweighted.
    linear_*: `outcome`, `dr`, `dr_se` and both errors, with a linear outcome model.
"""

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.doubly_robust import att, control_weights, odds, outcome_model
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.scene import Number, Result, Table, first, percent, points, rows
from dmlexplainer.studies.campaign import (
    SEED_SETTING,
    Method,
    build_rate_readouts,
    get_first_campaign,
    to_percentage_points,
)
from dmlexplainer.studies.summary import intervals
from dmlexplainer.worlds import campaign

SETTINGS = {"power": Number("Power on the weights", 1.0, 0, 1, 0.05), "seed": SEED_SETTING}
OUTCOME_MODEL_LABELS = {"linear": "Straight line", "flexible": "Splines"}
READOUT_PREFIXES = {"linear": "linear_", "flexible": ""}
PLOTTED_CUSTOMER_COUNT = 600
HISTOGRAM_EDGES = np.linspace(-3, 3, 13)
BAND_EDGES = np.array([-2, -1.3, -0.5, 0.5, 1.3, 2])
"""The cut points of the recency bands in which purchases are compared with predictions."""


def average_by_band(weights: Array, columns: dict[str, Array]) -> dict[str, Array]:
    """Return each recency band's `share` of `weights`, and its weighted mean of each of `columns`."""
    band_ids = BAND_EDGES.searchsorted(columns["recency"])
    band_count = len(BAND_EDGES) + 1
    band_weights = np.bincount(band_ids, weights, band_count)
    denominators = band_weights.clip(1e-12)  # an empty band gets a mean of 0
    means = {
        name: np.bincount(band_ids, weights * column, band_count) / denominators
        for name, column in columns.items()
    }
    return {"band": np.arange(band_count), "share": band_weights / band_weights.sum(), **means}


def build_band_tables(data: campaign.Campaign, e: Array, predictions: dict[str, Array]) -> dict[str, Table]:
    """Build the `exposed` and `unexposed` tables from the propensity `e` and each outcome model's μ̂₀."""
    d = data.exposed
    columns = {"recency": data.recency, "bought": data.bought, **predictions}
    weighted_means = average_by_band(control_weights(d, e), columns)
    weighted_columns = {f"{name}_weighted": column for name, column in weighted_means.items()}
    return {
        "exposed": average_by_band(1.0 * d, columns),
        "unexposed": average_by_band(1.0 * ~d, columns) | weighted_columns,
    }


def reweight_controls(data: campaign.Campaign, e: Array, power: float) -> Result:
    """Weight the unexposed by odds(e)^`power`, and compute their tables and the purchase rates."""
    d, y = data.exposed, data.bought
    weights = odds(e)[~d] ** power
    weights /= weights.mean()
    control_recency = data.recency[~d]
    customer_columns = {"recency": control_recency, "intent": data.intent[~d], "weight": weights}
    densities = {
        "recency": (HISTOGRAM_EDGES[1:] + HISTOGRAM_EDGES[:-1]) / 2,
        "exposed": np.histogram(data.recency[d], HISTOGRAM_EDGES, density=True)[0],
        "unexposed": np.histogram(control_recency, HISTOGRAM_EDGES, density=True)[0],
        "weighted": np.histogram(control_recency, HISTOGRAM_EDGES, weights=weights, density=True)[0],
    }

    truth, rates = campaign.truth(), build_rate_readouts(data)
    weighted_rate = np.average(y[~d], weights=weights)
    weighted_readout = percent(weighted_rate, "The unexposed bought, weighted", 1)
    gap = points(100 * (y[d].mean() - weighted_rate), "Gap left")
    readouts = {
        "truth": points(100 * truth.att, "True effect"),
        "exposed_rate": rates["exposed_rate"],
        "unexposed_rate": rates["unexposed_rate"],
        "weighted_rate": weighted_readout.as_rest_of(rates["exposed_rate"], gap),
        "anyway": percent(truth.anyway, "The exposed without ads, in the population", 1),
        "gap": gap,
    }
    return Result(
        {"customers": first(customer_columns, PLOTTED_CUSTOMER_COUNT), "profile": densities}, readouts
    )


def compare_estimators(
    data: campaign.Campaign, e: Array, predictions: dict[str, Array], ipw: Estimate
) -> Result:
    """Correct each outcome model by its weighted residual, and report the results beside `ipw`."""
    d, y = data.exposed, data.bought
    readouts = {"ipw": points(ipw.value, "Weighting (IPW)"), "ipw_se": points(ipw.se, "Its standard error")}
    estimates_by_label = {"Weighting (IPW)": ipw}
    records = []
    for row, (model, label) in enumerate(OUTCOME_MODEL_LABELS.items(), 1):
        mu0, prefix = predictions[model], READOUT_PREFIXES[model]
        residual = y - mu0
        estimates_by_label[label] = aipw = to_percentage_points(att(y, d, e, mu0))
        uncorrected = points(100 * outcome_model(y, d, mu0), f"{label}: the outcome model alone")
        corrected = points(aipw.value, f"{label}: doubly robust")
        weighted_error = 100 * np.average(residual, weights=control_weights(d, e))
        correction = points(weighted_error, f"{label}: weighted error")
        readouts |= {
            f"{prefix}outcome": uncorrected,
            f"{prefix}error": correction.as_rest_of(uncorrected, corrected),
            f"{prefix}dr": corrected,
            f"{prefix}dr_se": points(aipw.se, "Its standard error"),
            f"{prefix}plain_error": points(100 * residual[~d].mean(), f"{label}: unweighted error"),
        }
        records.append(
            {
                "row": row,
                "model": model,
                "prefix": prefix,
                "alone": float(uncorrected),
                "both": float(corrected),
            }
        )
    interval_table = intervals(estimates_by_label, 100 * campaign.truth().att, points)
    return Result({"slides": rows(*records), "intervals": interval_table}, readouts)


def simulate(power: float, seed: int) -> Result:
    """Fit one campaign's nuisance models, and apply the three estimators."""
    data, models = get_first_campaign(seed)
    e = models.predict_propensity("flexible")
    predictions = {model: models.predict_mu0(model) for model in OUTCOME_MODEL_LABELS}
    ipw = to_percentage_points(models.estimate(Method("", "ipw", "flexible")))
    note = f"5,000 customers ({PLOTTED_CUSTOMER_COUNT} drawn)"
    return (
        reweight_controls(data, e, power)
        | Result(build_band_tables(data, e, predictions), note=note)
        | compare_estimators(data, e, predictions, ipw)
    )
