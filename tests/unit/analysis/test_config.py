"""The options are declared once, and reach `estimate`, the command and the page's form."""

import inspect
import json
import re
import sys

import pytest

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.config import OPTIONS, parse_config
from dmlexplainer.cli import main

from support.tables import CLEAN_CSV, CLI_OPTIONS

KEYWORDS = {
    *(
        "outcome",
        "treatment",
        "controls",
        "estimand",
        "trim",
        "treated",
        "untreated",
        "cluster",
        "time",
        "placebo",
    ),
    *("by", "missing", "blanks", "categories", "amounts", "dates", "sheet", "header_row", "learner", "seed"),
}


@pytest.fixture
def run_command(monkeypatch, capsys, tmp_path):
    """A function that runs `dmlexplainer estimate` in process, and returns its status, stdout and stderr."""
    (tmp_path / "table.csv").write_bytes(CLEAN_CSV)
    monkeypatch.chdir(tmp_path)

    def run_estimate(*arguments):
        monkeypatch.setattr(sys, "argv", ["dmlexplainer", "estimate", *arguments])
        with pytest.raises(SystemExit) as exit_info:
            main()
        return exit_info.value.code, *capsys.readouterr()

    return run_estimate


def test_estimate_signature_and_docstring_list_every_option():
    parameters = inspect.signature(estimate).parameters
    assert parameters.keys() == KEYWORDS | {"data", "progress"}
    assert (parameters["learner"].default, parameters["seed"].default) == ("stack", 0)
    assert set(re.findall(r"(?m)^    (\w+): ", estimate.__doc__)) == parameters.keys() | {"Refusal"}


def test_command_help_lists_every_option(run_command):
    status, stdout, _ = run_command("--help")
    expected_flags = {keyword.replace("_", "-") for keyword in KEYWORDS} | {"json", "report", "help"}
    assert (status, set(re.findall(r"(?m)^  --([\w-]+)", stdout))) == (0, expected_flags)


def test_command_converts_and_splits_option_values(run_command):
    options = ["--missing", 'zz,"y, x"', "--missing", "ww", "--trim", "0.01", "--header-row", "1", "--json"]
    status, stdout, _ = run_command("table.csv", *CLI_OPTIONS, *options)
    question = json.loads(stdout)["question"]
    assert (status, question.keys()) == (0, KEYWORDS)
    assert (question["controls"], question["missing"]) == (["age", "income", "plan"], ["zz", "y, x", "ww"])
    assert (question["trim"], question["header_row"], question["dates"]) == (0.01, 1, [])


@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        (["--placebo", "past"], "no column “past”. The columns are: “sales”, “offer”"),
        (["--learner", "magic"], "one of stack, splines, lasso, forest, boosting"),
        (["--controls", "age,sales"], "“sales” is the outcome"),
        (["--controls", ""], "Name at least one control"),
        (["--trim", "5"], "between 0 and 1"),
        (["--report", "table.csv"], "must end in .html"),
    ],
)
def test_command_refuses_in_one_line(run_command, tmp_path, options, expected_text):
    status, _, stderr = run_command("table.csv", *CLI_OPTIONS, *options)
    (line,) = stderr.splitlines()
    assert status == 1 and expected_text in line
    assert (tmp_path / "table.csv").read_bytes() == CLEAN_CSV


def test_command_accepts_repeated_treatment(run_command):
    roles = ["--outcome", "sales", "--treatment", "offer", "--treatment", "age", "--controls", "income"]
    output = json.loads(run_command("table.csv", *roles, "--json")[1])
    assert (
        output["question"]["treatment"]
        == [effect["name"] for effect in output["effects"]]
        == ["offer", "age"]
    )


def test_config_round_trips_through_keywords():
    config = parse_config(2024, ["a", "b"], "x", cluster=7, missing=-99, seed=3)
    assert (config.outcome, config.controls, config.cluster, config.missing) == (
        "2024",
        ("x",),
        "7",
        ("-99",),
    )
    assert parse_config(**config.to_keywords()) == config


@pytest.mark.parametrize("name", ["clusters", "treatments"])
def test_parse_config_refuses_unknown_option(name):
    with pytest.raises(Refusal, match=f"There is no option “{name}”"):
        parse_config("y", "d", ["x"], **{name: "a"})


def test_page_offers_every_option_but_the_learner():
    # The template writes the controls' checkboxes itself, and the preview has the menus of kinds.
    without_field = {name for name, spec in OPTIONS.items() if not spec.form and not spec.declared_kind}
    assert without_field == {"controls", "learner"}
