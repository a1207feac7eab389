"""Wall-clock timing of a function call or of the command."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

_REPORT_PEAK_MEMORY_PROGRAM = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)
"""A fresh parent for each command, since RUSAGE_CHILDREN is the peak over all of a process's children."""


class ProcessUsage(NamedTuple):
    seconds: float
    peak_megabytes: float


def time_call(function, *arguments, **keywords):
    """Call `function`, and return the elapsed seconds and its result."""
    start_time = time.perf_counter()
    result = function(*arguments, **keywords)
    return time.perf_counter() - start_time, result


def time_cli(*arguments, **environment):
    """Run `dmlexplainer` with `arguments` and extra `environment` variables. Return its `ProcessUsage`."""
    command = [sys.executable, "-m", "dmlexplainer", *map(str, arguments)]
    seconds, process = time_call(
        subprocess.run,
        [sys.executable, "-c", _REPORT_PEAK_MEMORY_PROGRAM, *command],
        env=os.environ | environment,
        check=True,
        capture_output=True,
    )
    return ProcessUsage(seconds, peak_megabytes=int(process.stdout) / 1000)
