"""The stack's spline model: its additive terms, steps and interactions, and its fits without each fold."""

import numpy as np
import pytest
from hypothesis import given
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer

from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.learners.stacking.additive import fit_additive_splines
from dmlexplainer.learners.stacking.interactions import add_interactions
from dmlexplainer.learners.stacking.steps import add_steps
from dmlexplainer.learners.stacking.target import NuisanceTarget
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS, draw_target


def compute_out_of_fold_error(fit, true_mean):
    folds = blocks(len(true_mean))
    mean = fit.target.compute_mean(fit.compute_fold_scores(folds)[folds, np.arange(len(folds))])
    return np.mean((mean - true_mean) ** 2)


@pytest.mark.parametrize("is_binary", [False, True])
def test_additive_splines_beat_splines_with_one_penalty(is_binary):
    X, target, true_mean = draw_target(lambda X: np.sin(2 * X[0]) + X[1], is_binary)
    reference = make_pipeline(SplineTransformer(n_knots=7), LogisticRegression() if is_binary else RidgeCV())
    reference_error = np.mean((cross_fit(reference, X.T, target.observed_y, blocks(5000)) - true_mean) ** 2)
    assert compute_out_of_fold_error(fit_additive_splines(target, X), true_mean) < reference_error


@given(SEEDS)
def test_additive_splines_do_not_interpolate_twenty_clusters_of_noise(seed):
    cluster_ids = np.arange(400) % 20
    columns = stream(seed).standard_normal((4, 20))[:, cluster_ids]
    X, y = columns[:3], columns[3]
    target = NuisanceTarget(y, X, cluster_ids=cluster_ids)
    fit = fit_additive_splines(target, X)
    assert target.compute_loss(fit.scores) > 0.1 * target.compute_loss(target.offset)


@pytest.mark.parametrize(
    "true_score",
    [lambda X: X[1] * X[2], lambda X: X[:3].prod(axis=0), lambda X: np.sin(X[0] + X[3]) * 2],
    ids=["pair", "triple", "surface"],
)
def test_add_interactions_cuts_the_error_fivefold(true_score):
    X, target, true_mean = draw_target(true_score)
    additive_fit = fit_additive_splines(target, X)
    error = compute_out_of_fold_error(add_interactions(additive_fit, X), true_mean)
    assert error < compute_out_of_fold_error(additive_fit, true_mean) / 5


@pytest.mark.parametrize("is_binary", [False, True])
def test_add_steps_locates_a_threshold_and_ignores_a_curve(is_binary):
    X, target, _ = draw_target(lambda X: 2.0 * (X[0] > 0.3) + np.sin(X[1]) - 1, is_binary)
    _, steps = add_steps(fit_additive_splines(target, X), X)
    assert np.count_nonzero(steps[0] != (X[0] > 0.3)) < 20
    assert all(abs(np.corrcoef(step, X[1])[0, 1]) < 0.1 for step in steps)


def test_compute_fold_scores_matches_a_refit_without_the_fold():
    X, target, _ = draw_target(lambda X: np.abs(X[0]), row_count=300)
    fit, folds = fit_additive_splines(target, X), blocks(300)
    B, train = np.concatenate(fit.blocks), folds != 2
    gram = B[:, train] @ B[:, train].T + np.diag(fit.penalty)
    beta = np.linalg.solve(gram, B[:, train] @ (target.y - target.offset)[train])
    assert fit.compute_fold_scores(folds)[2] == pytest.approx(target.offset + beta @ B)
