"""The story's code listings, against the package, statsmodels and DoubleML."""

import re
import runpy

import numpy as np
import pytest
import statsmodels.api as sm

from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.estimators.crossfit import blocks, cross_fit
from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.learners import Bumps, Ridge
from dmlexplainer.scene import stream
from dmlexplainer.studies.spend import draw_first_dataset

from support.reference import assert_coverage

LISTINGS_DIRECTORY = TEMPLATES_DIRECTORY / "listings"


def run_front_page_listing(rng, capsys, is_sorted=False, **overrides):
    """Execute ten_lines.py on heteroskedastic data, with `overrides` replacing its imported names.

    Returns the listing's namespace and the estimate that it printed.
    """
    import_block, data_block, method_block = (
        (LISTINGS_DIRECTORY / "ten_lines.py").read_text("utf-8").split("\n\n")
    )
    demand, luck, noise = rng.normal(size=(3, 2000))
    demand = np.sort(demand) if is_sorted else demand
    namespace = {"demand": demand, "luck": luck, "noise": noise * np.abs(luck)}
    exec(import_block, namespace)
    namespace |= overrides
    _, data_block = data_block.split("\n", 1)  # the first line draws the variables that `namespace` replaces
    exec(data_block + "\n" + method_block, namespace)
    value, margin = re.fullmatch(r"Effect: (\S+) \+/- (\S+)\n", capsys.readouterr().out).groups()
    return namespace, Estimate(float(value), float(margin) / 1.96)


def test_front_page_listing_reports_the_robust_standard_error(capsys):
    namespace, printed = run_front_page_listing(stream(0), capsys)
    expected = sm.OLS(namespace["y"], namespace["d"]).fit(cov_type="HC0")
    assert 1.96 * printed.se == pytest.approx(1.96 * expected.bse[0], abs=0.005)
    assert (namespace["slope"], namespace["se"]) == pytest.approx((expected.params[0], expected.bse[0]))


def test_front_page_listing_shuffles_rows_that_are_sorted_by_the_confounder(capsys):
    """Contiguous folds would make the trees extrapolate, and leave demand in the residual of spend."""
    namespace, printed = run_front_page_listing(stream(0), capsys, is_sorted=True)
    assert abs(printed.value - 0.3) < 3 * printed.se
    assert abs(np.corrcoef(namespace["d"], namespace["demand"])[0, 1]) < 3 / np.sqrt(2000)


def test_front_page_listing_covers_under_heteroskedasticity(capsys):
    """A cross-fitted ridge replaces the trees, which are too slow for 300 datasets.

    The classical standard error is too small by a factor of √3 here, so its coverage is 74%.
    """
    overrides = {
        "Trees": lambda **_: Ridge(Bumps(1)),
        "predict": lambda model, X, target, cv: cross_fit(model, X, target, blocks(len(target))),
    }
    estimates = [run_front_page_listing(stream(0, index), capsys, **overrides)[1] for index in range(300)]
    assert_coverage(np.mean([estimate.covers(0.3) for estimate in estimates]), 0.95, 300)


def test_spend_listing_uses_the_default_dataset_and_matches_the_package():
    namespace = runpy.run_path(LISTINGS_DIRECTORY / "spend.py")
    assert namespace["revenue"] == pytest.approx(draw_first_dataset(82).revenue)
    expected = residual_slope(namespace["d"], namespace["y"])
    assert (namespace["theta"], namespace["se"]) == pytest.approx((expected.value, expected.se), abs=1e-12)


@pytest.mark.parametrize(("part", "listing", "estimate_name"), [(2, "spend", "theta"), (3, "recipe", "att")])
def test_doubleml_snippet_is_within_one_standard_error_of_its_listing(part, listing, estimate_name):
    namespace = runpy.run_path(LISTINGS_DIRECTORY / f"{listing}.py")
    markdown = (TEMPLATES_DIRECTORY / "parts" / f"part-{part}.md").read_text()
    snippet = markdown.split("```python")[1].split("```")[0]
    np.random.seed(0)  # DoubleML draws its folds from the global generator
    exec(snippet, namespace)
    assert abs(namespace["fit"].coef[0] - namespace[estimate_name]) < namespace["se"]
