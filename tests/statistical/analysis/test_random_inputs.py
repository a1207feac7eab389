"""For any table and options, `estimate` returns a finite result or raises `Refusal`."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.report.html import build_report
from dmlexplainer.scene import stream


def draw_random_inputs(seed):
    """Return the columns, the control names and the options of a random analysis of a panel."""
    rng = stream(seed)
    unit_count, period_count = rng.choice([2, 6, 12, 40, 100]), rng.choice([2, 3, 10, 30])
    unit, period = np.divmod(
        np.arange(unit_count * period_count * rng.choice([1, 1, 3])) % (unit_count * period_count),
        period_count,
    )
    n, x = len(unit), rng.standard_normal(len(unit))
    adoption_period = rng.choice([0, 1, period_count // 2, period_count], unit_count)[unit]
    treatments = [
        x + rng.standard_normal(n),
        x + rng.standard_normal(n) > rng.choice([-1, 0, 1.5]),
        period >= adoption_period,
        (period >= adoption_period) & (period < adoption_period + 4),
        (rng.random(unit_count) < 0.5)[unit],
        rng.standard_normal(period_count)[period],
        rng.poisson(0.3, n),
    ]
    d = 1.0 * treatments[rng.integers(len(treatments))]
    outcomes = [
        d + x + rng.standard_normal(n),
        1.0 * (rng.random(n) < 0.2),
        rng.lognormal(0, 2, n),
        2 * x + d,
    ]
    y = outcomes[rng.integers(len(outcomes))]
    controls = {
        "x": x,
        "partly_missing": np.where(
            rng.random(n) < rng.choice([0.02, 0.5, 0.97]), np.nan, x + rng.standard_normal(n)
        ),
        "unit": np.char.add("u", unit.astype(str)) if rng.random() < 0.5 else unit,
        "period": (np.datetime64("2022-01-03") + period * np.timedelta64(30, "D")).astype(str)
        if rng.random() < 0.5
        else period,
        "trait": rng.integers(5, size=unit_count)[unit],
        "kind": rng.choice(["a", "b", "c", ""], n, p=[0.7, 0.25, 0.02, 0.03]),
        "rare": 1 * (rng.random(n) < 0.02),
    }
    control_names = list(rng.choice(list(controls), rng.integers(1, 6), replace=False))
    options = {
        "cluster": "unit",
        "time": "period",
        "estimand": rng.choice(["ate", "plr"]),
        "by": rng.choice(list(controls)),
        "placebo": "past",
        "blanks": rng.choice(["none", "unknown"]),
    }
    options = {name: str(value) for name, value in options.items() if rng.random() < 0.35}
    options |= {"trim": 0.1} if rng.random() < 0.1 else {}
    past = np.where(rng.random(n) < 0.1, np.nan, x + rng.standard_normal(n))
    return controls | {"y": y, "d": d, "past": past}, control_names, options


@settings(max_examples=150)
@given(st.integers(0, 2**31 - 1))
def test_estimate_returns_finite_result_or_refuses(seed):
    table, controls, options = draw_random_inputs(seed)
    try:
        result = estimate(table, "y", "d", controls, **options)
    except Refusal as refusal:
        assert str(refusal).isprintable()
        return
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["se"] >= 0
    assert build_report(result, "table.csv").readouts["estimate"] == pytest.approx(result.estimate)
