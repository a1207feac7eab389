"""Adds the named cluster and time columns to the controls, since they can confound as well."""

from dataclasses import replace

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.design.terms import build_fixed_effects, build_linear_terms
from dmlexplainer.analysis.messages import Message, create_notice
from dmlexplainer.analysis.table import Column
from dmlexplainer.errors import quote_value
from dmlexplainer.inference.specification import has_residual_variation, run_hausman_test
from dmlexplainer.learners.fixed_effects import FixedEffects
from dmlexplainer.learners.groups import is_constant_within_groups


def add_implied_controls(sample: Sample, messages: list[Message]) -> Sample:
    """Return `sample` with its time and cluster among the controls, unless they would absorb the treatment.

    The cluster is added only if a time is named too, or if a Hausman test finds that it changes the slope.
    An adoption panel needs neither, since its unit and period are always fixed effects.
    """
    if sample.adoption_panel:
        return sample
    added = []
    if sample.time and _is_named_non_control(sample.time, sample) and not sample.is_treatment_monotonic:
        added.append(sample.time)
    cluster = sample.cluster
    if (
        cluster
        and _is_named_non_control(cluster, sample)
        and cluster.has_repeated_values
        and not is_constant_within_groups(cluster.codes, sample.d)
        and (sample.config.time or _is_confounding_cluster(cluster, sample))
    ):
        added.append(cluster)
    extended = replace(sample, controls=[*sample.controls, *added])
    if not added or not has_residual_variation(_build_regression(extended), sample.d):
        return sample
    names = " and ".join(quote_value(column.name) for column in added)
    messages.append(create_notice("implied_controls_added", "Also controlled for {columns}.", columns=names))
    return extended


def _is_named_non_control(column: Column, sample: Sample) -> bool:
    """Whether the user named `column` as the cluster or time, and it is not yet a control."""
    is_named = column.name in (sample.config.cluster, sample.config.time)
    return is_named and all(control.name != column.name for control in sample.controls)


def _is_confounding_cluster(cluster: Column, sample: Sample) -> bool:
    within = _build_regression(replace(sample, controls=[*sample.controls, cluster]))
    return run_hausman_test(_build_regression(sample), within, sample.d, sample.y, cluster.codes)


def _build_regression(sample: Sample) -> FixedEffects:
    return FixedEffects(build_linear_terms(sample), list(build_fixed_effects(sample).values()))
