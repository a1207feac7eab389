"""The readouts that summarise a sampling distribution, against values computed by hand."""

import numpy as np
import pytest

from dmlexplainer.studies.summary import summarise

ESTIMATES = [-1.0, 0.0, 1.0, 4.0]


def summarise_estimates(se, **options):
    """Summarise `ESTIMATES`, each with the standard error `se`, against a true value of 0."""
    draws = {"ols": np.array([(estimate, se) for estimate in ESTIMATES])}
    result = summarise(draws, 0, {"ols": "OLS"}, **options)
    return {name: float(readout) for name, readout in result.readouts.items()}


def test_summarise_reports_mean_sd_and_coverage():
    expected = {"truth": 0, "runs": 4, "ols_mean": 1, "ols_sd": (14 / 3) ** 0.5, "ols_coverage": 0.75}

    assert summarise_estimates(se=1) == pytest.approx(expected)


def test_summarise_reports_quartile_statistics_and_no_coverage_without_an_se():
    expected = {"truth": 0, "runs": 4, "ols_median": 0.5, "ols_spread": 4 / 1.349}

    assert summarise_estimates(se=np.nan, medians=["ols"]) == pytest.approx(expected)


def test_summarise_measures_coverage_against_the_method_target():
    assert summarise_estimates(se=1, targets={"ols": 4})["ols_coverage"] == 0.25
