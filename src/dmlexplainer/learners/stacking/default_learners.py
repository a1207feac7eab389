"""The stack's default base learners: splines, with and without steps and interactions, and boosted trees."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.learners.linalg import TINY
from dmlexplainer.learners.preprocessing import compute_scaled_ranks, standardize_values
from dmlexplainer.learners.stacking.additive import fit_additive_splines
from dmlexplainer.learners.stacking.block_ridge import BlockRidgeFit
from dmlexplainer.learners.stacking.interactions import MAX_TRIPLE_FEATURES, add_interactions
from dmlexplainer.learners.stacking.steps import add_steps
from dmlexplainer.learners.stacking.target import NuisanceTarget
from dmlexplainer.learners.trees import BoostedTrees, bin_features, compute_bin_edges, grow_trees

TREES_NAME, RESIDUAL_TREES_NAME = "trees", "trees on the splines’ residuals"
"""The keys of the tree learners in a prediction's `weights`, which the report also displays."""
MIN_INDEPENDENT_COUNT = 100
"""With fewer independent observations than this, only the additive splines are fitted."""
SCREENING_BIN_COUNT = 8
TREE_DEPTH, RESIDUAL_TREE_DEPTH = 3, 4
MIN_LEAF_WEIGHT, MIN_BINARY_LEAF_WEIGHT = 10, 3
"""A binary target's row has a Hessian of at most ¼, so its leaves need less weight."""
EARLY_STOPPING_ROUNDS = 6
TREE_TOLERANCE = 0.03
"""The fixed effects' tolerance for each tree. It can be loose, since stacking residualises the sum again."""


class OutOfFoldPredictor(Protocol):
    """A base learner that has been given its target and features."""

    def predict_out_of_fold(self, folds: Array) -> Array:
        """Return what it adds to the target's offset, with shape (rows,), for fold ids from 0."""


def fit_default_learners(
    target: NuisanceTarget, features: Array, *, use_trees: bool, max_features: int, max_trees: int
) -> dict[str, OutOfFoldPredictor]:
    """Return the base learners by their names in the report, with the work that all splits share done.

    Args:
        target: What to predict.
        features: Shape (features, rows). With no features there are no learners.
        use_trees: If false, the only learner is the splines with their steps and interactions.
        max_features: The number of features that are kept after screening.
        max_trees: The limit on boosting rounds.
    """
    if not len(features):
        return {}
    features = _screen_features(target, features, max_features)
    has_enough_data = target.independent_count >= MIN_INDEPENDENT_COUNT
    additive_fit = full_fit = fit_additive_splines(target, features)
    if has_enough_data:
        fit_with_steps, steps = add_steps(additive_fit, features)
        full_fit = add_interactions(fit_with_steps, np.vstack([steps, features]))

    splines = SplinePredictor(full_fit, use_cache=True)
    learners: dict[str, OutOfFoldPredictor] = {"splines": splines}
    if use_trees and full_fit is not additive_fit:
        learners["additive splines"] = SplinePredictor(additive_fit, use_cache=False)
    if use_trees and has_enough_data:
        min_leaf = MIN_BINARY_LEAF_WEIGHT if target.is_binary else MIN_LEAF_WEIGHT
        learners[TREES_NAME] = TreePredictor(
            target, features, BoostedTrees(max_trees, TREE_DEPTH, min_leaf=min_leaf)
        )
        learners[RESIDUAL_TREES_NAME] = TreePredictor(
            target, features, BoostedTrees(max_trees, RESIDUAL_TREE_DEPTH, min_leaf=min_leaf), splines
        )
    return learners


@dataclass
class SplinePredictor:
    """Cross-fits the coefficients of `model`, whose terms and penalties were chosen on all training rows.

    With `use_cache`, the last split's scores are kept, for the trees that boost from them next.
    """

    model: BlockRidgeFit
    use_cache: bool
    _cache: dict[bytes, Array] = field(default_factory=dict, init=False, repr=False)

    def compute_fold_scores(self, folds: Array) -> Array:
        """Return the scores of the fit that leaves out each fold, with shape (folds, rows)."""
        if not self.use_cache:
            return self.model.compute_fold_scores(folds)
        if (key := folds.tobytes()) not in self._cache:
            self._cache.clear()
            self._cache[key] = self.model.compute_fold_scores(folds)
        return self._cache[key]

    def predict_out_of_fold(self, folds: Array) -> Array:
        return np.asarray(
            self.compute_fold_scores(folds)[folds, np.arange(len(folds))] - self.model.target.offset
        )


@dataclass
class TreePredictor:
    """Boosts one model per fold, as a batch, and stops early on the pooled out-of-fold loss.

    Attributes:
        target: What to predict.
        features: Shape (features, rows).
        parameters: The trees' hyperparameters.
        initial: Boosting starts from these splines' scores, or by default from the target's offset.
    """

    target: NuisanceTarget
    features: Array
    parameters: BoostedTrees
    initial: SplinePredictor | None = None

    def predict_out_of_fold(self, folds: Array) -> Array:
        """Return what the trees add to the initial scores, at the best number of trees.

        Every tree is residualised on the baseline, so that none is spent undoing a linear fit to a step.
        """
        target, fixed_effects, fold_count = self.target, self.target.fixed_effects, folds.max() + 1
        if self.initial is None:
            scores = np.tile(target.offset, (fold_count, 1))
        else:
            scores = self.initial.compute_fold_scores(folds).copy()
        binned = bin_features(self.features, compute_bin_edges(self.features, self.parameters.bins))
        train_masks = folds != np.arange(fold_count)[:, None]
        held_out_indices = folds * len(folds) + np.arange(len(folds))
        initial_scores = held_out_scores = best_scores = scores.take(held_out_indices)
        best_loss, rounds_since_best = target.compute_loss(best_scores), 0
        for iteration in range(self.parameters.trees):
            gradient, hessian = target.compute_gradient_hessian(scores)
            _, leaf_values, leaves = grow_trees(
                self.parameters, binned, gradient * train_masks, hessian * train_masks, iteration
            )
            scores += fixed_effects.compute_residuals(leaf_values[leaves], TREE_TOLERANCE)
            # Residualising mixes rows, so here it must mix only held-out predictions, or a fit would leak in.
            held_out_step = leaf_values[leaves.take(held_out_indices)]
            held_out_scores = held_out_scores + fixed_effects.compute_residuals(held_out_step, TREE_TOLERANCE)
            loss, rounds_since_best = target.compute_loss(held_out_scores), rounds_since_best + 1
            if loss < best_loss - target.noise_variance / 2:
                best_scores, best_loss, rounds_since_best = held_out_scores, loss, 0
            if rounds_since_best == EARLY_STOPPING_ROUNDS:
                break
        return np.asarray(best_scores - initial_scores)


def _screen_features(target: NuisanceTarget, features: Array, max_features: int) -> Array:
    """Return the best `max_features` of `features`, in their own order if they are too few for it to matter.

    Features with significant non-linearity come first, by a χ² on quantile bins of the baseline's residuals.
    Then come those with the strongest linear effects, which are the likeliest to interact.
    """
    if len(features) <= min(MAX_TRIPLE_FEATURES, max_features):
        return features
    gradient, hessian = target.compute_gradient_hessian(target.offset)
    weighted_baseline = hessian * (target.offset - np.average(target.offset, weights=hessian))
    min_chi2 = 2 * SCREENING_BIN_COUNT + 2 * np.log(len(features))
    priorities = []
    for x in features:
        bins = (SCREENING_BIN_COUNT / 2 * (compute_scaled_ranks(x) + 1)).astype(np.intp)
        chi2 = (np.bincount(bins, gradient) ** 2 / (np.bincount(bins, gradient**2) + TINY)).sum()
        priorities.append((chi2 * (chi2 > min_chi2), abs(standardize_values(x) @ weighted_baseline)))
    order = sorted(range(len(features)), key=priorities.__getitem__, reverse=True)
    return features[order[:max_features]]
