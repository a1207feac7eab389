"""Marks that estimates are compared with: the true value, reference lines, and the reader's guess."""

import json
from typing import Any

from dmlexplainer.charts.chart import Chart
from dmlexplainer.charts.expressions import TOP, Px
from dmlexplainer.charts.marks import Style
from dmlexplainer.charts.theme import SMALL_FONT_SIZE
from dmlexplainer.scene.settings import Choice

TRUTH: Style = {"color": "truth", "dash": [5, 3], "width": 1.5}
"""The style of every line that shows a true value."""
_GUESS_STYLE: Style = {"where": "isValid(guess)", "color": "guess"}


def draw_reference_line(chart: Chart, x: float, **style: Any) -> None:
    """Draw a vertical line behind rows of estimates. It is fainter when narrow, where it crosses labels."""
    chart.upright(x, color="faint", width=1, opacity=(1, 0.35), **style)


def draw_break_even_line(chart: Chart, x: float = 1) -> None:
    """Draw a labelled line at the return `x` at which ads pay for themselves, if the axis reaches it."""
    is_in_domain = f"{x} <= x_domain[1]"
    draw_reference_line(chart, x, where=is_in_domain)
    chart.label(
        "Break-even", x, TOP, gap=4, color="muted", weight=400, size=SMALL_FONT_SIZE, where=is_in_domain
    )


def draw_guess_marker(chart: Chart, x: str = "guess") -> None:
    """Mark a numeric guess on the x axis, at the expression `x`, once the reader has guessed."""
    y = Px("height - 6")
    chart.dots(None, x, y, 6, shape="triangle-down", opacity=1, **_GUESS_STYLE)
    chart.label("your guess", x, y, weight=400, size=SMALL_FONT_SIZE, **_GUESS_STYLE)


def draw_guess_note(chart: Chart, guess: Choice) -> None:
    """Show the label of a categorical guess in the bottom right corner, once the reader has guessed."""
    labels = json.dumps(list(guess.options.values()))
    chosen_label = f"{labels}[indexof({list(guess.options)}, guess)]"
    chart.note(
        f"your guess: {{{chosen_label}}}", "bottom right", weight=400, size=SMALL_FONT_SIZE, **_GUESS_STYLE
    )
