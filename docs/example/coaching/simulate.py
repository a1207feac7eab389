import numpy as np

from dmlexplainer import partially_linear
from dmlexplainer.estimators.doubly_robust import raw_difference
from dmlexplainer.learners import Ridge
from dmlexplainer.scene import Number, each, runs, seed, study
from dmlexplainer.studies.summary import pair, summarise

SETTINGS = {"effect": Number("True effect", 0.0, -1, 1, 0.1), "runs": runs(200), "seed": seed(1)}
LABELS = {"naive": "Change in score", "adjusted": "Subtract twice"}


@each
def trial(rng, effect):
    skill, luck, later_luck, whim = rng.standard_normal((4, 400))
    first = skill + luck
    coached = first + whim < 0
    second = skill + later_luck + effect * coached
    naive = raw_difference(second - first, coached)
    adjusted = partially_linear(second, coached, np.c_[first], Ridge())
    return {"naive": pair(naive), "adjusted": pair(adjusted)}


def simulate(effect, runs, seed):
    for draws in study(trial, seed, runs, effect):
        yield summarise(draws, effect, LABELS)
