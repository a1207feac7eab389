"""Detection of the design, and the selection of its model and folds, with no nuisance fit."""

import numpy as np
import pytest

from benchmarks.designs.sampling import draw_ar1_noise, make_panel_index
from dmlexplainer.analysis.config import ATT, PLR, parse_config
from dmlexplainer.analysis.design.builder import build_design
from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.fitting.cross_fitting import draw_folds
from dmlexplainer.analysis.io.reader import read_table
from dmlexplainer.analysis.models.difference_in_differences import DifferenceInDifferencesModel
from dmlexplainer.analysis.models.interactive import AteModel, AttModel
from dmlexplainer.analysis.models.partially_linear import PartiallyLinearModel
from dmlexplainer.analysis.models.registry import select_model
from dmlexplainer.analysis.table import Column
from dmlexplainer.scene import stream

from support.analysis import draw_design


def detect_design(data, controls, **options):
    table, config = read_table(data, parse_config("y", "d", controls, **options))
    return build_design(table, table.contrasts[0], config)


@pytest.mark.parametrize(
    ("name", "options", "expected_class"),
    [
        ("numeric_region_codes", {}, PartiallyLinearModel),
        ("small_groups", {}, AttModel),
        ("small_groups", {"estimand": "ate"}, AteModel),
        ("small_groups", {"estimand": "plr"}, PartiallyLinearModel),
        ("simultaneous_adoption", {}, DifferenceInDifferencesModel),
        ("simultaneous_adoption", {"estimand": "plr"}, PartiallyLinearModel),
    ],
)
def test_select_model_matches_estimand_and_design(name, options, expected_class):
    table, trial = draw_design(name)
    assert (
        type(select_model(detect_design(table, trial.controls, **trial.options | options))) is expected_class
    )


@pytest.mark.parametrize(("unit_count", "period_count"), [(60, 12), (15, 80)])
def test_design_distinguishes_unit_from_period_in_numbered_panel(unit_count, period_count):
    rng, (unit, period) = stream(0), make_panel_index(unit_count, period_count)
    d = draw_ar1_noise(rng, unit_count, period_count)
    table = {"y": d + draw_ar1_noise(rng, unit_count, period_count), "d": d, "a": unit, "b": period}
    sample = detect_design(table, ["b", "a"]).sample
    assert (sample.cluster.name, sample.detected_time_names) == ("a", {"b"})


def test_draw_folds_respects_arms_clusters_and_time():
    rng, row_index = np.random.default_rng(0), np.arange(500)
    d = 1.0 * (row_index < 25)

    def draw_sample_folds(estimand, **dependence):
        return draw_folds(Sample(None, estimand, d, d, [], **dependence), rng)

    assert np.bincount(draw_sample_folds(ATT), d).tolist() == [5] * 5
    cluster_folds = draw_sample_folds(ATT, cluster=Column("c", "amount", row_index // 10))
    assert np.ptp(cluster_folds.reshape(50, 10), axis=1).max() == 0
    time_folds = draw_sample_folds(PLR, time=Column("t", "amount", row_index))
    assert np.count_nonzero(np.diff(time_folds)) <= 10
