"""Name checks and input detection with Vega's parser, including cases that pattern matching gets wrong."""

import pytest

from dmlexplainer import Refusal
from dmlexplainer.builder.figures.expression_parser import parse_expressions
from dmlexplainer.builder.figures.figure_compiler import compile_charts
from dmlexplainer.builder.figures.name_checker import NameChecker
from dmlexplainer.charts import Chart

RESULT = {"tables": {"days": {"day": [1], "sales": [2]}}, "readouts": {"period": {}, "slope": {}}}

VALID_EXPRESSIONS = [
    "'r.missing + datum.missing + missing'",
    "\"data('missing')\"",
    "{missing: noise}.missing",
    "1e3 + 0x1F",
    "test(/missing/, datum.day)",
    "datum . day",
    "data('days').length",
    "r[noise ? 'per' + 'iod' : 'slope']",
    "'var(--' + (noise == 'high' ? 'model' : 'demand-' + noise) + ')'",
    "'var(--' + (indexof(['low', 'high'], noise) ? 'model' : 'ink') + ')'",
]
ERROR_BY_EXPRESSION = {
    "1 + nois": "no parameter “nois”. Did you mean “noise”?",
    "{key: nois}.key": "no parameter “nois”",
    "[1, 2][nois]": "no parameter “nois”",
    "r['perod']": "no readout “perod”. Did you mean “period”?",
    "(t).perod": "no readout “perod”",
    'datum["sals"]': "no column “sals”. Did you mean “sales”?",
    'data( "dais" )': "no table “dais”. Did you mean “days”?",
    "pluck(data('days'),'sals')": "no column “sals”",
    "data('days')[[0, 1][noise]].sals": "no column “sals”",
    "'var(--' + (noise ? 'model' : \"feint\") + ')'": "no colour “feint”. Did you mean “faint”?",
    "'var(--' + (['model', 'feint'][noise]) + ')'": "no colour “feint”",
}


@pytest.fixture(scope="module")
def references():
    """The references of every test expression, from one Node process."""
    return parse_expressions([*VALID_EXPRESSIONS, *ERROR_BY_EXPRESSION, "(nois +"])


def check_expression(expression, references, directory):
    """Check `expression` as if it were on line 2 of a figure.py in `directory`."""
    file = directory / "figure.py"
    file.write_text(f"\n{expression}\n", "utf-8")
    NameChecker(file, ["noise"], RESULT).check_references(references[expression], columns=["day", "sales"])


@pytest.mark.parametrize("expression", VALID_EXPRESSIONS)
def test_check_references_accepts_a_valid_expression(expression, references, tmp_path):
    check_expression(expression, references, tmp_path)


@pytest.mark.parametrize(("expression", "expected_message"), ERROR_BY_EXPRESSION.items())
def test_check_references_reports_the_line_of_a_wrong_name(
    expression, expected_message, references, tmp_path
):
    with pytest.raises(Refusal) as refusal:
        check_expression(expression, references, tmp_path)

    assert str(refusal.value).startswith(f"{tmp_path / 'figure.py'}, line 2: ")
    assert expected_message in str(refusal.value)


def test_parse_expressions_leaves_a_syntax_error_to_evaluation(references):
    assert references["(nois +"] == {"variables": [], "tables": [], "colors": []}


def test_compile_charts_finds_inputs_in_code_but_not_in_text():
    literal_names, computed_name = Chart("literal", ""), Chart("computed", "")
    literal_names.text("See r.missing, t[0] and data('missing'): {t['slope']}", 0, "r.period")
    literal_names.point('data("days")[0].day', 0, tip="One datum under the pointer.")
    computed_name.text("{t['slo' + 'pe']}", 0, 0)

    literal_spec, computed_spec = compile_charts([literal_names, computed_name])

    assert (literal_spec["readouts"], literal_spec["tables"]) == (["period", "slope"], ["days"])
    assert computed_spec["readouts"] is None
    signals = {signal["name"]: signal for signal in literal_spec["spec"]["signals"]}
    assert "One datum under the pointer." in signals["mark_query_result"]["update"]
