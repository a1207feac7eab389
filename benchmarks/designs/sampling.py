"""Random draws and column builders that the designs share."""

import numpy as np
from scipy.signal import lfilter

START_DATE = "2021-01-04"
"""A Monday, so that `day % 7` counts from the start of the week."""


def draw_bernoulli(rng, probabilities):
    """Return one integer, 0 or 1, for each probability."""
    return 1 * (rng.random(len(probabilities)) < probabilities)


def draw_ar1_noise(rng, series_count, length, autocorrelation=0.5):
    """Return independent stationary AR(1) series of variance 1, concatenated into one flat array."""
    innovations = rng.standard_normal((series_count, length))
    innovations[:, 1:] *= np.sqrt(1 - autocorrelation**2)
    return lfilter([1], [1, -autocorrelation], innovations).ravel()


def make_panel_index(unit_count, period_count):
    """Return the unit index and the period index of each row of a balanced panel, sorted by unit."""
    return np.divmod(np.arange(unit_count * period_count), period_count)


def format_labels(prefix, codes):
    """Return category labels such as "region 7"."""
    return np.char.add(prefix, codes.astype(str))


def format_dates(offsets, unit="D"):
    """Return ISO dates that are `offsets` days ("D") or months ("M") after `START_DATE`."""
    return (np.datetime64(START_DATE, unit) + offsets * np.timedelta64(1, unit)).astype(str)


def make_score_columns(X):
    """Return the rows of `X`, of shape (controls, rows), as the columns "score 0", "score 1" and so on."""
    return {f"score {index}": values for index, values in enumerate(X)}


def compute_seasonality(periods, periods_per_year):
    """Return a sine wave of amplitude 1 with one cycle per year."""
    return np.sin(2 * np.pi * periods / periods_per_year)
