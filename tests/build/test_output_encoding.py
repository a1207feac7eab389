"""The command's output stays correct in a terminal whose encoding lacks some of its characters."""

import re

import pytest

from support.cli import get_cli_error, run_cli_successfully
from support.tables import make_customers, to_csv_bytes

NUMBER = re.compile(r"-?\d[\d.,]*")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
@pytest.mark.sample("cp1252")
def test_minus_signs_are_preserved_in_any_encoding(tmp_path, encoding):
    table = make_customers().rename(columns={"sales": "Δ sales"})
    (tmp_path / "table.csv").write_bytes(to_csv_bytes(table.assign(offer=1 - table.offer)))
    roles = ["--outcome", "Δ sales", "--treatment", "offer", "--controls", "age"]
    commands = [["run", "sensitivity"], ["scenes"], ["estimate", tmp_path / "table.csv", *roles]]
    utf8_outputs = [run_cli_successfully(*arguments, in_process=True) for arguments in commands]
    assert "−" in utf8_outputs[-1]
    for arguments, utf8_output in zip(commands, utf8_outputs, strict=True):
        output = run_cli_successfully(*arguments, encoding=encoding, in_process=True)
        assert NUMBER.findall(output) == NUMBER.findall(utf8_output.replace("−", "-").replace("–", "-"))


def test_unencodable_name_is_escaped_and_not_transliterated(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "\\u6771\\u4eac" in get_cli_error("run", "東京", encoding="cp1252")
