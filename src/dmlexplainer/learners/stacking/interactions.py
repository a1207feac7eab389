"""Interaction screening by score tests: products of two or three features, and smooth surfaces in two.

`gradient` is each row's residual y − mean, with shape (rows,), and `design_effect` inflates every variance.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.linalg import TINY, compute_weighted_gram, dot_columns
from dmlexplainer.learners.preprocessing import compute_scaled_ranks, standardize_values
from dmlexplainer.learners.stacking.block_ridge import BlockRidgeFit

MAX_TERMS = {"product": 16, "surface": 4}
SEARCH_ROUNDS = 2
"""A strong term masks a weak one, so the search is repeated after a refit."""
SURFACE_DEGREE = 4
"""A surface is a tensor product of Legendre polynomials of degrees 1 to this, in two features' ranks."""
MAX_TRIPLE_FEATURES = 12
"""Products of three are searched among only this many features, the first."""
MAX_ABS_Z = 4
"""Factors are clipped to this z-score, so that no product depends on one row."""


class Term(NamedTuple):
    """An interaction among the features at `feature_indices`."""

    kind: Literal["product", "surface"]
    feature_indices: tuple[int, ...]


def add_interactions(fit: BlockRidgeFit, features: Array) -> BlockRidgeFit:
    """Extend `fit` by the significant interactions among `features`, of shape (features, rows).

    If there are none, the result is `fit` itself.
    """
    if len(features) < 2:
        return fit
    target = fit.target
    z = np.array([standardize_values(x).clip(-MAX_ABS_Z, MAX_ABS_Z) for x in features])
    ranks = [compute_scaled_ranks(x) for x in features]
    selected: list[Term] = []
    for _ in range(SEARCH_ROUNDS):
        gradient, _ = target.compute_gradient_hessian(fit.scores)
        products = _screen_products(z, gradient, target.design_effect)
        surfaces = _screen_surfaces(features, ranks, gradient, target.design_effect)
        candidates = [
            term for _, term in sorted([*products, *surfaces], reverse=True) if term not in selected
        ]
        new_terms = []
        for kind, max_count in MAX_TERMS.items():
            remaining_count = max_count - sum(term.kind == kind for term in selected)
            new_terms += [term for term in candidates if term.kind == kind][:remaining_count]
        if not new_terms:
            break
        selected += new_terms
        blocks = [target.fixed_effects.compute_residuals(_build_block(term, z, ranks)) for term in new_terms]
        fit = BlockRidgeFit(target, blocks, warm_start=fit)
    return fit


def _build_block(term: Term, z: Array, ranks: list[Array]) -> Array:
    """Return the columns of `term`, with shape (columns, rows)."""
    if term.kind == "product":
        return np.asarray(z[list(term.feature_indices)].prod(axis=0)[None])
    # Each polynomial is divided by its degree, so that one penalty shrinks the higher degrees more.
    degrees = np.arange(1, SURFACE_DEGREE + 1)[:, None]
    first, second = (_evaluate_legendre(ranks[j]) / degrees for j in term.feature_indices)
    return np.asarray((first[:, None] * second).reshape(SURFACE_DEGREE**2, -1))


def _evaluate_legendre(ranks: Array) -> Array:
    """Return Legendre polynomials, which are uncorrelated over uniform `ranks`, as (degrees, rows)."""
    return np.asarray(np.polynomial.legendre.legvander(ranks, SURFACE_DEGREE).T[1:])


def _screen_products(z: Array, gradient: Array, design_effect: float) -> Iterator[tuple[float, Term]]:
    """Yield (χ², term) for each significant product of two or three rows of `z`.

    A triple must exceed 2(log(tests) + 2), about the largest χ² that noise gives among so many tests. A pair
    needs only half of that, since weak pairs are common, and a false one is penalised away.
    """
    count, triple_count = len(z), min(len(z), MAX_TRIPLE_FEATURES)
    pair_tests = count * (count - 1) / 2
    triple_tests = triple_count * (triple_count - 1) * (triple_count - 2) / 6
    # Each search fixes the leading factors, and tests every later feature below `stop` as the last factor.
    searches: list[tuple[tuple[int, ...], int, float]] = [
        *(((j,), count, pair_tests) for j in range(count - 1)),
        *((pair, triple_count, triple_tests) for pair in combinations(range(triple_count - 1), 2)),
    ]
    for leading, stop, test_count in searches:
        start = leading[-1] + 1
        weighted, last_factors = gradient * z[list(leading)].prod(axis=0), z[start:stop]
        variance = design_effect * dot_columns(weighted * weighted, last_factors * last_factors)
        chi2 = dot_columns(weighted, last_factors) ** 2 / (variance + TINY)
        for j in np.flatnonzero(chi2 > len(leading) * (np.log(test_count) + 2)):
            yield float(chi2[j]), Term("product", (*leading, start + int(j)))


def _screen_surfaces(
    features: Array, ranks: list[Array], gradient: Array, design_effect: float
) -> Iterator[tuple[float, Term]]:
    """Yield (χ², term) for each pair whose surface is significant, leaving out its bilinear column."""
    indices = [j for j, x in enumerate(features) if len(np.unique(x)) > 2]
    if len(indices) < 2:
        return
    bases = [_evaluate_legendre(ranks[j]) for j in indices]
    # A Gram matrix needs non-negative weights, so the gradient's two signs are summed separately.
    scores = compute_weighted_gram(bases, gradient.clip(min=0))
    scores -= compute_weighted_gram(bases, (-gradient).clip(min=0))
    for basis in bases:
        basis *= basis
    variances = compute_weighted_gram(bases, gradient**2)
    column_chi2 = (scores**2 / (variances + TINY)).reshape(len(indices), SURFACE_DEGREE, -1, SURFACE_DEGREE)
    chi2 = (column_chi2.sum(axis=(1, 3)) - column_chi2[:, 0, :, 0]) / design_effect
    # The null mean, plus two standard deviations, plus an allowance for the number of pairs.
    dof = SURFACE_DEGREE**2 - 1
    threshold = dof + 2 * np.sqrt(2 * dof) + 4 * np.log(len(indices))
    for first, second in combinations(range(len(indices)), 2):
        if chi2[first, second] > threshold:
            yield float(chi2[first, second]), Term("surface", (indices[first], indices[second]))
