"""Plain Altair charts in a scene's figure."""

import re

import pytest

from dmlexplainer.builder.content.scene_builder import build_scenes
from dmlexplainer.resources import FIGURE_WIDTHS

from support.example_scenes import copy_edited_scene


@pytest.mark.parametrize(
    "compound_chart",
    [
        'dots.facet(column="slow:N")',
        'dots.facet("slow:N")',
        'dots.facet("slow:N", columns=2)',
        "(dots | dots)",
        "(dots & dots)",
    ],
)
def test_compound_chart_fits_the_width_and_uses_the_palette(tmp_path, compound_chart):
    dots = 'alt.Chart(alt.NamedData("waves")).mark_point(color="biased").encode(x="cycles:Q", y="strength:Q")'
    added_lines = f'dots = {dots}\nwaves = {compound_chart}.properties(name="waves")\n'
    copy_edited_scene("tides", tmp_path, "figure.py", "FIGURE =", added_lines + "FIGURE =")
    (scene,) = build_scenes({"tides": tmp_path / "tides"})
    for svg, available_width in zip(scene.charts["waves"]["static_svgs"], FIGURE_WIDTHS, strict=True):
        assert 0.8 < float(re.search(r'viewBox="0 0 (\S+)', svg)[1]) / available_width < 1.05
        assert "var(--biased)" in svg
