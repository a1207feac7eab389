"""The command's behaviour when its input is a pipe that never ends."""

import os
import shlex
import subprocess
import sys

import pytest

from support.tables import CLI_OPTIONS


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a shell and ulimit -v")
@pytest.mark.parametrize(
    ("memory_limit_kb", "expected_message"), [("unlimited", "limit of 1 GB"), (900_000, "not enough memory")]
)
def test_estimate_command_refuses_an_endless_pipe_in_one_line(memory_limit_kb, expected_message):
    command = shlex.join([sys.executable, "-m", "dmlexplainer", "estimate", "/dev/stdin", *CLI_OPTIONS])
    process = subprocess.run(
        f"ulimit -v {memory_limit_kb}; yes 1,2,3 | {command}",
        shell=True,
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert (process.returncode, process.stderr.count("\n")) == (1, 1)
    assert expected_message in process.stderr
