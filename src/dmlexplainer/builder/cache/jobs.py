"""Jobs: function calls whose results are cached, and which can run in parallel behind a progress bar."""

import inspect
import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from pathlib import Path
from typing import Any

from dmlexplainer.builder.cache.dependencies import find_builder_dependencies, hash_files
from dmlexplainer.builder.cache.store import compute_digest, read_entry, write_entry
from dmlexplainer.builder.processes import run_in_workers
from dmlexplainer.errors import Refusal

_IMPORT_TIME = time.time()
_ENTRY_KIND = "jobs"


class Job:
    """A call `function(*arguments)` whose JSON-serializable result is cached.

    The cache key covers `input_key`, which must identify `arguments`; the contents of `input_files`; and the
    builder modules that `function` can call. To run in a worker process, the job must be picklable.
    """

    def __init__(
        self,
        input_key: str,
        function: Callable[..., Any],
        arguments: tuple[Any, ...] = (),
        input_files: Sequence[Path] = (),
    ) -> None:
        self.function = function
        self.arguments = arguments
        self.input_files = [*input_files, *find_builder_dependencies(Path(inspect.getfile(function)))]
        self.key = compute_digest(input_key, function.__name__, hash_files(self.input_files))
        self._import_time = _IMPORT_TIME  # a worker must compare with its parent's

    def get_result(self) -> Any:
        """Return the cached result, or else compute it in this process. It is always decoded from JSON."""
        data = read_entry(_ENTRY_KIND, self.key)
        if data is None:
            data = json.dumps(self.function(*self.arguments)).encode()
            if self.is_cacheable():
                write_entry(_ENTRY_KIND, self.key, data)
        return json.loads(data)

    def is_cached(self) -> bool:
        return read_entry(_ENTRY_KIND, self.key) is not None

    def is_cacheable(self) -> bool:
        """False if an input file changed in this process's lifetime: the job may then use another version."""
        return all(
            path.exists() and not self._import_time < path.stat().st_mtime <= time.time()
            for path in self.input_files
        )

    def populate_cache(self) -> None:
        """Compute and store the result. Nothing is returned, so a worker sends nothing to its parent."""
        self.get_result()


def run_jobs(progress_label: str, jobs: Sequence[Job]) -> list[Any]:
    """Return the results of `jobs`, in order. Worker processes start only if several are not yet cached."""
    entries = {job: read_entry(_ENTRY_KIND, job.key) for job in jobs}
    pending_jobs = [job for job, data in entries.items() if data is None and job.is_cacheable()]
    if len(pending_jobs) > 1:
        _run_in_parallel(progress_label, pending_jobs)
    return [json.loads(data) if (data := entries[job]) else job.get_result() for job in jobs]


def _run_in_parallel(progress_label: str, jobs: Sequence[Job]) -> None:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    try:
        with run_in_workers([job.populate_cache for job in jobs]) as futures:
            completed_futures = track(
                as_completed(futures),
                progress_label,
                len(futures),
                console=console,
                disable=not console.is_terminal,
            )
            for future in completed_futures:
                future.result()
    except BrokenExecutor as error:
        raise Refusal(
            f"{progress_label} failed: a worker process was killed, possibly for lack of memory."
        ) from error
