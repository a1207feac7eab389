"""In a single-file export, links between pages become links within the file."""

import pytest

from dmlexplainer.builder.output.single_file import convert_to_internal_link


@pytest.mark.parametrize(
    ("link", "expected_link"),
    [
        ("part-2.html", "#part-2"),
        ("glossary.html#confounder", "#confounder"),
        ("recipe.py", "#the-recipe"),
        ("lab.html", "#lab"),
        ("lab.html?n=100", "?scene=lab&amp;mode=alone&amp;n=100#scene-lab"),
        ("lab.html#code=x", "?scene=lab&amp;mode=alone#code=x"),
        ("scenes/piles.html?step=2", "?scene=piles&amp;mode=alone&amp;step=2#scene-piles"),
    ],
)
def test_relative_link_becomes_internal(link, expected_link):
    assert convert_to_internal_link(link) == expected_link
