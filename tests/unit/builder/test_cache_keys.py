"""A job's cache key changes with every input of the job, and with nothing else."""

import os
import time

import pytest

from dmlexplainer.builder.cache import store
from dmlexplainer.builder.content.simulation_job import SHOWN_RUN, create_simulation_job
from dmlexplainer.builder.figures.fonts import create_font_jobs
from dmlexplainer.builder.paths import PACKAGE_DIRECTORY
from dmlexplainer.builder.pyodide.runtime import create_runtime_jobs
from dmlexplainer.scene.simulation import find_scene_directory


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


@pytest.fixture(scope="module")
def jobs():
    return {
        "real-data": create_simulation_job(find_scene_directory("real-data"), {}),
        "naive-slope": create_simulation_job(find_scene_directory("naive-slope"), {}),
        "font": create_font_jobs()[0],
        "runtime": create_runtime_jobs({}).dependencies,
    }


@pytest.mark.parametrize(
    ("module_path", "expected_jobs"),
    [
        ("scene/result.py", ["real-data", "naive-slope"]),
        # Imported only inside a function, and never sent to the browser.
        ("analysis/io/formats/parquet.py", ["real-data"]),
        ("analysis/io/formats/workbook.py", ["real-data"]),
        # Reachable from every result, but only through the renderer that the package root registers.
        ("charts/marks.py", []),
        ("builder/output/notebook.py", []),
        ("builder/pyodide/libraries.py", ["runtime"]),
        ("patches/numpy_random.py", ["runtime"]),
        ("builder/toolchain.py", ["font", "runtime"]),
    ],
)
def test_package_module_is_an_input_of_exactly_its_dependents(jobs, module_path, expected_jobs):
    path = PACKAGE_DIRECTORY / module_path
    assert path.is_file()
    assert [name for name, job in jobs.items() if path in job.input_files] == expected_jobs


@pytest.mark.parametrize(
    ("edited_name", "is_input"),
    [
        ("scene/data/rows.csv", True),
        ("scene/sibling.py", True),
        ("course_library/__init__.py", True),
        ("course_library/relative.py", True),
        ("course_library/deferred.py", True),
        ("course_library/unused.py", False),
        ("scene/scene.md", False),
        ("scene/figure.py", False),
        ("scene/.simulate.py.swp", False),
        ("scene/__pycache__/simulate.pyc", False),
    ],
)
def test_simulation_key_covers_the_files_of_a_scene(tmp_path, monkeypatch, edited_name, is_input):
    package_name = tmp_path.name  # unique, because the location of a package is memoized
    files = {
        edited_name: "",
        "scene/simulate.py": f"import {package_name}",
        "course_library/__init__.py": "from . import relative",
        "course_library/relative.py": "def load():\n    from . import deferred",
    }
    write_files(
        tmp_path, {name.replace("course_library", package_name): text for name, text in files.items()}
    )
    monkeypatch.syspath_prepend(tmp_path)
    previous_key = create_simulation_job(tmp_path / "scene", {}).key
    with (tmp_path / edited_name.replace("course_library", package_name)).open("a") as file:
        file.write("\n# edited")
    assert (create_simulation_job(tmp_path / "scene", {}).key != previous_key) == is_input


def test_upgrading_any_library_invalidates_entries(tmp_path, monkeypatch):
    for version in ("1.0", "2.0"):
        (tmp_path / version / f"library-{version}.dist-info").mkdir(parents=True)
        with monkeypatch.context() as patch:
            patch.syspath_prepend(tmp_path / version)
            patch.setattr(
                store, "_hash_environment", store._hash_environment.__wrapped__
            )  # as in a new process
            assert store.get_or_create_entry("jobs", "key", version.encode) == version.encode()


@pytest.mark.parametrize("is_edited", [False, True])
def test_result_is_stored_unless_its_source_changed_after_the_key_was_computed(tmp_path, is_edited):
    source = (
        "from dmlexplainer.scene import Result, seed\n"
        "SETTINGS = {'seed': seed(0)}\n"
        "def simulate(seed): return Result({}, {})\n"
    )
    path = tmp_path / "scene" / "simulate.py"
    write_files(path.parent, {path.name: source})
    os.utime(path, (0, 0))
    job = create_simulation_job(path.parent, {SHOWN_RUN: {}})
    if is_edited:
        path.write_text(source.replace("seed(0)", "seed(1)"))
        os.utime(path, (time.time(), time.time()))
    job.get_result()
    assert job.is_cached() != is_edited
