"""No worker or Node process outlives the command that started it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="process states are read from /proc")

# The real command line, with a site whose jobs never finish. Each job starts Node, which starts a child.
SITECUSTOMIZE = """
import sys
if "dmlexplainer" in sys.orig_argv:
    import blocking_site
    for name in ("site", "site_files"):
        sys.modules[f"dmlexplainer.builder.output.{name}"] = blocking_site
"""
BLOCKING_SITE = """
import os, tempfile
from pathlib import Path
from types import SimpleNamespace
from dmlexplainer.builder.cache.jobs import Job, run_jobs
from dmlexplainer.builder.toolchain import find_node, run_program

SCRIPT = '''
const child = require("child_process").spawn("sleep", ["60"]);
require("fs").appendFileSync("process_ids", `${process.ppid} ${process.pid} ${child.pid}\\\\n`);
'''
os.cpu_count = lambda: 2

def run_node():
    with tempfile.TemporaryDirectory():
        run_program("block", find_node(), "-e", SCRIPT)

def build_site(_):
    if Path("should_block").exists():
        # With more jobs than workers, the executor monitors both workers before any job finishes.
        run_jobs("Blocking", [Job(key, run_node) for key in "abc"])
    return SimpleNamespace(scenes=[])

def render_site_files(*_):
    return {}
"""


def wait_until(condition, timeout_seconds=60):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process_id):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


def restore_default_signal_handlers():
    """A test run that was started in the background or with nohup ignores these signals."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def start_blocked_command(directory, command_name):
    """Yield the command's process and the ids of (worker, Node, Node's child) for each of its two workers."""
    (directory / "temporary").mkdir()
    (directory / "scenes" / "empty").mkdir(parents=True)
    (directory / "scenes" / "empty" / "simulate.py").touch()
    (directory / "process_ids").touch()
    (directory / "sitecustomize.py").write_text(SITECUSTOMIZE)
    (directory / "blocking_site.py").write_text(BLOCKING_SITE)
    environment = os.environ | {
        "DMLEXPLAINER_CACHE": str(directory / "cache"),
        "TMPDIR": str(directory / "temporary"),
        "PYTHONPATH": os.pathsep.join([str(directory), *sys.path]),
    }
    arguments = ["serve", "--port", "0", "--scenes", "scenes"] if command_name == "serve" else ["build"]
    if command_name == "build":
        (directory / "should_block").touch()
    with (directory / "stderr").open("w") as stderr:
        process = subprocess.Popen(
            [sys.executable, "-m", "dmlexplainer", *arguments],
            cwd=directory,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=stderr,
            start_new_session=True,
            preexec_fn=restore_default_signal_handlers,
        )

    def read_process_ids():
        return [int(word) for word in (directory / "process_ids").read_text().split()]

    def has_started_jobs():
        (directory / "scenes" / "empty" / "simulate.py").touch()  # `serve` rebuilds once it is watching
        time.sleep(0.2)
        return len(read_process_ids()) == 6

    with process:
        try:
            if command_name == "serve":
                assert any(line.startswith(b"Serving") for line in process.stdout)
                (directory / "should_block").touch()
            wait_until(has_started_jobs)
            yield process, read_process_ids()
        finally:
            process.kill()
            for process_id in filter(is_running, read_process_ids()):
                os.kill(process_id, signal.SIGKILL)


@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP", "SIGINT", "SIGKILL", "Ctrl+C"])
@pytest.mark.parametrize("command_name", ["build", "serve"])
@pytest.mark.sample("build-(SIGTERM|SIGKILL|Ctrl)|serve-SIGHUP")
def test_descendants_exit_with_the_command(tmp_path, command_name, signal_name):
    with start_blocked_command(tmp_path, command_name) as (process, process_ids):
        if signal_name == "Ctrl+C":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.send_signal(signal.Signals[signal_name])
        assert process.wait(10) != 0
        wait_until(lambda: not any(map(is_running, process_ids)), 10)
        if signal_name != "SIGKILL":
            wait_until(lambda: not any((tmp_path / "temporary").iterdir()), 10)
            assert (tmp_path / "stderr").read_text().strip() == ""


def test_killed_worker_is_reported_in_one_line(tmp_path):
    with start_blocked_command(tmp_path, "build") as (process, process_ids):
        os.kill(process_ids[0], signal.SIGKILL)
        assert process.wait(10) == 1
        wait_until(lambda: not any(map(is_running, process_ids)), 10)
    (message,) = (tmp_path / "stderr").read_text().splitlines()
    assert "a worker process was killed" in message
