"""The job that runs a scene's simulate.py at every combination of settings that the build needs."""

import inspect
import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

from dmlexplainer.builder.cache.dependencies import find_scene_dependencies
from dmlexplainer.builder.cache.jobs import Job
from dmlexplainer.builder.source_errors import attach_source_location, create_located_refusal
from dmlexplainer.errors import Refusal, format_unknown_name
from dmlexplainer.scene.readouts import Readout
from dmlexplainer.scene.settings import Choice, resolve_settings, serialize_setting
from dmlexplainer.scene.simulation import Simulation, load_module

# The names of a scene's runs. Any other run is named by the `at` attribute of the claim that needs it.
SHOWN_RUN = "shown"
"""The run in the figure: at the defaults, unless the command changes a setting."""
DEFAULT_RUN = ""
EXERCISE_RUN = "exercise"

SettingValues = Mapping[str, Any]


class SimulationOutput(TypedDict):
    """The result of a simulation job. Every result in it has the form of `Result.to_dict`.

    Attributes:
        settings: Each setting's declaration, serialized.
        runs: The setting values and the result of each run, by the run's name.
        readout_labels: Each readout's label, by its name.
        is_precomputed: Whether the scene cannot run in the browser.
        stored_runs: The "settings" and "result" of each run that the page can show without simulating.
            A table is omitted if it equals that of the shown run.
    """

    settings: dict[str, dict[str, Any]]
    runs: dict[str, tuple[SettingValues, dict[str, Any]]]
    readout_labels: dict[str, str]
    is_precomputed: bool
    stored_runs: list[dict[str, Any]]


def create_simulation_job(scene_directory: Path, overrides_by_run: Mapping[str, SettingValues]) -> Job:
    """Create the job whose result is the scene's `SimulationOutput`.

    Args:
        scene_directory: The directory of simulate.py.
        overrides_by_run: For each run, the settings that differ from the defaults. It must have `SHOWN_RUN`.
    """
    simulate_file = scene_directory / "simulate.py"
    with attach_source_location(simulate_file):
        input_files = find_scene_dependencies(simulate_file, Path(__file__))
        return Job(repr(overrides_by_run), _simulate_scene, (scene_directory, overrides_by_run), input_files)


def deserialize_readouts(result: Mapping[str, Any]) -> dict[str, Readout]:
    """Rebuild the readouts of a serialized result, without their labels, for quoting in prose."""
    return {
        name: Readout(readout["value"], "", readout["text"]) for name, readout in result["readouts"].items()
    }


def _simulate_scene(scene_directory: Path, overrides_by_run: Mapping[str, SettingValues]) -> SimulationOutput:
    from threadpoolctl import threadpool_limits

    simulate_file = scene_directory / "simulate.py"
    with attach_source_location(simulate_file):
        simulation = Simulation(scene_directory)
        _check_parameters(simulate_file, simulation)
        values_by_run = {
            run_name: _resolve_run_settings(scene_directory, simulation, run_name, overrides)
            for run_name, overrides in overrides_by_run.items()
        }
        _check_settings(simulate_file, simulation)
        stored_values = _list_stored_values(simulation, values_by_run[SHOWN_RUN])

        # With one thread, floating-point sums are the same on every machine, and the jobs share the cores.
        with threadpool_limits(1):
            distinct_values = {repr(values): values for values in values_by_run.values()}
            distinct_results = {key: simulation.run(values) for key, values in distinct_values.items()}
            stored_results = [simulation.run(values).to_dict() for values in stored_values]
        results = {run_name: distinct_results[repr(values)] for run_name, values in values_by_run.items()}
        shown_tables = results[SHOWN_RUN].to_dict()["tables"]
        return {
            "settings": {name: serialize_setting(setting) for name, setting in simulation.settings.items()},
            "runs": {name: (values_by_run[name], result.to_dict()) for name, result in results.items()},
            "readout_labels": {
                name: readout.label or name for name, readout in results[SHOWN_RUN].readouts.items()
            },
            "is_precomputed": simulation.is_precomputed,
            "stored_runs": [
                {"settings": values, "result": _drop_unchanged_tables(result, shown_tables)}
                for values, result in zip(stored_values, stored_results, strict=True)
            ],
        }


def _check_parameters(simulate_file: Path, simulation: Simulation) -> None:
    """Raise `Refusal` if `simulate` has a required parameter that is not a setting."""
    simulate = load_module(simulate_file).simulate
    for name, parameter in inspect.signature(simulate).parameters.items():
        is_required = parameter.default is parameter.empty and parameter.kind != parameter.VAR_KEYWORD
        if is_required and name not in simulation.settings:
            reason = format_unknown_name("setting", name, simulation.settings)
            definition_line = inspect.unwrap(simulate).__code__.co_firstlineno
            raise create_located_refusal(simulate_file, reason, name, definition_line)


def _check_settings(simulate_file: Path, simulation: Simulation) -> None:
    """Raise `Refusal` if a live scene has no seed, or a precomputed scene's settings cannot be enumerated."""
    if simulation.is_precomputed:
        if not all(isinstance(setting, Choice) for setting in simulation.settings.values()):
            raise Refusal(f"{simulate_file}: every setting of a precomputed scene must be a Choice.")
    elif "seed" not in simulation.settings:
        raise Refusal(f"{simulate_file}: SETTINGS needs a seed, as in {{'seed': seed(0)}}.")


def _resolve_run_settings(
    scene_directory: Path, simulation: Simulation, run_name: str, overrides: SettingValues
) -> dict[str, Any]:
    try:
        return resolve_settings(simulation.settings, overrides)
    except Refusal as refusal:
        if run_name == SHOWN_RUN:  # its overrides come from the command line, and the others' from scene.md
            raise
        source_text = "settings" if run_name == EXERCISE_RUN else run_name
        raise create_located_refusal(scene_directory / "scene.md", str(refusal), source_text) from None


def _list_stored_values(simulation: Simulation, shown_values: SettingValues) -> list[dict[str, Any]]:
    """List every combination of a precomputed scene's options, and then the scene's `STORED` changes."""
    stored_values = []
    if simulation.is_precomputed:
        options = [setting.options for setting in simulation.settings.values() if isinstance(setting, Choice)]
        for combination in itertools.product(*options):
            stored_values.append(dict(zip(simulation.settings, combination, strict=True)))
    for overrides in simulation.stored_settings:
        stored_values.append(resolve_settings(simulation.settings, {**shown_values, **overrides}))
    return stored_values


def _drop_unchanged_tables(result: Mapping[str, Any], shown_tables: Mapping[str, Any]) -> dict[str, Any]:
    changed_tables = {
        name: table for name, table in result["tables"].items() if table != shown_tables.get(name)
    }
    return {**result, "tables": changed_tables}
