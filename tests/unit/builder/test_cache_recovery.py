"""Damaged cache entries are rebuilt, and a file of the user's is never taken for the cache."""

import os
import shutil
import zipfile

import pytest

from dmlexplainer.builder import toolchain
from dmlexplainer.builder.assets import read_vega_source
from dmlexplainer.builder.cache.jobs import Job, run_jobs
from dmlexplainer.builder.cache.store import get_or_create_entry
from dmlexplainer.errors import Refusal


def remove_path(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


def replace_with_directory(path, _):
    remove_path(path)
    (path / "child").mkdir(parents=True)


def replace_parent_with_file(path, _):
    remove_path(path.parent)
    path.parent.touch()


def replace_with_symlink_loop(path, _):
    remove_path(path)
    path.symlink_to(path)


def flip_last_bit(path, _):
    data = path.read_bytes()
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


CORRUPTIONS = {
    "emptied": lambda path, _: path.write_bytes(b""),
    "truncated": lambda path, _: path.write_bytes(path.read_bytes()[:-3]),
    "bit-flipped": flip_last_bit,
    "missing": lambda path, _: path.unlink(),
    "overwritten": lambda path, other_path: shutil.copyfile(other_path, path),
    "directory": replace_with_directory,
    "symlink-loop": replace_with_symlink_loop,
    "parent-is-file": replace_parent_with_file,
}
for_each_corruption = pytest.mark.parametrize("corrupt", CORRUPTIONS.values(), ids=CORRUPTIONS)


@pytest.fixture
def downloads(cache_directory, monkeypatch):
    """Replace npm and pip with a mock that writes small files, and return the list of its calls."""
    calls = []

    def mock_download(description, *_, cwd):
        calls.append(description)
        if "npm" in description:
            (cwd / "node_modules/vega/build").mkdir(parents=True)
            (cwd / "node_modules/vega/build/vega.min.js").write_text("vega source")
            (cwd / "node_modules/esbuild").touch(0o755)
        else:
            with zipfile.ZipFile(cwd / "numpy.whl", "w") as wheel:
                wheel.writestr("numpy.py", "numpy source")

    monkeypatch.setattr(toolchain, "find_node", lambda: "node")
    monkeypatch.setattr(toolchain.shutil, "which", lambda name: name)
    monkeypatch.setattr(toolchain, "run_program", mock_download)
    return calls


@for_each_corruption
def test_damaged_entry_is_rebuilt_once(cache_directory, corrupt):
    get_or_create_entry("bundles", "first", lambda: b"first content")
    (path,) = cache_directory.glob("bundles/*")
    get_or_create_entry("bundles", "second", lambda: b"second content")
    (other_path,) = set(cache_directory.glob("bundles/*")) - {path}
    corrupt(path, other_path)
    assert get_or_create_entry("bundles", "first", lambda: b"first content") == b"first content"
    assert get_or_create_entry("bundles", "first", pytest.fail) == b"first content"


def get_answer():
    return [42]


@for_each_corruption
def test_damaged_job_result_is_recomputed(cache_directory, corrupt):
    job = Job("first", get_answer)
    job.get_result()
    (path,) = cache_directory.glob("jobs/*")
    get_or_create_entry("other", "other", lambda: b"[0]")
    corrupt(path, next(cache_directory.glob("other/*")))
    assert run_jobs("Testing", [job]) == [[42]]


@for_each_corruption
def test_damaged_npm_file_is_reinstalled_once(downloads, corrupt):
    directory = toolchain.ensure_node_modules()
    corrupt(directory / "vega/build/vega.min.js", directory.parent / "package.json")
    assert [read_vega_source(), read_vega_source()] == ["vega source"] * 2
    assert len(downloads) == 2


@for_each_corruption
def test_damaged_numpy_wheel_is_downloaded_again(downloads, corrupt):
    path = toolchain.ensure_numpy_wheel()
    expected_size = path.stat().st_size
    corrupt(path, path.with_name("pinned.txt"))
    assert toolchain.ensure_numpy_wheel().stat().st_size == expected_size
    assert len(downloads) == 2


def test_npm_executable_without_its_mode_is_reinstalled(downloads):
    (toolchain.ensure_node_modules() / "esbuild").chmod(0o644)
    assert os.access(toolchain.ensure_node_modules() / "esbuild", os.X_OK)


def test_directory_copied_over_another_is_reinstalled(downloads):
    directory = toolchain.ensure_node_modules().parent
    shutil.rmtree(directory)
    shutil.copytree(toolchain.ensure_numpy_wheel().parent, directory)
    assert read_vega_source() == "vega source"


def test_file_at_the_cache_path_is_refused_and_preserved(cache_directory):
    cache_directory.write_text("user data")
    with pytest.raises(Refusal, match="DMLEXPLAINER_CACHE"):
        get_or_create_entry("bundles", "key", lambda: b"content")
    assert cache_directory.read_text() == "user data"
