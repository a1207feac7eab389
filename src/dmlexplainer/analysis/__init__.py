"""A checked causal analysis of the user's own table. `pipeline.py` gives an overview of its stages."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dmlexplainer.analysis.pipeline import estimate
    from dmlexplainer.analysis.results import Analysis
else:

    def __getattr__(name):
        """Import the pipeline on first use: every command imports `config`, and few need the rest."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from dmlexplainer.analysis.pipeline import estimate
        from dmlexplainer.analysis.results import Analysis

        return {"Analysis": Analysis, "estimate": estimate}[name]

    def __dir__():
        return [*globals(), *__all__]


__all__ = ["Analysis", "estimate"]
