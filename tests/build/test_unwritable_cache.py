"""A command whose build cache is read-only or full reports it in one line, and leaves nothing behind."""

import ctypes
import os
import resource

import pytest

from support.cli import get_cli_error


def enforce_file_permissions():
    """Drop CAP_DAC_OVERRIDE, with which root can write to a read-only directory, at the next exec."""
    pr_capbset_drop, cap_dac_override = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0) == 0


def limit_file_size():
    """Make writes fail after 100 bytes, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


@pytest.mark.parametrize(
    ("mode", "restrict_process", "reason"),
    [(0o555, enforce_file_permissions, "Permission denied"), (0o755, limit_file_size, "File too large")],
    ids=["read-only", "full"],
)
@pytest.mark.parametrize(
    "arguments",
    [["build"], ["serve", "--port", "0"], ["export", "naive-slope", "--out", "figure.svg"]],
    ids=["build", "serve", "export"],
)
@pytest.mark.sample("build-read-only|export-full")
def test_unwritable_cache_is_reported_in_one_line(tmp_path, arguments, mode, restrict_process, reason):
    cache_directory = tmp_path / "cache"
    cache_directory.mkdir(mode)
    environment = os.environ | {"DMLEXPLAINER_CACHE": str(cache_directory), "PYTHONDONTWRITEBYTECODE": "1"}
    message = get_cli_error(*arguments, cwd=tmp_path, env=environment, preexec_fn=restrict_process)
    assert f"cache {cache_directory}: {reason}" in message and "DMLEXPLAINER_CACHE" in message
    assert list(tmp_path.rglob("*")) == [cache_directory]
