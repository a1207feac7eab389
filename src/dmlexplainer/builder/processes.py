"""Child processes that exit with their parent, even if it receives SIGKILL.

A killed process runs no cleanup, but the kernel closes its pipes. So termination is triggered by end-of-file
on a pipe whose only write end is in the parent.
"""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Literal

_MAX_WORKERS = 8


def exit_on_termination_signals() -> None:
    """Raise `SystemExit` on SIGTERM and SIGHUP, so that temporary files are removed as after Ctrl+C."""
    for number in signal.Signals:
        # Windows has no SIGHUP, and `nohup` ignores it.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))


@contextmanager
def create_process_group(signal_name: Literal["KILL", "TERM"]) -> Iterator[int | None]:
    """Yield a `process_group` for `Popen`, which is signalled when the block or this process exits.

    Windows has no process groups, so the value there is None.
    """
    if sys.platform == "win32":
        yield None
    else:
        watchdog = ["/bin/sh", "-c", f"read line; kill -s {signal_name} 0"]
        with subprocess.Popen(watchdog, stdin=subprocess.PIPE, process_group=0) as leader:
            yield leader.pid


@contextmanager
def run_in_workers(tasks: Sequence[Callable[[], None]]) -> Iterator[list[Future[None]]]:
    """Yield a future for each task. If the block raises or this process exits, running tasks are aborted."""
    context = multiprocessing.get_context("spawn")
    worker_count = min(len(tasks), os.cpu_count() or 1, _MAX_WORKERS)
    reader, writer = context.Pipe(duplex=False)
    with (
        reader,
        writer,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary_directory,
        ProcessPoolExecutor(worker_count, context, _initialize_worker, (reader, temporary_directory)) as pool,
    ):
        try:
            with _block_sigint():
                futures = [pool.submit(task) for task in tasks]
            yield futures
        except BaseException:
            writer.close()
            raise


@contextmanager
def _block_sigint() -> Iterator[None]:
    """Workers inherit the signal mask, so Ctrl+C prints no traceback from one that is still starting."""
    if sys.platform == "win32":
        yield
    else:
        previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)


def _initialize_worker(reader: Connection, temporary_directory: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl+C
    os.environ["OMP_NUM_THREADS"] = "1"  # the workers already share the cores
    tempfile.tempdir = temporary_directory  # an aborted worker cannot remove its own temporary files
    threading.Thread(target=_exit_on_eof, args=(reader,), daemon=True).start()


def _exit_on_eof(reader: Connection) -> None:
    with suppress(EOFError):
        reader.recv_bytes()
    os._exit(1)
