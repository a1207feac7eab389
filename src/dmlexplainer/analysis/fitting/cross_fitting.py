"""Repeated cross-fitting of nuisance functions, with the learner that the config names."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from dmlexplainer.analysis.design.design import Design
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.steps import Steps
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.crossfit import blocks, shuffled_folds
from dmlexplainer.learners.external.adapter import EstimatorAdapter
from dmlexplainer.learners.stacking.external_learner import ExternalLearner
from dmlexplainer.learners.stacking.stack import StackingLearner, StackPrediction
from dmlexplainer.learners.stacking.target import NuisanceTarget

FOLD_COUNT = 5
"""As recommended by Chernozhukov and others (2018), remark 3.1."""
SPLIT_COUNT = 3
"""The fewest random splits whose median can discard an unlucky one."""
TIME_BLOCKS_PER_FOLD = 2
"""Shorter blocks mean that no learner extrapolates far beyond the periods that it was trained on."""


def draw_folds(sample: Sample, rng: np.random.Generator, fold_count: int = FOLD_COUNT) -> Array:
    """Return each row's fold, from 0 to `fold_count` − 1.

    Folds consist of whole clusters, else of blocks of time with a random offset, else of rows. Clusters and
    rows are stratified by arm.
    """
    strata = sample.d if sample.estimand.is_arm_contrast else np.zeros(len(sample.d))
    if sample.cluster:
        cluster_ids = sample.cluster.codes
        treated_share = np.bincount(cluster_ids, strata) / np.bincount(cluster_ids)
        cluster_strata = np.ceil(treated_share) + np.floor(treated_share)  # untreated 0, mixed 1, treated 2
        return np.asarray(shuffled_folds(cluster_strata, fold_count, rng)[cluster_ids])
    if sample.time:
        period_count = sample.time.distinct_count
        period_folds = blocks(period_count, TIME_BLOCKS_PER_FOLD * fold_count) % fold_count
        offset = rng.integers(period_count, dtype=np.int32)
        return np.asarray(np.roll(period_folds, offset)[sample.time.codes])
    return shuffled_folds(strata, fold_count, rng)


@dataclass(frozen=True)
class CrossFitter:
    """Predicts any target out of fold, always from the same features and on the same splits.

    Attributes:
        sample: The rows, and the config that names the learner and the seed.
        features: The learners' inputs, with shape (features, rows).
        splits: For each random split, each row's fold.
    """

    sample: Sample
    features: Array
    splits: list[Array]

    @classmethod
    def from_design(cls, design: Design, split_count: int, fold_count: int) -> Self:
        rng = np.random.default_rng(design.sample.config.seed)
        splits = [draw_folds(design.sample, rng, fold_count) for _ in range(split_count)]
        return cls(design.sample, design.features, splits)

    def predict(self, target: NuisanceTarget) -> Steps[list[StackPrediction]]:
        """Return the prediction of `target` on each split, pausing after the shared work and each split."""
        stack = self._create_stack(target).fit(target, self.features)
        yield
        predictions = []
        for prediction in stack.predict_splits(self.splits):
            predictions.append(prediction)
            yield
        return predictions

    def _create_stack(self, target: NuisanceTarget) -> StackingLearner:
        learner, seed = self.sample.config.learner, self.sample.config.seed
        if learner in ("stack", "splines"):
            return StackingLearner(use_trees=learner == "stack")
        if isinstance(learner, str):
            # Deferred, since the browser has no scikit-learn.
            from dmlexplainer.analysis.fitting.sklearn_learners import create_named_learner

            name, adapter = learner, create_named_learner(learner, target.is_binary, seed)
        else:
            adapter = EstimatorAdapter(learner, seed)
            name = adapter.name
        if not len(self.features) or (adapter.is_classifier and not target.is_binary):
            return StackingLearner()
        frame = self._build_control_frame() if adapter.has_column_transformer else None
        return StackingLearner({name: ExternalLearner(adapter, frame)})

    def _build_control_frame(self) -> Any:
        """Return a data frame of the controls under their own names, with categories as text."""
        import pandas  # deferred, since the browser has no pandas

        columns = {
            control.name: list(map(control.get_label, control.values))
            if control.kind == "category"
            else control.values
            for control in self.sample.controls
        }
        return pandas.DataFrame(columns)
