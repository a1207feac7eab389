"""`estimate` on well-known datasets, against published or textbook estimates."""

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from causaldata import castle, cps_mixtape, nsw_mixtape
from statsmodels.datasets import grunfeld

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate


def test_lalonde_att_matches_reference_and_ate_is_refused():
    experiment = nsw_mixtape.load_pandas().data
    table = pd.concat([experiment[experiment.treat == 1], cps_mixtape.load_pandas().data])
    controls = ["age", "educ", "black", "hisp", "marr", "nodegree", "re74", "re75"]
    result = estimate(table, "re78", "treat", controls, placebo="re75")
    assert abs(result.estimate - 1587) < 692 and abs(result.estimate - 1514) < 728
    assert (result.raw["estimate"], result.raw["se"]) == pytest.approx((-8498, 583), abs=2)
    assert abs(result.placebo["estimate"] + 1176) < 285
    assert not result.placebo["passed"]
    with pytest.raises(Refusal, match="ATE of “treat” lacks overlap"):
        estimate(table, "re78", "treat", controls, estimand="ate")


def test_grunfeld_slope_matches_two_way_fixed_effects():
    table = grunfeld.load_pandas().data
    expected = smf.ols("invest ~ value + C(firm) + C(year)", table).fit().params["value"]
    result = estimate(table, "invest", "value", ["firm", "year"], cluster="firm", time="year")
    assert abs(result.estimate - expected) < result.se / 4


def test_castle_doctrine_att_matches_imputation_estimator():
    """Cheng and Hoekstra (2013): of fifty states, 21 change their law, at different times."""
    table = castle.load_pandas().data.assign(law=lambda t: 1 * (t.post > 0))
    untreated_model = smf.ols("l_homicide ~ C(sid) + C(year)", table[table.law == 0]).fit()
    expected = (table.l_homicide - untreated_model.predict(table))[table.law == 1].mean()
    result = estimate(table, "l_homicide", "law", ["sid", "year"])
    assert (result.method["name"], result.method["cluster"]) == ("difference in differences", "sid")
    assert abs(result.estimate - expected) < result.se / 4 < 0.02
