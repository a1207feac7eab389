"""Gaussian quadrature rules, which give expectations over normal features as weighted sums."""

from functools import cache

import numpy as np

from dmlexplainer.arrays import Array

CLAMP_LIMIT = 3.0
"""Clamped features lie within this many standard deviations of zero."""
QuadratureRule = tuple[Array, Array]
"""Nodes, and weights that sum to one. Cached rules are shared, so callers must not modify them."""


@cache
def get_clamped_normal_rule(node_count: int = 32) -> QuadratureRule:
    """Return a rule for a standard normal clamped to ±`CLAMP_LIMIT`.

    It has `node_count` Gauss–Legendre nodes inside the interval, and one at each end for that tail's mass.
    """
    unit_nodes, unit_weights = np.polynomial.legendre.leggauss(node_count)  # type: ignore[no-untyped-call, unused-ignore]
    nodes = CLAMP_LIMIT * unit_nodes
    weights = CLAMP_LIMIT * unit_weights * np.exp(-nodes * nodes / 2) / np.sqrt(2 * np.pi)
    tail_mass = (1 - weights.sum()) / 2
    return (
        np.concatenate([[-CLAMP_LIMIT], nodes, [CLAMP_LIMIT]]),
        np.concatenate([[tail_mass], weights, [tail_mass]]),
    )


@cache
def get_normal_rule(node_count: int = 16) -> QuadratureRule:
    """Return the Gauss–Hermite rule for a standard normal."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(node_count)  # type: ignore[no-untyped-call, unused-ignore]
    return nodes, weights / weights.sum()


def build_product_rule(*rules: QuadratureRule) -> tuple[list[Array], Array]:
    """Build the tensor product of `rules`, for independent variables.

    Returns:
        One flat array of nodes per variable, and the flat array of weights. All have the same length.
    """
    node_grids = np.meshgrid(*(nodes for nodes, _ in rules), indexing="ij")
    weight_grids = np.meshgrid(*(weights for _, weights in rules), indexing="ij")
    return [grid.ravel() for grid in node_grids], np.prod(weight_grids, axis=0).ravel()
