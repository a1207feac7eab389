"""Regression models and bases with scikit-learn's estimator interface, which need only NumPy."""

from dmlexplainer.learners.bumps import Bumps
from dmlexplainer.learners.design import Linear
from dmlexplainer.learners.local_linear import LocalLinear
from dmlexplainer.learners.logistic import Logistic
from dmlexplainer.learners.neighbours import Neighbours
from dmlexplainer.learners.ridge import Ridge
from dmlexplainer.learners.splines import Splines
from dmlexplainer.learners.trees import BoostedTrees

__all__ = ["BoostedTrees", "Bumps", "Linear", "LocalLinear", "Logistic", "Neighbours", "Ridge", "Splines"]
