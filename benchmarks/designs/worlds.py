"""Designs that mix several difficulties. The truth is the population's value, and there is no oracle."""

from functools import cache

import numpy as np
from scipy.special import expit

from benchmarks.designs.dataset import SimulatedDataset
from dmlexplainer.worlds import campaign, spend

POPULATION_SIZE = 4_000_000
"""Rows from which a true ATT is computed. Its Monte Carlo error is far below any dataset's se."""


def simulate_spend(rng):
    """The explainer's spend world."""
    weeks = spend.draw_weeks([rng])[0]
    return SimulatedDataset({"y": weeks.revenue, "d": weeks.spend, "demand": weeks.demand}, spend.THETA)


def simulate_campaign(rng):
    """The explainer's campaign world."""
    data = campaign.draw_campaign(rng)
    columns = {"y": data.bought, "d": data.exposed, "intent": data.intent, "recency": data.recency}
    return SimulatedDataset(columns, campaign.truth().att)


def _draw_subscribers(rng, n):
    """Return the controls, and each row's propensity score, baseline outcome and treatment effect."""
    income, calls = rng.lognormal(10, 0.7, n), rng.poisson(2, n)
    age, plan = rng.uniform(18, 80, n), rng.choice(4, n, p=[0.5, 0.3, 0.15, 0.05])
    income_z, age_z = (np.log(income) - 10) / 0.7, (age - 49) / 18
    confounding = 0.5 * income_z + 0.35 * income_z * age_z + np.array([0, 0.5, -0.4, 0.8])[plan]
    propensity = expit(-0.7 + confounding + 0.3 * np.sqrt(calls) - 0.3 * age_z**2 + 0.4 * (plan == 1) * age_z)
    baseline = 2 * confounding + np.sin(2 * age_z) + 0.4 * calls + 0.8 * (plan == 1) * age_z
    controls = {"income": income, "calls": calls, "age": age, "plan": np.array(list("abcd"))[plan]}
    return controls, propensity, baseline, 1 + 0.4 * income_z


@cache
def _compute_subscriber_att():
    _, propensity, _, effect = _draw_subscribers(np.random.default_rng(0), POPULATION_SIZE)
    return np.average(effect, weights=propensity)


def simulate_subscribers(rng, n=2000):
    """Skewed, count, categorical and interacting confounders, a heterogeneous effect, and skewed noise."""
    controls, propensity, baseline, effect = _draw_subscribers(rng, n)
    d = rng.random(n) < propensity
    y = baseline + effect * d + rng.gamma(2, 1, n)
    return SimulatedDataset({"y": y, "d": d, **controls}, _compute_subscriber_att())


def _draw_patients(rng, n):
    """Return the controls, and each row's propensity score and P(y = 1) untreated and treated."""
    bills, days = 300 * rng.pareto(2.5, n), rng.exponential(20, n)
    score, ward, smoker = rng.beta(2, 5, n), rng.integers(12, size=n), rng.random(n) < 0.3
    risk = 0.4 * np.log1p(bills / 100) + 0.4 * np.cos(2 * ward) + 2 * score * smoker + 0.5 * (days < 7) - 0.8
    propensity = expit(risk + 0.015 * days * (ward < 4) - 0.5)
    baseline_logit = 1.2 * risk - 0.1 * np.sqrt(days) + 0.01 * days * (ward < 4) - 0.4
    ward_label = np.array(list("abcdefghijkl"))[ward]
    controls = {"bills": bills, "days": days, "score": score, "ward": ward_label, "smoker": smoker}
    return controls, propensity, expit(baseline_logit), expit(baseline_logit - 0.5)


@cache
def _compute_patient_att():
    _, propensity, mu0, mu1 = _draw_patients(np.random.default_rng(0), POPULATION_SIZE)
    return np.average(mu1 - mu0, weights=propensity)


def simulate_patients(rng, n=3000):
    """A binary outcome, with heavy-tailed controls, a threshold, twelve categories and interactions."""
    controls, propensity, mu0, mu1 = _draw_patients(rng, n)
    d = rng.random(n) < propensity
    y = rng.random(n) < np.where(d, mu1, mu0)
    return SimulatedDataset({"y": y, "d": d, **controls}, _compute_patient_att())


def simulate_clustered(rng, store_count=60, rows_per_store=25):
    """Most of the noise variance in both the treatment and the outcome is at the store level."""
    store = np.repeat(np.arange(store_count), rows_per_store)
    size, store_v, store_u = rng.standard_normal((3, store_count))[:, store]
    x, row_v, row_u = rng.standard_normal((3, len(store)))
    d = np.sin(x) + 0.5 * size + store_v + 0.7 * row_v
    y = 0.5 * d + x + 0.3 * x * x + size + store_u + 0.7 * row_u
    columns = {"y": y, "d": d, "x": x, "size": size, "store": store}
    return SimulatedDataset(columns, truth=0.5, options={"cluster": "store"}, excluded_columns=("store",))


def simulate_weekly(rng, week_count=156, autocorrelation=0.7):
    """The spend world over three years, in which demand and both error terms are AR(1)."""
    series = rng.standard_normal((week_count, 3))
    for t in range(1, week_count):
        series[t] = autocorrelation * series[t - 1] + np.sqrt(1 - autocorrelation**2) * series[t]
    demand, v, u = series.T
    m, g = spend.compute_true_curves(1.5 * demand)
    d = m + spend.SPEND_NOISE_SD * v
    columns = {"y": 0.5 * d + g + u, "d": d, "demand": demand, "week": np.arange(week_count)}
    return SimulatedDataset(columns, truth=0.5, options={"time": "week"}, excluded_columns=("week",))
