"""Finds the rows whose fixed effects are identified in every arm that has an outcome regression."""

from collections.abc import Sequence

import numpy as np

from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.messages import Message, create_error, create_notice
from dmlexplainer.analysis.models.overlap import NoOverlapError
from dmlexplainer.arrays import Array
from dmlexplainer.errors import quote_value
from dmlexplainer.learners.fixed_effects import FixedEffects

ABSOLUTE_TOLERANCE, SOLVER_ERROR_FACTOR = 1e-6, 100
"""A row is identified if its error is within this multiple of the solver's largest error on the arm itself,
plus the absolute tolerance. An unidentified row's error is of order 1."""


def find_identified_rows(rows: Array, factors: Sequence[Array], arms: Sequence[Array]) -> Array:
    """Return the subset of the mask `rows` whose sum of fixed effects is estimable from each arm.

    Random effects are fitted to an arm, and must be recovered for the row. They are not if its level has no
    row in that arm or, with several factors, if no path through that arm's rows connects its levels. Dropping
    rows can disconnect others, so this repeats until nothing changes.

    Args:
        rows: The mask of candidate rows.
        factors: The level codes of each fixed effect.
        arms: The row mask of each arm.
    """
    rng, no_terms = np.random.default_rng(0), np.empty((0, len(rows)))
    probe = sum((rng.uniform(1, 2, codes.max() + 1)[codes] for codes in factors), np.zeros(len(rows)))
    while all((rows & arm).any() for arm in arms):
        is_identified = rows.copy()
        for arm in arms:
            error = np.abs(FixedEffects(no_terms, factors, 1.0 * (rows & arm)).compute_residuals(probe))
            is_identified &= error <= ABSOLUTE_TOLERANCE + SOLVER_ERROR_FACTOR * error[rows & arm].max()
        if is_identified.sum() == rows.sum():
            return is_identified
        rows = is_identified
    return np.zeros(len(rows), bool)


def check_unidentified_rows(design: Design, identified_rows: Array, arms: Sequence[Array]) -> list[Message]:
    """Return a notice of the rows outside the mask `identified_rows`, if there are any.

    Raises:
        NoOverlapError: If too few rows remain.
    """
    if identified_rows.all():
        return []
    sample, reason = design.sample, _explain_unidentified_rows(design.fixed_effects, arms)
    if not sample.can_estimate_on(identified_rows):
        raise NoOverlapError(
            create_error(
                "no_common_support",
                "{treatment:quoted} lacks overlap: {reason}, which leaves too few.",
                treatment=sample.config.treatment,
                reason=reason,
            )
        )
    return [
        create_notice(
            "outside_common_support",
            "Left out {count:rows}, since {reason}. The result describes the {percent}% of {population} "
            "that remain.",
            count=int((~identified_rows).sum()),
            reason=reason,
            percent=int(100 * identified_rows[sample.target_rows].mean()),
            population=sample.estimand.population_label,
        )
    ]


def _explain_unidentified_rows(fixed_effects: dict[str, Array], arms: Sequence[Array]) -> str:
    """Return a clause that counts each factor's levels that lack an arm."""
    level_counts = {
        name: np.any([np.bincount(codes, arm) == 0 for arm in arms], axis=0).sum()
        for name, codes in fixed_effects.items()
    }
    levels = " and ".join(
        f"{count:,} of the groups of {quote_value(name)}" for name, count in level_counts.items() if count
    )
    if not levels:
        return "some combinations of groups have nothing to be compared with"
    return f"in {levels} there is {'no untreated row' if len(arms) == 1 else 'only one arm'}"
