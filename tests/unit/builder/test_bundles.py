"""The bundler follows import statements, and stops only at the declared lazy bundles and excluded modules."""

import importlib.util

import pytest

from dmlexplainer.builder.pyodide.bundles import (
    EXCLUDED_MODULES,
    LAZY_BUNDLES,
    find_bundle_files,
    find_external_modules,
    find_lab_files,
)
from dmlexplainer.errors import Refusal
from dmlexplainer.scene.simulation import find_scene_directories

SCENE_FILES = {slug: directory / "simulate.py" for slug, directory in find_scene_directories().items()}


@pytest.fixture(scope="module")
def bundles():
    return find_bundle_files(SCENE_FILES)


def write_scene(directory, source):
    path = directory / "simulate.py"
    path.write_text(source)
    return path


@pytest.mark.parametrize("module_name", [*LAZY_BUNDLES.values(), *EXCLUDED_MODULES])
def test_declared_module_exists(module_name):
    assert importlib.util.find_spec(module_name)


def test_startup_bundle_has_live_scenes_and_no_analysis(bundles):
    assert "dmlexplainer/bundled/scenes/naive-slope/simulate.py" in bundles["app"]
    assert "dmlexplainer/bundled/scenes/real-data/simulate.py" not in bundles["app"]
    assert [name for name in bundles["app"] if name.startswith("dmlexplainer/analysis/")] == []


@pytest.mark.parametrize("bundle_name", LAZY_BUNDLES)
def test_lazy_entry_module_is_only_in_its_own_bundle(bundles, bundle_name):
    path = LAZY_BUNDLES[bundle_name].replace(".", "/") + ".py"
    assert [name for name, files in bundles.items() if path in files] == [bundle_name]


def test_excluded_modules_are_in_no_bundle(bundles):
    files = find_lab_files(SCENE_FILES)
    for bundle_files in bundles.values():
        files |= bundle_files
    module_names = [*(name.replace("/", ".") for name in files), *find_external_modules(files.values())]
    assert "numpy" in module_names
    assert [name for name in module_names if name.startswith(EXCLUDED_MODULES)] == []


def test_lazy_numpy_submodule_is_detected_from_its_use(tmp_path):
    path = write_scene(tmp_path, "import numpy as np\nspectrum = np.fft.rfft([1, 2])")
    assert find_external_modules([path]) == ["numpy", "numpy.fft"]


@pytest.mark.parametrize("source", ["\nimport pandas", "def simulate():\n    import pandas"])
def test_live_scene_cannot_import_an_excluded_library(tmp_path, source):
    with pytest.raises(Refusal, match=r"simulate\.py, line 2: the browser has no pandas"):
        find_external_modules([write_scene(tmp_path, source)])
