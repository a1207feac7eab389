"""The subcommands `scenes` and `run`, and the errors that every subcommand reports before any slow work."""

import json

import pytest

from support.built_site import read_directory
from support.cli import get_cli_error, run_cli_successfully


def test_scenes_are_listed_in_story_order():
    scenes = json.loads(run_cli_successfully("scenes", "--json", in_process=True))
    assert (len(scenes), scenes[0]["slug"], scenes[0]["part"]) == (39, "at-a-glance", 0)
    assert [scene["slug"] for scene in scenes if scene["precomputed"]] == ["wide-data", "real-data"]
    assert all("seed" in scene["settings"] for scene in scenes if not scene["precomputed"])


def test_run_prints_settings_and_readouts():
    arguments = ["run", "slope-morph", "--set", "theta=1", "--set", "runs=10", "--json"]
    output = json.loads(run_cli_successfully(*arguments, in_process=True))
    assert (output["settings"]["theta"], output["settings"]["n"]) == (1, 500)
    assert output["readouts"]["final_slope"] == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(
    ("arguments", "expected_text"),
    [
        (["run", "nope"], "slope-morph"),
        (["run", "playground", "--set", "nope=1"], "propensity, outcome, sharpness"),
        (["run", "playground", "--set", "outcome=cubic"], "linear, quadratic, flexible"),
        (["run", "playground", "--set", "n=nan"], "from 1000 to 20000"),
        (["run", "playground", "--set", "n"], "NAME=VALUE"),
        (["export", "playground", "--out", "x.pdf"], ".html, .svg, .png or .csv"),
        (["export", "playground", "--out", "x.svg", "--set", "n=1"], "from 1000 to 20000"),
        (["build", "--url", "example.org"], "must be the address"),
    ],
)
def test_invalid_argument_is_reported_in_one_line_with_the_valid_values(tmp_path, arguments, expected_text):
    assert expected_text in get_cli_error(*arguments, cwd=tmp_path, in_process=True)
    assert read_directory(tmp_path) == {}


def test_build_refuses_a_directory_with_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("user data")
    assert "was not made by dmlexplainer" in get_cli_error("build", "--out", tmp_path, in_process=True)
    assert read_directory(tmp_path) == {"notes.txt": b"user data"}
