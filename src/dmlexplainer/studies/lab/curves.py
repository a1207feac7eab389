"""The settings that hold the lab's two drawn curves, expected spend and baseline revenue: one per knot."""

from collections.abc import Mapping

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.scene import Number
from dmlexplainer.worlds.piecewise_linear import KNOTS, PiecewiseLinearWorld
from dmlexplainer.worlds.spend import compute_true_curves

KNOT_SETTING_NAMES = {
    curve: [f"{curve}_{number}" for number in range(1, len(KNOTS) + 1)] for curve in ("spend", "revenue")
}


def to_knot_values(expected_spend: Array, baseline_revenue: Array) -> dict[str, float]:
    """Convert two curves, evaluated at `KNOTS`, to setting values, rounded to the settings' step of 0.1."""
    names = [*KNOT_SETTING_NAMES["spend"], *KNOT_SETTING_NAMES["revenue"]]
    values = np.concatenate([expected_spend, baseline_revenue]).round(1) + 0.0  # turns −0.0 into 0.0
    return dict(zip(names, values.tolist(), strict=True))


_SHOP_SPEND, _SHOP_REVENUE = compute_true_curves(KNOTS)
PRESET_SHAPES = {
    "shop": to_knot_values(_SHOP_SPEND, _SHOP_REVENUE),
    "mirror": to_knot_values(_SHOP_SPEND, -_SHOP_REVENUE),
    "straight": to_knot_values(0.6 * KNOTS, 0.8 * KNOTS),
    "flat": to_knot_values(0 * KNOTS, 0 * KNOTS),
}
KNOT_SETTINGS = {
    name: Number(
        name.replace("_", " ").title(), default, -4, 4, 0.1, typed=True, group="The curves as numbers"
    )
    for name, default in to_knot_values(_SHOP_SPEND, 0.8 * KNOTS).items()
}
"""By default only spend is nonlinear, so that linear regression starts out unbiased."""


def build_world(settings: Mapping[str, float], theta: float) -> PiecewiseLinearWorld:
    """Build the world with true effect `theta` from the values of `KNOT_SETTINGS` in `settings`."""
    expected_spend = tuple(settings[name] for name in KNOT_SETTING_NAMES["spend"])
    baseline_revenue = tuple(settings[name] for name in KNOT_SETTING_NAMES["revenue"])
    return PiecewiseLinearWorld(expected_spend, baseline_revenue, theta)
