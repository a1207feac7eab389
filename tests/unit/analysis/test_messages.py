"""Structured messages, as the command and the page render them."""

import pickle

import pytest

from dmlexplainer import Refusal
from dmlexplainer.analysis.messages import (
    OptionReference,
    Severity,
    create_error,
    create_notice,
    create_warning,
    prefix_effect_name,
)
from dmlexplainer.analysis.models.overlap import NoOverlapError
from dmlexplainer.analysis.page import format_page_message, run_analysis
from dmlexplainer.estimators.estimate import Estimate

from support.analysis import draw_design
from support.tables import to_csv_bytes


@pytest.mark.parametrize(
    ("option", "command_text", "page_text"),
    [
        (OptionReference("missing", "-99"), "(--missing -99)", "(More options: Codes for missing, -99)"),
        (OptionReference("cluster"), "(--cluster)", "(More options: Cluster)"),
        (OptionReference("amounts"), "(--amounts)", "(in the menu under its name)"),
        (OptionReference("header_row"), "(--header-row)", "(“Header row”, above the first rows)"),
    ],
)
def test_each_interface_words_option_reference_and_keeps_user_text(option, command_text, page_text):
    message = create_warning(
        "odd", "{column:quoted} is odd {option}.", column="a (--time) {x}", option=option
    )
    assert str(message) == f"“a (--time) {{x}}” is odd {command_text}."
    assert format_page_message(message) == f"“a (--time) {{x}}” is odd {page_text}."


def test_message_applies_format_specifications():
    message = create_notice(
        "sizes", "{one:rows}, {many:rows}, {value:significant}", one=1, many=1200, value=-0.012345
    )
    assert str(message) == "1 row, 1,200 rows, −0.01235"


def test_prefixed_message_keeps_code_severity_and_option():
    message = prefix_effect_name(create_warning("odd", "Odd {option}.", option=OptionReference("time")), "b")
    assert (message.code, message.severity) == ("odd", Severity.WARNING)
    assert format_page_message(message) == "For “b”: Odd (More options: Time)."


def test_refusal_survives_pickling():
    error = NoOverlapError(
        create_error("overlap", "Trim {option}.", option=OptionReference("trim")), Estimate(1, 2)
    )
    restored = pickle.loads(pickle.dumps(error))
    assert (str(restored), restored.message, restored.estimate) == (
        "Trim (--trim).",
        error.message,
        Estimate(1, 2),
    )


def test_page_refusal_names_form_field():
    table, trial = draw_design("confounder_missing_at_random")
    with pytest.raises(Refusal, match=r"unknown \(More options: Blanks, unknown\)\?"):
        list(
            run_analysis(to_csv_bytes(table), "t.csv", outcome="y", treatment=["d"], controls=trial.controls)
        )
