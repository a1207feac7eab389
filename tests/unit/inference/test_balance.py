"""The balance diagnostics against scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import roc_auc_score

from dmlexplainer.inference.balance import compute_auc
from dmlexplainer.scene import stream

from support.learner_helpers import SEEDS


@given(SEEDS)
def test_compute_auc_matches_sklearn_with_ties(seed):
    score, y = stream(seed).integers(5, size=50), np.arange(50) < 20
    assert compute_auc(score, y) == pytest.approx(roc_auc_score(y, score))
