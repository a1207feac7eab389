"""Designs confounded by time, with no unit identifier: trends, seasonality and calendar effects."""

import numpy as np

from benchmarks.designs.dataset import make_continuous_dataset, make_dataset
from benchmarks.designs.sampling import compute_seasonality, draw_ar1_noise, draw_bernoulli, format_dates


def simulate_seasonal_time_series(rng):
    """One weekly series over three years, with a trend, a season and AR(1) errors."""
    week = np.arange(156)
    confounding = compute_seasonality(week, 52) + week / 100
    d = confounding + draw_ar1_noise(rng, 1, 156)
    noise = draw_ar1_noise(rng, 1, 156)
    return make_dataset(rng, {"week": format_dates(7 * week)}, d, 2 * confounding, noise=noise, time="week")


def simulate_annual_seasonality(rng):
    """Independent orders over five years are confounded by the time of year."""
    day = rng.integers(1825, size=3000)
    confounding = compute_seasonality(day, 365)
    return make_continuous_dataset(rng, {"ordered": format_dates(day)}, confounding, outcome_loading=2)


def simulate_weekend_confounding(rng):
    """Offers and sales are both higher at weekends, and the only control is the date."""
    day = rng.integers(365, size=3000)
    is_weekend = day % 7 >= 5
    d = draw_bernoulli(rng, np.where(is_weekend, 0.7, 0.2))
    return make_dataset(rng, {"visited": format_dates(day)}, d, baseline=2.0 * is_weekend)


def simulate_single_month_peak(rng):
    """The treatment and the outcome both peak each December."""
    month = rng.integers(36, size=3000)
    confounding = np.where(month % 12 == 11, 2.0, 0)
    return make_continuous_dataset(rng, {"billed": format_dates(month, "M")}, confounding)


def simulate_linear_time_trend(rng):
    """The confounder is a running count of days, which must not be dropped as a row identifier."""
    age = np.arange(500)
    controls = {"age of product": age, "weather": rng.standard_normal(500)}
    return make_continuous_dataset(rng, controls, confounding=age / 200, outcome_loading=2)


def simulate_period_level_treatment(rng):
    """All the rows of a week share one price."""
    week = rng.integers(150, size=3000)
    seasonality = compute_seasonality(week, 52)
    price = seasonality + rng.standard_normal(150)[week]
    return make_dataset(rng, {"week": format_dates(7 * week)}, price, baseline=2 * seasonality)
