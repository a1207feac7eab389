"""Expansion of the shorthand in figures. The contents of string literals must not change."""

import pytest

from dmlexplainer.charts.expressions import compile_template, rename_variables, to_expression


@pytest.mark.parametrize(
    ("shorthand", "expected"),
    [
        ("$x + 1", "datum.x + 1"),
        ("'$k' + $k", "'$k' + datum.k"),
        (r"""'it\'s $k' + "$k" """, r"""'it\'s $k' + "$k" """),
        (("$wide", 2), "(narrow ? 2 : datum.wide)"),
    ],
)
def test_to_expression_expands_columns_outside_string_literals(shorthand, expected):
    assert to_expression(shorthand) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's {a} or {b}", """"It's " + (a) + " or " + (b) + \"\""""),
        ("{a ? '}' : ''}!", """"" + (a ? '}' : '') + "!\""""),
        ("one\ntwo", '["one", "two"]'),
    ],
    ids=["apostrophe in text", "brace in a literal", "two lines"],
)
def test_compile_template_splits_text_from_expressions(text, expected):
    assert compile_template(text) == expected


def test_rename_variables_skips_string_literals_and_members():
    renamed = rename_variables("'one datum' + datum.datum + datum_count", {"datum": "query.datum"})

    assert renamed == "'one datum' + query.datum.datum + datum_count"
