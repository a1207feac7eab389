"""A model's score on each random split, and the aggregation of the splits into one estimate."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dmlexplainer.analysis.effect import Inference
from dmlexplainer.analysis.fitting.variance import VarianceEstimator
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.inference.variance import aggregate_by_median


@dataclass(frozen=True)
class Score:
    """A Neyman-orthogonal score, evaluated at one split's nuisance predictions. Arrays have shape (rows,).

    Attributes:
        solve: Given a row mask, returns the estimate on those rows. Its influence values are corrected for
            leverage, and cover all rows of the sample, with zero for those that play no part.
        solve_unadjusted: The same, without the leverage correction.
        riesz_representer: α, such that the estimate is approximately mean(αY).
        treatment_residual: D less its prediction from the controls.
        outcome_residual: Y less its prediction from the controls and, for a binary treatment, from D.
        untreated_mean: For a binary treatment, the target population's mean outcome without treatment.
    """

    solve: Callable[[Array], Estimate]
    solve_unadjusted: Callable[[Array], Estimate]
    riesz_representer: Array
    treatment_residual: Array
    outcome_residual: Array
    untreated_mean: Estimate | None = None


@dataclass(frozen=True)
class Fit:
    """A fitted model.

    Attributes:
        scores: One for each random split into folds. Diagnostics use the first.
        rows: The mask of the rows in use: the target population and its comparison rows.
        variance: The estimator of every standard error.
    """

    scores: list[Score]
    rows: Array
    variance: VarianceEstimator

    def estimate_splits(self, rows: Array | None = None) -> list[Estimate]:
        """Return each split's estimate on the mask `rows`, by default all rows in use."""
        return [
            self.variance.adjust_se(score.solve(self.rows if rows is None else rows)) for score in self.scores
        ]

    def estimate_effect(self, rows: Array | None = None) -> Estimate:
        """Return the median of `estimate_splits`, with a standard error that includes their spread."""
        return aggregate_by_median(self.estimate_splits(rows))

    def describe_inference(self, split_estimates: list[Estimate]) -> Inference:
        """Return the result's `inference` field, from the split that is the median of `split_estimates`."""
        order = np.argsort([estimate.value for estimate in split_estimates], kind="stable")
        score = self.scores[order[len(order) // 2]]
        return self.variance.describe_inference(score.solve(self.rows), score.solve_unadjusted(self.rows))
