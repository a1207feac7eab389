"""Publishing a site changes only the files that a build wrote."""

import stat

import pytest

from dmlexplainer.builder.output.publish import publish_files
from dmlexplainer.errors import Refusal

from support.built_site import read_directory


def test_rebuild_removes_stale_files_and_keeps_user_files(tmp_path):
    publish_files(tmp_path, {"index.html": b"old", "assets/old.js": b"old"})
    (tmp_path / "notes.txt").write_text("user data")
    publish_files(tmp_path, {"index.html": b"new"})
    expected_files = {
        "index.html": b"new",
        "notes.txt": b"user data",
        ".dmlexplainer.json": b'["index.html"]',
    }
    assert read_directory(tmp_path) == expected_files


def test_rebuild_keeps_the_mode_of_site_files(tmp_path):
    publish_files(tmp_path, {"index.html": b"old"})
    for path in tmp_path.iterdir():
        path.chmod(0o600)
    publish_files(tmp_path, {"index.html": b"new"})
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}


@pytest.mark.parametrize("link_target", ["notes.txt", "../missing.txt"])
def test_rebuild_does_not_write_through_a_symlink(tmp_path, link_target):
    site = tmp_path / "site"
    publish_files(site, {"index.html": b"old"})
    (site / "notes.txt").write_text("user data")
    (site / "index.html").unlink()
    (site / "index.html").symlink_to(link_target)
    with pytest.raises(Refusal, match="was not made by dmlexplainer"):
        publish_files(site, {"index.html": b"new"})
    assert (site / "notes.txt").read_text() == "user data" and not (tmp_path / "missing.txt").exists()
