"""Configuration for every tier, and the fixtures that provide the built site and a browser.

The fixtures are lazy, so the unit and statistical tiers need neither.
"""

import os
import shutil

# The test processes already share the cores. NumPy reads these when it is imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from filelock import FileLock
from hypothesis import settings

from support.cli import run_cli_successfully
from support.sampling import mark_unsampled_cases

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

SITE_PATH = "course/dml"
"""The site is served under a sub-path, as it would be on GitHub Pages."""


@pytest.hookimpl(wrapper=True)
def pytest_pycollect_makeitem():
    items = yield
    if isinstance(items, list) and items and items[0].get_closest_marker("sample"):
        mark_unsampled_cases(items)
    return items


@pytest.fixture(scope="session")
def shared_directory(tmp_path_factory, worker_id):
    """A temporary directory that all the pytest-xdist workers of one run share. The test server serves it."""
    base_directory = tmp_path_factory.getbasetemp()
    directory = (base_directory if worker_id == "master" else base_directory.parent) / "shared"
    directory.mkdir(exist_ok=True)
    return directory


def create_once(path, create):
    """Call `create(path)` unless another worker already has, and return `path`."""
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            create(path)
    return path


@pytest.fixture(scope="session")
def site(shared_directory):
    """The built site's directory: a copy of DMLEXPLAINER_TEST_SITE if that is set, or else a new build."""

    def create_site(directory):
        if prebuilt_site := os.environ.get("DMLEXPLAINER_TEST_SITE"):
            shutil.copytree(prebuilt_site, directory)
        else:
            run_cli_successfully("build", "--out", directory)

    return create_once(shared_directory / SITE_PATH, create_site)


@pytest.fixture(scope="session")
def offline_files(site, shared_directory):
    """The three offline forms of the scene naive-slope: in the site, the whole export and its own export."""

    def export_file(name, *arguments):
        return create_once(
            shared_directory / name, lambda path: run_cli_successfully("export", *arguments, "--out", path)
        )

    return {
        "directory": site / "part-2.html",
        "whole": export_file("whole.html"),
        "scene": export_file("scene.html", "naive-slope", "--set", "theta=1"),
    }


@pytest.fixture(scope="session")
def origin(shared_directory):
    from tools.browser import serve_directory

    with serve_directory(shared_directory) as url:
        yield url


@pytest.fixture(scope="session")
def site_url(origin, site):
    return f"{origin}/{SITE_PATH}"


@pytest.fixture(scope="session")
def browser_profile(site_url):
    from tools.browser import launch_chromium

    from support.browser_profile import CHROMIUM_FLAGS, BrowserProfile

    with launch_chromium(*CHROMIUM_FLAGS) as browser:
        yield BrowserProfile(browser, site_url)


@pytest.fixture
def open_page(browser_profile):
    """A function with the arguments of `PageSession` after `profile`. Its pages close after the test."""
    from support.pages import PageSession

    sessions = []

    def open_session(url, **options):
        sessions.append(PageSession(browser_profile, url, **options))
        return sessions[-1]

    yield open_session
    for session in sessions:
        session.close()
