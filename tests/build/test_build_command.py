"""The subcommand `build`. Each test that builds the whole site reuses the cache that `site` has filled."""

import re
import shutil
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup

from dmlexplainer.resources import get_content_directory

from support.built_site import read_directory, read_meta_tags
from support.cli import get_cli_error, run_cli_successfully
from support.example_scenes import EXAMPLE_DIRECTORY, copy_edited_scene


def run_command(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True, **options
    ).stdout


def copy_checkout(destination):
    """Copy the repository's files that Git does not ignore."""
    checkout = get_content_directory()
    for name in run_command("git", "ls-files", "-co", "--exclude-standard", cwd=checkout).splitlines():
        if (checkout / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(checkout / name, destination / name)


def create_wheel(source_directory):
    """Build a wheel beside `source_directory`, and return its path."""
    run_command(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", source_directory.parent, source_directory
    )
    (wheel,) = source_directory.parent.glob("*.whl")
    return wheel


def create_git_repository(source_directory):
    """Commit `source_directory` to a new repository, and return its URL for pip."""
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        run_command("git", *arguments, cwd=source_directory)
    return f"git+{source_directory.as_uri()}"


def test_rebuild_changes_only_its_own_files_and_needs_no_network(site, tmp_path, monkeypatch):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    (tmp_path / "notes.txt").write_text("user data")
    (tmp_path / "index.html").unlink()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("npm_config_offline", "true")
    run_cli_successfully("build", "--out", tmp_path, in_process=True)
    assert read_directory(tmp_path) == read_directory(site) | {"notes.txt": b"user data"}


def test_site_url_is_in_the_link_previews_and_the_citation(site, tmp_path):
    run_cli_successfully("build", "--out", tmp_path, "--url", "https://example.org/dml", in_process=True)
    tags = read_meta_tags(tmp_path / "scenes" / "piles.html")
    assert tags["og:url"] == "https://example.org/dml/scenes/piles.html"
    assert tags["og:image"] == "https://example.org/dml/previews/scenes/piles.png"
    citation = BeautifulSoup((tmp_path / "index.html").read_text(), "html.parser").find(id="cite").text
    assert "url = {https://example.org/dml/}" in citation
    citation_file = (get_content_directory() / "CITATION.cff").read_text()
    expected_fields = re.findall(r'(?:title|name|\nversion): "?([^"\n]+)', citation_file)
    assert len(expected_fields) >= 3
    assert [field for field in expected_fields if field not in citation] == []


@pytest.mark.parametrize(
    ("file_name", "old_text", "new_text"),
    [
        ("simulate.py", "first = skill", "first = skil"),
        ("simulate.py", "import numpy as np", "import scipy as np"),
        ("figure.py", "FIGURE =", "FIGURE = ="),
        ("scene.md", "r.naive_mean", "r.nothing"),
    ],
)
@pytest.mark.sample(".*(scipy|FIGURE)")
def test_broken_scene_is_reported_at_its_line_and_the_site_is_unchanged(
    site, tmp_path, file_name, old_text, new_text
):
    location = copy_edited_scene("coaching", tmp_path / "scenes", file_name, old_text, new_text)
    shutil.copytree(
        EXAMPLE_DIRECTORY / "tides", tmp_path / "scenes" / "tides"
    )  # as in other tests, to share jobs
    shutil.copytree(site, tmp_path / "site")
    assert location in get_cli_error(
        "build", "--scenes", "scenes", "--out", "site", cwd=tmp_path, in_process=True
    )
    assert read_directory(tmp_path / "site") == read_directory(site)


@pytest.mark.parametrize("create_package", [create_wheel, create_git_repository], ids=["wheel", "git"])
@pytest.mark.sample("wheel")
def test_installed_package_builds_the_same_site(site, tmp_path, create_package):
    source_directory, install_directory = tmp_path / "source", tmp_path / "installed"
    copy_checkout(source_directory)
    package = create_package(source_directory)
    run_command(sys.executable, "-m", "pip", "install", "--no-deps", "--target", install_directory, package)
    shutil.rmtree(source_directory)
    # The working directory comes first on `sys.path`, ahead of the checkout.
    script = "from dmlexplainer.resources import get_content_directory; print(get_content_directory())"
    assert str(install_directory) in run_command(sys.executable, "-c", script, cwd=install_directory)
    run_cli_successfully("build", "--out", tmp_path / "site", cwd=install_directory)
    assert read_directory(tmp_path / "site") == read_directory(site)
