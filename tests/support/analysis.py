"""Datasets and shortcuts for the tests of `dmlexplainer.analysis`."""

from functools import cache

import pandas as pd
from scipy.special import expit

from benchmarks.designs import DESIGNS
from dmlexplainer.analysis import estimate
from dmlexplainer.scene import stream

PURCHASE_LIFT = 0.3


def draw_design(name):
    """Return a benchmark design's dataset at seed 0 as a frame, and the trial that describes it."""
    trial = DESIGNS[name](stream(0))
    return pd.DataFrame(trial.columns), trial


@cache
def analyze_design(name, transform=None, **options):
    """Return the analysis of `draw_design(name)`, after `transform` has modified its frame."""
    table, trial = draw_design(name)
    return estimate(
        transform(table) if transform else table, "y", "d", trial.controls, **trial.options | options
    )


def draw_purchases(seed=0, row_count=3000):
    """Return columns in which `ad` multiplies the probability of `bought` by 1 + `PURCHASE_LIFT`."""
    rng = stream(seed)
    x = rng.standard_normal(row_count)
    d = rng.random(row_count) < expit(x)
    return {"bought": rng.random(row_count) < 0.6 * expit(x - 0.5) * (1 + PURCHASE_LIFT * d), "ad": d, "x": x}
