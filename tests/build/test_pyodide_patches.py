"""Guards for the patches in `dmlexplainer.patches.startup`, which rely on libraries' internals.

They start the packaged runtime under Node, and check that each patch still has its effect and breaks nothing.
"""

import base64
import gzip
import json
import zipfile

import pytest

from dmlexplainer.builder.pyodide.runtime import create_runtime_jobs
from dmlexplainer.builder.toolchain import ensure_node_modules, ensure_numpy_wheel, find_node, run_program
from dmlexplainer.patches.startup import PATCHES
from dmlexplainer.scene.simulation import find_scene_directories

NODE_SCRIPT = """
    const [pyodideDirectory, directory, code] = process.argv.slice(1);
    require(pyodideDirectory).loadPyodide({ stdLibURL: directory + "/stdlib" }).then((pyodide) => {
        pyodide.mountNodeFS("/parts", directory);
        console.log(pyodide.runPython(code));
    }).catch((error) => { console.error(error.message); process.exit(1); });
"""
PROBE_SCRIPT = """
import sys
observations = {"startup_modules": list(sys.modules)}

import io, json, pathlib
from compression import zstd
archive = io.BytesIO(zstd.decompress(pathlib.Path("/parts/numpy").read_bytes()))
for name, size in json.loads(archive.readline()).items():
    pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
    pathlib.Path(name).write_bytes(archive.read(size))
sys.path.append("/app/src")
sys.path_importer_cache.clear()

import numpy as np
# `default_rng` would link the legacy generator, to check whether its argument is one.
observations["generator_draw"] = np.random.Generator(np.random.PCG64(0)).random()
observations["numpy_modules"] = list(sys.modules)
observations["legacy_draw"] = np.random.RandomState(0).random()
observations["random_names"] = [name for name in np.random.__all__ if hasattr(np.random, name)]
observations["array_docstring"] = np.array.__doc__
json.dumps(observations)
"""


@pytest.fixture(scope="module")
def observations(site, tmp_path_factory):
    """What `PROBE_SCRIPT` observes in the site's runtime, which the site's build has left in the cache."""
    scene_files = {slug: directory / "simulate.py" for slug, directory in find_scene_directories().items()}
    parts = create_runtime_jobs(scene_files).dependencies.get_result()
    directory = tmp_path_factory.mktemp("runtime")
    for name in ("stdlib", "numpy"):
        (directory / name).write_bytes(gzip.decompress(base64.b64decode(parts[name])))
    arguments = [ensure_node_modules("pyodide/*") / "pyodide", directory, PROBE_SCRIPT]
    return json.loads(run_program("probe the runtime", find_node(), "-e", NODE_SCRIPT, *arguments))


@pytest.mark.parametrize("patch", PATCHES, ids=lambda patch: patch.name)
def test_patched_files_exist_in_the_pinned_version(patch):
    stdlib_path = ensure_node_modules("pyodide/*") / "pyodide" / "python_stdlib.zip"
    with zipfile.ZipFile(ensure_numpy_wheel() if patch.target == "numpy" else stdlib_path) as archive:
        assert set(patch.sources) <= set(archive.namelist())


def test_event_loop_patch_keeps_asyncio_out_of_startup(observations):
    assert "pyodide.webloop" in observations["startup_modules"]
    assert {"asyncio.events", "ssl", "subprocess", "logging"}.isdisjoint(observations["startup_modules"])


def test_numpy_docstrings_patch_leaves_compiled_functions_undocumented(observations):
    assert observations["array_docstring"] is None


def test_numpy_random_patch_links_the_legacy_generator_only_on_use(observations):
    assert "numpy.random._pcg64" in observations["numpy_modules"]
    assert "numpy.random.mtrand" not in observations["numpy_modules"]
    # NumPy's first draws with seed 0.
    assert observations["generator_draw"] == 0.6369616873214543
    assert observations["legacy_draw"] == 0.5488135039273248
    assert {"MT19937", "Philox", "default_rng", "seed"} <= set(observations["random_names"])
