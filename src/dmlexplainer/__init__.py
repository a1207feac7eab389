"""Double Machine Learning: the simulations behind the explainer, and a small library."""

from typing import TYPE_CHECKING

from dmlexplainer.display import Renderer, register_renderer_loader
from dmlexplainer.errors import Refusal
from dmlexplainer.estimators.estimate import Estimate

if TYPE_CHECKING:
    from dmlexplainer.estimators.dml import doubly_robust, partially_linear
else:

    def __getattr__(name):
        """Import the two estimation functions on first use, since few scenes need them at start-up."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from dmlexplainer.estimators import dml

        return getattr(dml, name)

    def __dir__():
        return [*globals(), "doubly_robust", "partially_linear"]


__all__ = ["Estimate", "Refusal", "doubly_robust", "partially_linear"]


def _load_notebook_renderer() -> Renderer:
    """Import the builder, which is slow to load and absent from the browser, only to display a result."""
    from dmlexplainer.builder.output import notebook

    return notebook


register_renderer_loader(_load_notebook_renderer)
