"""How scene runs, fits and analyses display in a notebook."""

from xml.etree import ElementTree

import pytest
from sklearn.linear_model import LinearRegression

from dmlexplainer import Refusal, partially_linear
from dmlexplainer.analysis import estimate
from dmlexplainer.builder import toolchain
from dmlexplainer.scene import run
from dmlexplainer.studies.spend import draw_first_dataset

WEEKS = draw_first_dataset(1)


def extract_text(figure_image):
    return "".join(ElementTree.fromstring(figure_image.svg).itertext())


def test_scene_run_has_a_short_repr_and_draws_any_step_at_its_settings(tmp_path):
    result = run("slope-morph", theta=1.25, runs=20)
    assert len(repr(result)) < 1000 and "truth 1.25" in repr(result)
    first_step_text, last_step = extract_text(result.chart(step=1)), result.chart()
    assert "Truth 1.25" in first_step_text and first_step_text != extract_text(last_step)
    assert "Over 20 datasets" in extract_text(last_step)
    last_step.save(tmp_path / "figure.png")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(Refusal, match="from 1 to"):
        result.chart(step=99)


def test_fit_chart_shows_the_slope():
    fit = partially_linear(WEEKS.revenue, WEEKS.spend, WEEKS.X, LinearRegression(), folds=1)
    assert f"Slope {fit.value:.3f}" in extract_text(fit.chart())


def test_analysis_escapes_column_names_and_shows_its_memo_without_node(monkeypatch):
    analysis = estimate({"<b>y": WEEKS.revenue, "d": WEEKS.spend, "x": WEEKS.demand}, "<b>y", "d", ["x"])
    assert len(repr(analysis)) < 500 and "did to <b>y" in extract_text(analysis.chart())
    html = analysis._repr_html_()
    assert "<img" in html and "<b>y" not in html

    monkeypatch.setenv("PATH", "")
    toolchain.find_node.cache_clear()
    html = analysis._repr_html_()
    assert "need Node" in html and "95% interval" in html
