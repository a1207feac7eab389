"""A scene's figure: its panels in reading order, and its view parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from dmlexplainer.charts.altair_panel import AltairPanel
from dmlexplainer.charts.chart import Chart
from dmlexplainer.scene.settings import Choice, Setting


@dataclass(frozen=True)
class Tiles:
    """A panel of large readouts. `tiles` maps each readout's name to its caption and its colour."""

    name: str
    tiles: Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Words:
    """A panel that shows the HTML fragment `name`, with space reserved for (wide, narrow) `lines` of text."""

    name: str
    lines: tuple[int, int] = (2, 4)


@dataclass(frozen=True)
class Guess(Choice):
    """A multiple-choice question for the view parameter `guess`. Later steps are hidden until it is answered.

    Attributes:
        answer: An expression for the correct option, a list of correct options, or a number to which the
            nearest option is correct.
        because: The explanation that follows the verdict, in which `{name}` is a readout.
        hides: A setting whose control would reveal the answer.
    """

    default: None = field(default=None, init=False)
    answer: str = ""
    because: str = ""
    hides: str = ""


Panel = Chart | AltairPanel | Tiles | Words


class Figure:
    """The value of `FIGURE` in a scene's figure.py.

    Args:
        *slots: Each is a panel, or a list of alternatives among which a step selects with `show`. An
            alternative is a panel, or a tuple of panels shown side by side. Any Altair chart is a panel too.
        view: The view parameters, which affect only the drawing. A number or a string is a default that
            steps can override; a setting also gets a control.

    Attributes:
        slots: The panels, indexed by slot, alternative and position.
    """

    def __init__(self, *slots: Any, view: Mapping[str, Setting | float | str] = {}) -> None:
        altair_chart_numbers = count(1)

        def to_panels(alternative: Any) -> list[Panel]:
            items = alternative if isinstance(alternative, tuple) else [alternative]
            return [
                item if isinstance(item, Panel) else AltairPanel(item, next(altair_chart_numbers))
                for item in items
            ]

        alternatives_by_slot = [slot if isinstance(slot, list) else [slot] for slot in slots]
        self.slots = [list(map(to_panels, alternatives)) for alternatives in alternatives_by_slot]
        self.view = view
