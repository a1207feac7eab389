"""Runs the `dmlexplainer` command, in a subprocess or, to save the start-up time, in the test's process."""

import io
import signal
import subprocess
import sys
from contextlib import ExitStack, chdir, redirect_stderr, redirect_stdout
from unittest import mock

from dmlexplainer.cli import main


def run_cli(*arguments, in_process=False, **options):
    """Run the command and return its `CompletedProcess`, with the output as text.

    Args:
        arguments: The command's arguments, which are converted to strings.
        in_process: Whether to call `main` in this process. The only options are then `cwd` and `encoding`.
        options: Keyword arguments for `subprocess.run`.
    """
    arguments = [str(argument) for argument in arguments]
    if in_process:
        return _call_main(arguments, **options)
    command = [sys.executable, "-m", "dmlexplainer", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def run_cli_successfully(*arguments, **options):
    """Assert that the command succeeds, and return its standard output. `options` are those of `run_cli`."""
    process = run_cli(*arguments, **options)
    assert process.returncode == 0, process.stderr
    return process.stdout


def get_cli_error(*arguments, **options):
    """Assert that the command exits with status 1 and one line of standard error, and return that line."""
    process = run_cli(*arguments, **options)
    assert process.returncode == 1, process.stderr
    (line,) = process.stderr.splitlines()
    return line


def _call_main(arguments, cwd=".", encoding="utf-8"):
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
    exit_status = 0
    with ExitStack() as stack:
        for number in (signal.SIGTERM, signal.SIGHUP):  # the command may install handlers for these
            stack.callback(signal.signal, number, signal.getsignal(number))
        stack.enter_context(mock.patch.object(sys, "argv", ["dmlexplainer", *arguments]))
        for context in (chdir(cwd), redirect_stdout(stdout), redirect_stderr(stderr)):
            stack.enter_context(context)
        try:
            main()
        except SystemExit as system_exit:
            exit_status = system_exit.code or 0
    outputs = (stream.buffer.getvalue().decode(encoding) for stream in (stdout, stderr))
    return subprocess.CompletedProcess(arguments, exit_status, *outputs)
