"""Builds a `Design`, by running the other modules of this package in order."""

from collections.abc import Sequence

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.design import terms, validation
from dmlexplainer.analysis.design.dependence import detect_dependence
from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.design.fixed_effect_selection import select_fixed_effects
from dmlexplainer.analysis.design.implied_controls import add_implied_controls
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.design.sample_selection import drop_unusable_controls, select_sample
from dmlexplainer.analysis.design.term_screening import screen_linear_terms
from dmlexplainer.analysis.design.trends import add_trend_terms
from dmlexplainer.analysis.messages import Message
from dmlexplainer.analysis.table import Contrast, Table


def build_design(table: Table, contrast: Contrast, config: EstimationConfig) -> Design:
    """Return the design for one contrast of `table`, with any other treatments among its controls.

    Raises:
        Refusal: If the data cannot identify the effect, or are too few for an interval.
    """
    messages = list(table.warnings)
    sample = select_sample(table, contrast, config, messages)
    validation.check_variation(sample)
    sample = drop_unusable_controls(sample, messages)
    validation.check_leakage(sample)
    sample = detect_dependence(sample, messages)
    validation.check_cluster_counts(sample)
    sample = add_implied_controls(sample, messages)
    return specify_design(sample, messages)


def specify_design(sample: Sample, earlier_messages: Sequence[Message] = ()) -> Design:
    """Select the linear terms, fixed effects, trends and features for `sample`.

    The placebo and the sensitivity benchmarks call this again, on a sample with another outcome or controls.
    """
    messages = list(earlier_messages)
    fixed_effects = terms.build_fixed_effects(sample)
    linear_terms = screen_linear_terms(sample, terms.build_linear_terms(sample), fixed_effects, messages)
    fixed_effects |= select_fixed_effects(sample, linear_terms, fixed_effects)
    linear_terms = add_trend_terms(sample, linear_terms, fixed_effects, messages)
    return Design(sample, linear_terms, fixed_effects, terms.build_features(sample), messages)
