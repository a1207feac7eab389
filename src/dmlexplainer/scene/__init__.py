"""The API that a scene's simulate.py imports: settings in, a `Result` out. It also runs in the browser."""

from dmlexplainer.scene.html import Html, el, table, tone
from dmlexplainer.scene.monte_carlo import Draws, each, stream, study, together
from dmlexplainer.scene.readouts import Readout, change, count, dollars, number, percent, points
from dmlexplainer.scene.result import Result, Table, first, rows
from dmlexplainer.scene.settings import Choice, Number, Switch, runs, seed
from dmlexplainer.scene.simulation import run

__all__ = [
    "Choice",
    "Draws",
    "Html",
    "Number",
    "Readout",
    "Result",
    "Switch",
    "Table",
    "change",
    "count",
    "dollars",
    "each",
    "el",
    "first",
    "number",
    "percent",
    "points",
    "rows",
    "run",
    "runs",
    "seed",
    "stream",
    "study",
    "table",
    "together",
    "tone",
]
