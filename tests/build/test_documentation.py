"""The examples in the README and docs/. Blocks marked `python` or `sh` run; those marked `console` do not."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from dmlexplainer.resources import get_content_directory

from support.cli import run_cli_successfully
from support.example_scenes import EXAMPLE_DIRECTORY

DOCUMENTS = [get_content_directory() / "README.md", *sorted((get_content_directory() / "docs").glob("*.md"))]


def find_code_blocks(language):
    """Return a test case for each block of `language`, with the id DOCUMENT-INDEX."""
    return [
        pytest.param(code, id=f"{path.name}-{index}")
        for path in DOCUMENTS
        for index, code in enumerate(re.findall(rf"(?ms)^```{language}\n(.*?)^```", path.read_text()))
    ]


@pytest.fixture
def working_directory(site, tmp_path):
    """The files of a checkout that the examples read."""
    shutil.copytree(site / "samples", tmp_path / "_site" / "samples")
    shutil.copy(site / ".dmlexplainer.json", tmp_path / "_site")
    shutil.copytree(EXAMPLE_DIRECTORY, tmp_path / "docs" / "example")
    return tmp_path


@pytest.mark.parametrize("code", find_code_blocks("python"))
def test_python_example_runs_and_prints(working_directory, code):
    assert subprocess.check_output([sys.executable, "-c", code], cwd=working_directory)


@pytest.mark.parametrize("code", find_code_blocks("sh"))
@pytest.mark.sample("(?!embedding.md)")
def test_shell_example_runs_and_prints(working_directory, code):
    for line in code.replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "dmlexplainer"
        assert run_cli_successfully(*arguments, cwd=working_directory, in_process=True)
