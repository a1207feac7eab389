"""Encodes the controls as linear terms, fixed effects, features for the learners, and labelled terms."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.io.parsing.dates import DAYS_PER_YEAR
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.learners.groups import encode_groups, is_constant_within_groups
from dmlexplainer.learners.preprocessing import standardize_values

MIN_FEATURE_LEVEL_SHARE, MIN_FEATURE_LEVEL_ROWS = 0.04, 20
"""A level this frequent also gets an indicator among the features, so that the learners can interact it."""
MAX_LABELLED_LEVELS, MIN_LABELLED_LEVEL_ROWS = 20, 10
"""Diagnostics list only a category's most frequent levels, and none too rare for a mean."""
DAYS_PER_WEEK = 7
MIN_HARMONIC_SPAN_DAYS = DAYS_PER_YEAR / 2
"""Over a shorter span, a yearly harmonic is nearly collinear with the linear trend."""
MIN_CYCLE_COUNT = 2
"""Weekday and hour effects need this many weeks or days, so that each level recurs."""
YEARLY_HARMONICS = (1, 2)
EPOCH_WEEKDAY = 3
"""Dates count days from 1970-01-01, a Thursday. Monday is 0."""
MAX_SUBDAILY_GAP_DAYS = 0.9
"""Below one day with a margin, since daylight saving shortens a day to 23 hours."""
HOUR_TOLERANCE = 1e-6
"""Keeps a time on the hour from being floored to the hour before."""


class LabelledTerm(NamedTuple):
    """One numeric encoding of a control, with the label that diagnostics show for it."""

    control: str
    label: str
    values: Array


def build_linear_terms(sample: Sample) -> Array:
    """Return the non-constant linear terms of all controls, with shape (terms, rows)."""
    return _stack_non_constant(
        (term for control in sample.controls for term in _generate_linear_terms(control)), sample
    )


def build_features(sample: Sample) -> Array:
    """Return the learners' inputs, with shape (features, rows).

    Implied controls are excluded: given the time index of a short series, a learner would fit its noise.
    """
    named = (control for control in sample.controls if control.name in sample.config.controls)
    return _stack_non_constant(
        (feature for control in named for feature in generate_features(control)), sample
    )


def build_fixed_effects(sample: Sample) -> dict[str, Array]:
    """Return the level codes, by name, of the fixed effects that need no test.

    These are the categories, an adoption panel's unit and period, a date's calendar cycles, and a control
    that is the cluster or the time. The last two kinds are omitted if they would absorb the treatment.
    """
    columns = [control for control in sample.controls if control.kind == "category"]
    if sample.adoption_panel:
        columns += [sample.adoption_panel.unit, sample.adoption_panel.period]
    fixed_effects = {column.name: column.codes for column in columns}
    dependence_names = [column.name for column in (sample.cluster, sample.time) if column]
    for control in sample.controls:
        implied = _encode_calendar_cycles(control) if control.kind == "date" else {}
        if control.has_repeated_values and control.name in dependence_names:
            implied[control.name] = control.codes
        fixed_effects |= {
            name: codes for name, codes in implied.items() if not is_constant_within_groups(codes, sample.d)
        }
    return fixed_effects


def generate_features(control: Column) -> Iterator[Array]:
    """Yield a category's frequent-level indicators, or a number's values, missingness and calendar."""
    if control.kind == "category":
        min_count = max(MIN_FEATURE_LEVEL_SHARE * len(control.values), MIN_FEATURE_LEVEL_ROWS)
        frequent_codes = np.flatnonzero(np.bincount(control.codes) >= min_count)
        if len(frequent_codes) == control.distinct_count == 2:
            frequent_codes = frequent_codes[1:]  # the other indicator is redundant
        yield from (1.0 * (control.codes == code) for code in frequent_codes)
    elif control.distinct_count > 1:
        yield from (control.imputed_values, 1.0 * control.missing_mask)
        if control.kind == "date":
            yield from (1.0 * codes for codes in _encode_calendar_cycles(control).values())
            if np.ptp(control.imputed_values) > DAYS_PER_YEAR:
                yield control.imputed_values % DAYS_PER_YEAR  # day of year, for peaks shorter than a month


def generate_labelled_terms(controls: Sequence[Column]) -> Iterator[LabelledTerm]:
    """Yield a term for each numeric control, its missingness, and each frequent level of a category."""
    for control in controls:
        name = control.name
        if control.kind == "category":
            values, counts = np.unique(control.values, return_counts=True)
            level_count = min(MAX_LABELLED_LEVELS, (counts >= MIN_LABELLED_LEVEL_ROWS).sum())
            for code in np.argsort(-counts, kind="stable")[:level_count]:
                yield LabelledTerm(
                    name, f"{name}: {control.get_label(values[code])}", 1.0 * (control.codes == code)
                )
            continue
        yield LabelledTerm(name, name, control.imputed_values)
        if control.missing_mask.any():
            yield LabelledTerm(name, f"{name}: missing", 1.0 * control.missing_mask)


def _stack_non_constant(columns: Iterable[Array], sample: Sample) -> Array:
    return np.array([x for x in columns if np.ptp(x)], float).reshape(-1, len(sample.y))


def _generate_linear_terms(control: Column) -> Iterator[Array]:
    """Yield a numeric control and its missingness and, for dates over half a year, yearly Fourier terms."""
    if control.kind == "category" or control.distinct_count < 2:
        return
    yield from (standardize_values(control.imputed_values), 1.0 * control.missing_mask)
    if control.kind == "date" and np.ptp(control.imputed_values) > MIN_HARMONIC_SPAN_DAYS:
        for harmonic in YEARLY_HARMONICS:
            angle = 2 * np.pi * harmonic * control.imputed_values / DAYS_PER_YEAR
            yield from (np.sin(angle), np.cos(angle))


def _encode_calendar_cycles(date: Column) -> dict[str, Array]:
    """Return codes for the month, weekday and hour, where the dates' resolution and span identify each."""
    days = date.imputed_values
    span, min_gap = np.ptp(days), np.diff(np.unique(days)).min(initial=np.inf)
    cycles = {}
    if span > DAYS_PER_YEAR:
        cycles["month"] = np.floor(days).astype("datetime64[D]").astype("datetime64[M]").astype(np.intp) % 12
    if min_gap < DAYS_PER_WEEK <= span / MIN_CYCLE_COUNT:
        cycles["weekday"] = np.floor(days + EPOCH_WEEKDAY) % DAYS_PER_WEEK
    if min_gap < MAX_SUBDAILY_GAP_DAYS and span >= MIN_CYCLE_COUNT:
        cycles["hour"] = np.floor(24 * days + HOUR_TOLERANCE) % 24
    return {f"the {cycle} of {date.name}": encode_groups(values) for cycle, values in cycles.items()}
