"""Fixtures for the builder's unit tests."""

import pytest


@pytest.fixture(autouse=True)
def cache_directory(tmp_path_factory, monkeypatch):
    """A build cache that does not exist yet, so that no test reads or writes the user's."""
    directory = tmp_path_factory.mktemp("build_cache") / "cache"
    monkeypatch.setenv("DMLEXPLAINER_CACHE", str(directory))
    return directory
