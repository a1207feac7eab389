"""`Design`, the explicit outcome of all detection, from which the model is selected and fitted."""

from dataclasses import dataclass

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.messages import Message
from dmlexplainer.arrays import Array


@dataclass(frozen=True)
class Design:
    """A sample and the specification of its nuisance functions.

    Each nuisance function is a parametric part, fitted on all its training rows, plus a cross-fitted
    nonparametric part.

    Attributes:
        sample: The rows, with the estimand, cluster, time and adoption panel.
        linear_terms: The parametric part's regressors, including any trends. Shape (terms, rows).
        fixed_effects: The parametric part's factors: each one's level codes, by its name.
        features: The nonparametric part's inputs. Shape (features, rows).
        messages: What was mapped, dropped or detected, from reading onwards.
    """

    sample: Sample
    linear_terms: Array
    fixed_effects: dict[str, Array]
    features: Array
    messages: list[Message]

    @property
    def factors(self) -> list[Array]:
        """The level codes of each fixed effect."""
        return list(self.fixed_effects.values())
