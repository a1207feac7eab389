"""Screens the linear terms when there are too many for the number of rows or clusters."""

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.messages import Message, create_warning
from dmlexplainer.arrays import Array
from dmlexplainer.inference.specification import select_covariates
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import is_constant_within_groups

MAX_TERMS_PER_ROW_FOR_SLOPE = 0.7
"""Beyond this, least squares leaves too few residual degrees of freedom."""
MAX_TERMS_PER_ROW_FOR_ARM = 0.5
"""Lower than for a slope, since weights that must balance every term become unstable sooner."""
OBSERVATIONS_PER_SELECTED_TERM = 4
"""Screening keeps at most one term for this many rows or clusters, to leave most degrees of freedom."""


def screen_linear_terms(
    sample: Sample, linear_terms: Array, fixed_effects: dict[str, Array], messages: list[Message]
) -> Array:
    """Return `linear_terms`, of shape (terms, rows), or the strongest if they would exhaust the data.

    If the treatment is assigned by cluster, the cluster-level terms count against the number of clusters.
    """
    targets, no_terms = np.array([sample.d, sample.y]), linear_terms[:0]
    if sample.estimand.is_arm_contrast:
        row_count = min(int((sample.d == arm).sum()) for arm in sample.estimand.modelled_arms)
        max_term_count = row_count * MAX_TERMS_PER_ROW_FOR_ARM
    else:
        row_count = len(sample.d)
        max_term_count = row_count * MAX_TERMS_PER_ROW_FOR_SLOPE
    is_kept = np.ones(len(linear_terms), bool)
    if (cluster_ids := sample.assignment_cluster_ids) is not None:
        is_cluster_level = np.array(
            [is_constant_within_groups(cluster_ids, term) for term in linear_terms], bool
        )
        cluster_means = FixedEffects(no_terms, [cluster_ids]).solve(targets)
        first_rows = np.unique(cluster_ids, return_index=True)[1]
        is_kept[is_cluster_level] = select_covariates(
            linear_terms[is_cluster_level][:, first_rows],
            cluster_means[:, first_rows],
            len(first_rows) // OBSERVATIONS_PER_SELECTED_TERM,
        )
    if is_kept.sum() > max_term_count:
        demean = FixedEffects(no_terms, list(fixed_effects.values())).compute_residuals
        is_kept[is_kept] = select_covariates(
            demean(linear_terms[is_kept]), demean(targets), row_count // OBSERVATIONS_PER_SELECTED_TERM
        )
    if is_kept.all():
        return linear_terms
    messages.append(
        create_warning(
            "linear_terms_screened",
            "There is too little data for {term_count} straight lines, so only the {kept_count} that "
            "stand out "
            "are removed exactly. Many weak confounders would be missed, and the interval would not show it.",
            term_count=len(linear_terms),
            kept_count=int(is_kept.sum()),
        )
    )
    return np.asarray(linear_terms[is_kept])
