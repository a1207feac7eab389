"""The code listings and the computed text that the story's pages publish."""

import re
import runpy

import pytest

from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.estimators import doubly_robust
from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.studies.campaign import get_first_campaign

from support.reference import compute_mean_tolerance


def test_recipe_matches_the_package_and_prints_the_published_output(site, capsys):
    namespace = runpy.run_path(site / "recipe.py")
    data, _ = get_first_campaign(139)
    assert (namespace["exposed"] == data.exposed).all()
    assert (namespace["bought"] == data.bought).all()

    expected = doubly_robust.att(namespace["bought"], namespace["exposed"], namespace["e"], namespace["mu0"])
    assert (namespace["att"], namespace["se"]) == pytest.approx((expected.value, expected.se), abs=1e-12)
    output = capsys.readouterr().out
    assert output
    assert output in (site / "part-3.html").read_text()


def test_front_page_listing_has_ten_lines_and_covers_the_effect(site, capsys):
    path = TEMPLATES_DIRECTORY / "listings" / "ten_lines.py"
    assert len([line for line in path.read_text().splitlines() if line]) == 10

    namespace = runpy.run_path(path)
    assert residual_slope(namespace["d"], namespace["y"]).covers(0.3)
    output = capsys.readouterr().out
    assert output
    assert output in (site / "index.html").read_text()


def test_published_tree_estimates_match_reference_values(site):
    """An independent implementation gives 9.9 for outcome regression and 7.4 for AIPW, with sd about 2."""
    match = re.search(r"model alone +(\S+)\nDoubly robust +(\S+),", (site / "part-3.html").read_text())
    published = [float(text) for text in match.groups()]
    assert published == pytest.approx([9.9, 7.4], abs=compute_mean_tolerance(2, 60))


def test_memo_sizes_the_holdout_for_the_campaigns_audience(site):
    page = (site / "part-4.html").read_text()
    assert "1,593 customers picked, we would need to hold out about 38.1%" in page
