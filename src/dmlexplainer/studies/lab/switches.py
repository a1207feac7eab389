"""Generates an estimator's Python source from the lab's switches.

The lab shows this source in its editor and also executes it, so the code and the estimates cannot disagree.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dmlexplainer.studies.spend import NEIGHBOUR_COUNT_SETTING, PENALTY_SETTING

LEARNER_OPTIONS = {
    "lines": ("Straight lines", "Ridge()"),
    "ridge": ("Ridge", f"Ridge(Bumps(penalty={PENALTY_SETTING.default}))"),
    "neighbours": ("Neighbours", f"Neighbours(k={NEIGHBOUR_COUNT_SETTING.default})"),
    "shallow": ("Shallow trees", "BoostedTrees(15, depth=2, rate=0.5, bins=32)"),
    "deep": ("Deep trees", "BoostedTrees(2, depth=7, rate=0.9, min_leaf=1, shrinkage=0)"),
}
"""Each learner's label, and the source that constructs it."""
_ESTIMATE_SOURCE = """
def estimate(y, d, X):
    y, d = subtract(y, d, X)
    slope = (d @ y) / (d @ d)
    miss = d * (y - slope * d)
    return slope, (miss @ miss) ** 0.5 / (d @ d)
"""
_CLASS_NAME = re.compile(r"[A-Z]\w+")


@dataclass(frozen=True)
class EstimatorSwitches:
    """The settings that define the estimator. The fields have the settings' names.

    Attributes:
        learner: A key of `LEARNER_OPTIONS`.
        subtract_revenue: Whether y is residualised on X. Otherwise it is only centred.
        subtract_spend: Whether d is residualised on X. Otherwise it is only centred.
        cross_fit: Whether predictions are out of fold.
        ridge_for_spend: Whether d uses the ridge, whatever `learner` is.
    """

    learner: str
    subtract_revenue: bool
    subtract_spend: bool
    cross_fit: bool
    ridge_for_spend: bool

    @property
    def label(self) -> str:
        if self.subtract_revenue and self.subtract_spend:
            return "DML" if self.cross_fit else "Subtract twice"
        if self.subtract_revenue:
            return "Revenue only"
        return "Spend only" if self.subtract_spend else "Raw slope"

    @cached_property
    def source(self) -> str:
        """A module that defines `subtract(y, d, X)`, which returns the residuals, and `estimate(y, d, X)`."""
        statements = self._generate_subtract_body()
        class_names = sorted(set(_CLASS_NAME.findall(" ".join(statements))))
        lines = []
        if class_names:
            if self.cross_fit:
                lines.append("from dmlexplainer.estimators.crossfit import blocks, cross_fit")
            lines += [f"from dmlexplainer.learners import {', '.join(class_names)}", ""]
        lines += ["def subtract(y, d, X):", *(f"    {statement}" for statement in statements)]
        return "\n".join([*lines, _ESTIMATE_SOURCE])

    @cached_property
    def functions(self) -> dict[str, Any]:
        """The namespace from executing `source`."""
        namespace: dict[str, Any] = {}
        exec(self.source, namespace)
        return namespace

    def __getstate__(self) -> dict[str, Any]:
        """Omit `functions`, which cannot be pickled. The second worker executes `source` itself."""
        return {name: value for name, value in vars(self).items() if name != "functions"}

    def _generate_subtract_body(self) -> list[str]:
        """Generate the statements of `subtract`, without indentation."""
        learner_by_target = {}
        if self.subtract_revenue:
            learner_by_target["y"] = self.learner
        if self.subtract_spend:
            learner_by_target["d"] = "ridge" if self.ridge_for_spend else self.learner
        statements = ["folds = blocks(len(y), 5)"] if learner_by_target and self.cross_fit else []
        for target in ("y", "d"):
            if target not in learner_by_target:
                statements.append(f"{target} = {target} - {target}.mean()")
                continue
            _, constructor = LEARNER_OPTIONS[learner_by_target[target]]
            if (assignment := f"model = {constructor}") not in statements:
                statements.append(assignment)
            prediction = (
                f"cross_fit(model, X, {target}, folds)"
                if self.cross_fit
                else f"model.fit(X, {target}).predict(X)"
            )
            statements.append(f"{target} = {target} - {prediction}")
        return [*statements, "return y, d"]
