"""Covariate balance before and after adjustment, in the measure that the model defines."""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.design.terms import LabelledTerm, generate_labelled_terms
from dmlexplainer.analysis.effect import BalanceTerm
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.models.base import Model
from dmlexplainer.arrays import Array
from dmlexplainer.learners.preprocessing import standardize_values


def compute_balance(model: Model, fit: Fit) -> list[BalanceTerm]:
    """Return the balance of each term and its square, in descending order of |corr(x, D)·corr(x, Y)|."""
    d, y = (standardize_values(values[fit.rows]) for values in (model.sample.d, model.sample.y))
    measure_imbalance, ranked = model.create_imbalance_measure(fit), []
    for control, label, x in _generate_standardized_terms(model.sample, fit.rows):
        before, after = measure_imbalance(x)
        confounding_strength = abs(np.mean(x * d) * np.mean(x * y))
        ranked.append((confounding_strength, BalanceTerm(control, label, abs(before), abs(after))))
    return [term for _, term in sorted(ranked, key=lambda pair: -pair[0])]


def _generate_standardized_terms(sample: Sample, rows: Array) -> Iterator[LabelledTerm]:
    """Yield each term on the mask `rows`, followed by its square if it has more than two values."""
    for control, label, values in generate_labelled_terms(sample.controls):
        x = standardize_values(values[rows])
        yield LabelledTerm(control, label, x)
        if ((x != x.min()) & (x != x.max())).any():
            yield LabelledTerm(control, f"{label}²", standardize_values(x * x))
