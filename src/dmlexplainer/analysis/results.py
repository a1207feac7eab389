"""`Analysis`, the object that `estimate` returns. Its typed parts are in `effect.py`."""

from dataclasses import dataclass, fields, replace
from typing import Any

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.effect import Effect, EffectFields
from dmlexplainer.analysis.effect_view import EffectView
from dmlexplainer.analysis.estimate_paragraph import describe_estimate
from dmlexplainer.analysis.messages import Message, prefix_effect_name
from dmlexplainer.analysis.record import convert_to_builtins
from dmlexplainer.display import Displayable


@dataclass(frozen=True, repr=False, kw_only=True)
class Analysis(EffectFields, Displayable):
    """Every effect that was estimated. The inherited fields repeat the first's, except for `warnings`.

    Attributes:
        effects: One for each treatment or arm.
        columns: How each column was read.
        question: The options, with each column spelled as the table spells it.
        messages: The notices and warnings of all effects. `warnings` is their text.
        views: Each effect with what the report needs to word it.
    """

    effects: list[Effect]
    columns: list[dict[str, Any]]
    question: EstimationConfig
    messages: list[Message]
    views: list[EffectView]

    @classmethod
    def from_views(cls, views: list[EffectView]) -> "Analysis":
        first, messages = views[0], _merge_messages(views)
        return cls(
            **replace(first.effect, warnings=list(map(str, messages))),
            effects=[view.effect for view in views],
            columns=first.columns,
            question=first.config,
            messages=messages,
            views=views,
        )

    def __repr__(self) -> str:
        estimates = map(describe_estimate, self.views)
        return "\n".join([*estimates, *(f"Note: {warning}" for warning in self.warnings)])

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints, as a copy made of built-in types."""
        keywords = self.question.to_keywords()
        if not isinstance(self.question.learner, str):
            keywords["learner"] = repr(self.question.learner)
        names = [*(declared.name for declared in fields(EffectFields)), "effects", "columns"]
        return {name: convert_to_builtins(getattr(self, name)) for name in names} | {"question": keywords}


def _merge_messages(views: list[EffectView]) -> list[Message]:
    """Return the messages that all effects share, and then the others, each with its effect's name."""
    shared_texts = set.intersection(*(set(view.effect.warnings) for view in views))
    shared = [message for message in views[0].messages if str(message) in shared_texts]
    specific = [
        prefix_effect_name(message, view.effect.name)
        for view in views
        for message in view.messages
        if str(message) not in shared_texts
    ]
    return shared + specific
