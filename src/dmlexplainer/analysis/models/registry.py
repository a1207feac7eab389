"""The list of models, and the selection of one for a design."""

from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.models.base import Model
from dmlexplainer.analysis.models.difference_in_differences import DifferenceInDifferencesModel
from dmlexplainer.analysis.models.interactive import AteModel, AttModel
from dmlexplainer.analysis.models.partially_linear import PartiallyLinearModel

MODELS: tuple[type[Model], ...] = (DifferenceInDifferencesModel, AttModel, AteModel, PartiallyLinearModel)
"""The more specific models come first."""


def select_model(design: Design) -> Model:
    """Return an unfitted instance of the first model that applies to `design`."""
    for model_class in MODELS:
        if model_class.is_applicable(design):
            return model_class(design)
    raise NotImplementedError(f"No model in MODELS applies to the estimand {design.sample.estimand.name!r}.")
