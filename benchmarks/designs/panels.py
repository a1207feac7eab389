"""Designs that follow units over time: two-way fixed effects and difference in differences."""

import numpy as np
from scipy.special import expit

from benchmarks.designs.dataset import make_continuous_dataset, make_dataset
from benchmarks.designs.sampling import (
    draw_ar1_noise,
    draw_bernoulli,
    format_dates,
    format_labels,
    make_panel_index,
)

_PANEL_OPTIONS = {"cluster": "region", "time": "week"}


def simulate_autocorrelated_panel(rng):
    """A continuous treatment in 30 regions over 52 weeks, with two-way fixed effects and AR(1) errors."""
    region, week = make_panel_index(30, 52)
    confounding = rng.standard_normal(30)[region] + np.sin(week / 8) + rng.normal(0, 0.5, 52)[week]
    controls = {"region": format_labels("region ", region), "week": format_dates(7 * week)}
    d = confounding + draw_ar1_noise(rng, 30, 52)
    return make_dataset(rng, controls, d, confounding, noise=draw_ar1_noise(rng, 30, 52), **_PANEL_OPTIONS)


def simulate_unit_specific_trends(rng):
    """Each region has its own linear trend in both the treatment and the outcome."""
    region, week = make_panel_index(20, 50)
    confounding = rng.standard_normal(20)[region] * (week - 25) / 15
    controls = {"region": format_labels("region ", region), "week": week}
    return make_continuous_dataset(rng, controls, confounding, **_PANEL_OPTIONS)


def simulate_intermittent_treatment(rng):
    """Promotions switch on and off in each store, and no option says that the table is a panel."""
    store, week = make_panel_index(40, 30)
    confounding = rng.standard_normal(40)[store] + rng.standard_normal(30)[week]
    d = 1 * (confounding / 3 + draw_ar1_noise(rng, 40, 30) > 0.6)
    controls = {"store": 100 + store, "week": format_dates(7 * week)}
    return make_dataset(rng, controls, d, confounding, noise=draw_ar1_noise(rng, 40, 30))


def simulate_two_groups_two_periods(rng):
    """The 2 × 2 difference in differences, on repeated cross-sections."""
    state, after = rng.integers(2, size=(2, 800))
    controls = {"state": format_labels("state ", state), "after": after}
    return make_dataset(rng, controls, state * after, baseline=2.0 * state - after)


def simulate_simultaneous_adoption(rng):
    """The larger regions all start treatment in the same week."""
    region, week = make_panel_index(40, 20)
    size = rng.standard_normal(40)[region]
    controls = {"region": format_labels("region ", region), "week": 1 + week}
    d = 1 * ((size > 0) & (week > 9))
    return make_dataset(rng, controls, d, baseline=size + week / 10, cluster="region")


def simulate_conditional_parallel_trends(rng):
    """Larger regions grow faster and are more often treated, so trends are parallel only given size."""
    region, week = make_panel_index(200, 16)
    size, region_effect = rng.standard_normal((2, 200))
    d = draw_bernoulli(rng, expit(size - 0.5))[region] * (week > 7)
    baseline = size[region] * (2 + 0.15 * week) + region_effect[region] + rng.normal(0, 0.5, 16)[week]
    controls = {"region": format_labels("region ", region), "week": week, "size": size[region]}
    return make_dataset(rng, controls, d, baseline, **_PANEL_OPTIONS)


def simulate_staggered_adoption(rng):
    """Two cohorts start in different weeks, a third never does, and the effect grows with event time."""
    region, week = make_panel_index(60, 24)
    event_time = week - np.choose(region % 3, [8, 16, 24])
    baseline = rng.standard_normal(60)[region] + rng.standard_normal(24)[week]
    controls = {"region": format_labels("region ", region), "week": week}
    d = 1 * (event_time >= 0)
    return make_dataset(rng, controls, d, baseline, effect=0.5 + 0.15 * event_time, **_PANEL_OPTIONS)


def simulate_temporary_treatment(rng):
    """A campaign runs for seven weeks in the larger regions, and neither region nor week is a control."""
    region, week = make_panel_index(40, 20)
    size = rng.standard_normal(40)[region]
    d = 1 * ((size > 0) & (week > 7) & (week < 15))
    baseline = size + rng.standard_normal(20)[week]
    controls = {"region": format_labels("region ", region), "week": week, "rain": rng.standard_normal(800)}
    return make_dataset(rng, controls, d, baseline, excluded_columns=["region", "week"], **_PANEL_OPTIONS)
