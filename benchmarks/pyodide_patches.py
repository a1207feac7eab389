"""Measures what each patch in `dmlexplainer.patches.startup` saves at the worker's start-up.

A pruned runtime is started under Node with all the patches, and without each one in turn.
Run it with `python -m benchmarks.pyodide_patches`.
"""

import json
import shutil
import statistics
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from dmlexplainer.builder.pyodide.bundles import find_bundle_files, find_external_modules
from dmlexplainer.builder.pyodide.packaging import compile_sources, prune_dependencies
from dmlexplainer.builder.toolchain import ensure_node_modules, find_node, run_program
from dmlexplainer.patches.patch import Patch
from dmlexplainer.patches.startup import PATCHES

REPETITIONS = 15
PHASES = ("interpreter", "numpy", "numpy.random", "dmlexplainer")

STARTUP_SCRIPT = """
    const [pyodideDirectory, directory] = process.argv.slice(1);
    const readCpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
    const env = { PYTHONDONTWRITEBYTECODE: "1" };
    const times = [readCpuMs()];
    require(pyodideDirectory).loadPyodide({ stdLibURL: directory + "/stdlib.zip", env }).then((pyodide) => {
        times.push(readCpuMs());
        pyodide.mountNodeFS("/app", directory + "/bundles/app");
        pyodide.runPython("import sys; sys.path.append('/app')");
        for (const name of ["numpy", "numpy.random", "dmlexplainer.worker.session"]) {
            pyodide.runPython(`import ${name}`);
            times.push(readCpuMs());
        }
        console.log(JSON.stringify(times.slice(1).map((time, index) => time - times[index])));
    });
"""


def create_unpatched_runtime(directory: Path) -> None:
    """Write stdlib.zip, and bundles/app with NumPy and the worker's own modules."""
    app_files = find_bundle_files({})["app"]
    prune_dependencies(
        directory, {"app": [*find_external_modules(app_files.values()), "numpy.random"]}, patches=[]
    )
    compile_sources(directory, {"app": app_files})


def copy_patched_runtime(source: Path, destination: Path, patches: Sequence[Patch]) -> None:
    """Copy a pruned runtime, with the patches' sources in place of the bytecode that they replace."""
    app_directory = shutil.copytree(source / "bundles" / "app", destination / "bundles" / "app")
    with zipfile.ZipFile(source / "stdlib.zip") as stdlib:
        stdlib_files = {name: stdlib.read(name) for name in stdlib.namelist()}
    for patch in patches:
        for name, text in patch.sources.items():
            if patch.target == "numpy":
                (app_directory / name).write_text(text)  # a source file takes precedence over its .pyc
            else:
                stdlib_files.pop(f"{name}c", None)
                stdlib_files[name] = text.encode()
    with zipfile.ZipFile(destination / "stdlib.zip", "w") as stdlib:
        for name, data in stdlib_files.items():
            stdlib.writestr(name, data)


def measure_startup(pyodide_directory: Path, runtime_directory: Path) -> list[float]:
    """Start a pruned runtime once, and return the CPU milliseconds of each of `PHASES`."""
    # Without --liftoff-only, the time would include optimization on background threads, which delays nothing.
    command = [find_node(), "--liftoff-only", "-e", STARTUP_SCRIPT, pyodide_directory, runtime_directory]
    return json.loads(run_program("start Pyodide", *command))


def main() -> None:
    variants = {"all patches": PATCHES}
    variants |= {
        f"without {patch.name}": [other for other in PATCHES if other is not patch] for patch in PATCHES
    }
    pyodide_directory = ensure_node_modules() / "pyodide"
    samples = {name: [] for name in variants}
    with tempfile.TemporaryDirectory() as directory:
        unpatched_directory = Path(directory, "unpatched")
        create_unpatched_runtime(unpatched_directory)
        for name, patches in variants.items():
            copy_patched_runtime(unpatched_directory, Path(directory, name), patches)
        for _ in range(REPETITIONS):  # interleaved, so that a change in the machine's load affects all alike
            for name in variants:
                samples[name].append(measure_startup(pyodide_directory, Path(directory, name)))
    print(f"{'Median CPU ms':<28}", *(f"{phase:>13}" for phase in PHASES))
    for name, rows in samples.items():
        print(f"{name:<28}", *(f"{statistics.median(times):>13.0f}" for times in zip(*rows, strict=True)))


if __name__ == "__main__":
    main()
