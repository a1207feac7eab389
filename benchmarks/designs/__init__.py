"""Simulation designs with a known effect and no hidden confounder, for evaluating `estimate`'s defaults.

A design is a function `simulate_<name>(rng)` that returns a `SimulatedDataset`. To add one, define it in
one of the modules below. `DESIGNS` maps each name to its function; the names are also test case ids and the
rows of the coverage table in docs/performance.md.
"""

from benchmarks.designs import cross_sections, grouped_data, panels, time_series, worlds

_PREFIX = "simulate_"

DESIGNS = {
    name.removeprefix(_PREFIX): function
    for module in (cross_sections, grouped_data, time_series, panels, worlds)
    for name, function in vars(module).items()
    if name.startswith(_PREFIX)
}
