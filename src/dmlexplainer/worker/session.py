"""Handles the requests of the browser's web worker: one JSON request in, a stream of JSON messages out.

site/src/runtime/messages.ts declares the requests and the messages. A handler is a generator that yields
after each short batch of work, so that the worker can cancel it. An empty message does not reach the page.
"""

import json
import pickle
from collections.abc import Iterator
from time import perf_counter
from typing import Any

from dmlexplainer.errors import OUT_OF_MEMORY_MESSAGE, Refusal
from dmlexplainer.resources import get_content_directory
from dmlexplainer.scene.monte_carlo import (
    CompletedRuns,
    expected_finish_time,
    get_completed_runs,
    shareable_studies,
)
from dmlexplainer.scene.result import Result
from dmlexplainer.scene.simulation import Simulation

Request = dict[str, Any]
Message = dict[str, Any]

REDRAW_INTERVAL_SECONDS = 0.3
"""The minimum time between a scene's partial results, since drawing them takes time from the simulation."""
WARMUP_SECONDS = 0.3
MAX_WARMUP_RUNS = 20


def handle_request(request_json: str, file: Any = None) -> Iterator[str]:
    """Yield the messages of one request, as JSON. An exception ends them with a "refusal" or an "error".

    Args:
        request_json: A `RunRequest`, without its file.
        file: For a "file" request, Pyodide's proxy of the file's `ArrayBuffer`.
    """
    request = json.loads(request_json) | {"file": file}
    try:
        for message in _HANDLERS[request["type"]](request):
            yield json.dumps(message, separators=(",", ":"))
    except Refusal as refusal:
        yield json.dumps({"type": "refusal", "message": str(refusal), "line": getattr(refusal, "line", 0)})
    except MemoryError:
        yield json.dumps({"type": "refusal", "message": OUT_OF_MEMORY_MESSAGE, "line": 0})
    except Exception as error:
        yield json.dumps({"type": "error", "message": f"{type(error).__name__}: {error}"})


def merge_draws(encoded_draws: str) -> None:
    """Record the runs in a "draws" message from the second worker."""
    plan, run_indices, draws = _unpickle_hex(encoded_draws)
    get_completed_runs(plan).add(run_indices, draws)


def _stream_scene(request: Request) -> Iterator[Message]:
    """Send the first result, then one per `REDRAW_INTERVAL_SECONDS` at most, and always the last."""
    result, sent_result, next_redraw_time = None, None, 0.0
    for result in _load_simulation(request).iter_results(request["settings"], **request.get("inputs", {})):
        now = perf_counter()
        is_nearly_done = (
            sent_result is not None and now < expected_finish_time[0] < now + REDRAW_INTERVAL_SECONDS / 2
        )
        if now < next_redraw_time or is_nearly_done:
            yield {}
        else:
            yield _create_scene_message(request, result, sent_result)
            sent_result, next_redraw_time = result, perf_counter() + REDRAW_INTERVAL_SECONDS
    if result and result is not sent_result:
        yield _create_scene_message(request, result, sent_result)


def _run_warmup(request: Request) -> Iterator[Message]:
    """Run the scene at several seeds and discard the results, so that the browser's JIT optimizes it."""
    simulation, settings = _load_simulation(request), request["settings"]
    deadline = perf_counter() + WARMUP_SECONDS
    for seed in range(MAX_WARMUP_RUNS):
        for result in simulation.iter_results(settings | ({"seed": seed} if "seed" in settings else {})):
            json.dumps(result.to_dict())
            shareable_studies.clear()
            if perf_counter() > deadline:
                return
            yield {}


def _compute_full_tables(request: Request) -> Iterator[Message]:
    """Send the scene's final result, including the rows that its figure leaves out."""
    result = _load_simulation(request).run(request["settings"], **request.get("inputs", {}))
    yield {"type": "result", "result": result.to_dict(include_all_rows=True)}


def _run_user_code(request: Request) -> Iterator[Message]:
    """Run the reader's code. The page sends this only to a sandboxed worker that does nothing else."""
    for estimates in _load_simulation(request).run_user_code(request["settings"]):
        yield {"type": "codeResult", "estimates": estimates}


def _analyze_file(request: Request) -> Iterator[Message]:
    """Pass the reader's file to the analysis function that the request names."""
    from dmlexplainer.analysis.page import REQUEST_HANDLERS  # in the lazy bundle "tables"

    for result in REQUEST_HANDLERS[request["name"]](request["file"].to_bytes(), **request["settings"]):
        yield {"type": "result", "result": result.to_dict()}


def _run_shared_study(request: Request) -> Iterator[Message]:
    """In the second worker, compute a study's missing runs in reverse, until the two workers meet."""
    _load_simulation(request)  # the pickled trial may be defined in the scene's module
    plan, missing_indices = _unpickle_hex(request["study"])
    completed_runs = CompletedRuns()
    for run_indices, draws, _ in plan.run_batches(
        lambda: missing_indices[::-1][len(completed_runs.run_indices) :]
    ):
        completed_runs.add(run_indices, {})
        yield {"type": "draws", "draws": pickle.dumps((plan, run_indices, draws)).hex()}


_HANDLERS = {
    "scene": _stream_scene,
    "warmup": _run_warmup,
    "tables": _compute_full_tables,
    "code": _run_user_code,
    "file": _analyze_file,
    "study": _run_shared_study,
}


def _load_simulation(request: Request) -> Simulation:
    return Simulation(get_content_directory() / "scenes" / request["name"])


def _create_scene_message(request: Request, result: Result, sent_result: Result | None) -> Message:
    """Serialize `result` without the tables that the page already has from `sent_result`."""
    return {
        "type": "result",
        "result": result.to_dict(sent_result) | {"settings": request["settings"]},
        "studies": list(_pop_study_offers()),
    }


def _pop_study_offers() -> Iterator[dict[str, Any]]:
    """Remove and yield each long study that a second worker could share."""
    while shareable_studies:
        remaining_seconds, plan, missing_indices = shareable_studies.popleft()
        try:
            yield {"seconds": remaining_seconds, "study": pickle.dumps((plan, missing_indices)).hex()}
        except (pickle.PicklingError, AttributeError):
            continue  # a trial that is a local function cannot be pickled, so this worker does all its runs


def _unpickle_hex(encoded: str) -> Any:
    """Decode a pickle. This is safe because pickles pass only between the two workers of one page."""
    return pickle.loads(bytes.fromhex(encoded))
