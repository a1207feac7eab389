"""`dmlexplainer estimate` as a subprocess, with the saved report, whose charts need Node."""

import html
import json
import subprocess
import sys

import pytest

from support.cli import get_cli_error, run_cli_successfully
from support.tables import CLEAN_CSV, CLI_OPTIONS


def test_command_prints_json_and_writes_reproducible_report(tmp_path):
    (tmp_path / "my table.csv").write_bytes(CLEAN_CSV)
    options = [*CLI_OPTIONS, "--seed", 3, "--json", "--report", "r.html"]
    output = json.loads(run_cli_successfully("estimate", "my table.csv", *options, cwd=tmp_path))
    assert (output["estimand"], output["n"], output["warnings"], len(output["splits"])) == ("att", 400, [], 3)
    assert output["ci"] == pytest.approx([output["estimate"] + z * output["se"] for z in (-1.96, 1.96)])
    report = (tmp_path / "r.html").read_text()
    assert report.count("<svg") == 6 and "<script" not in report and "href=" not in report
    code = html.unescape(report.split("<code>")[1].split("</code>")[0])
    rerun = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert float(rerun.stdout.split()[0]) == output["estimate"]


def test_command_refusal_is_one_line_with_status_one(tmp_path):
    (tmp_path / "table.csv").write_bytes(CLEAN_CSV)
    error = get_cli_error("estimate", "table.csv", *CLI_OPTIONS, "--placebo", "past", cwd=tmp_path)
    assert "no column “past”" in error
