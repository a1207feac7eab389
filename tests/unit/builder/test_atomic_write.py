"""A replaced file keeps its permissions, and its new content is never readable by anyone else."""

import errno
import os
import resource
import stat
import struct
import sys

import pytest

from dmlexplainer.builder.atomic_write import write_file_atomically
from dmlexplainer.errors import Refusal

ACCESS_ACL, DEFAULT_ACL = "system.posix_acl_access", "system.posix_acl_default"
OTHER_ID = 12345
requires_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to another user")


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    return path


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444, 0o666, 0o755], ids=oct)
def test_replacement_keeps_the_mode_and_updates_the_modification_time(report, mode):
    report.chmod(mode)
    os.utime(report, (0, 0))
    write_file_atomically(report, b"new")
    assert (report.read_text(), get_mode(report)) == ("new", mode)
    assert report.stat().st_mtime > 0 and list(report.parent.iterdir()) == [report]


def test_new_file_gets_the_default_mode(report):
    write_file_atomically(report.with_name("new.html"), b"new")
    assert get_mode(report.with_name("new.html")) == get_mode(report)


def test_temporary_file_is_never_more_readable_than_the_target(report):
    report.chmod(0o600)
    observed_modes = set()

    def record_modes(*_):
        observed_modes.update(entry.stat().st_mode & 0o077 for entry in os.scandir(report.parent))

    previous_umask, previous_profiler = os.umask(0), sys.getprofile()
    sys.setprofile(record_modes)  # it runs at every call and return
    try:
        write_file_atomically(report, b"new")
    finally:
        sys.setprofile(previous_profiler)
        os.umask(previous_umask)
    assert observed_modes == {0}


def test_failed_write_keeps_the_old_content(report):
    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(Refusal, match="File too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (4, hard_limit))
        try:
            write_file_atomically(report, b"new content")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (soft_limit, hard_limit))
    assert report.read_text() == "old" and list(report.parent.iterdir()) == [report]


def test_symlink_is_followed(report):
    report.chmod(0o600)
    link = report.with_name("link.html")
    link.symlink_to(report.name)
    write_file_atomically(link, b"new")
    assert (link.is_symlink(), report.read_text(), get_mode(report)) == (True, "new", 0o600)


def test_special_file_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe.html")
    with pytest.raises(Refusal, match="not a regular file"):
        write_file_atomically(tmp_path / "pipe.html", b"new")
    assert (tmp_path / "pipe.html").is_fifo()


@requires_root
def test_replacement_keeps_the_owner_and_group(report):
    os.chown(report, OTHER_ID, OTHER_ID)
    write_file_atomically(report, b"new")
    assert (report.stat().st_uid, report.stat().st_gid) == (OTHER_ID, OTHER_ID)


@requires_root
@pytest.mark.parametrize(("mode", "expected_mode"), [(0o640, 0o600), (0o664, 0o644)], ids=oct)
def test_group_permissions_are_not_given_to_another_group(report, monkeypatch, mode, expected_mode):
    def deny_chown(*_):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    os.chown(report, -1, OTHER_ID)
    report.chmod(mode)
    monkeypatch.setattr(os, "chown", deny_chown)
    write_file_atomically(report, b"new")
    assert get_mode(report) == expected_mode


@pytest.mark.skipif(sys.platform != "linux", reason="POSIX ACLs are extended attributes only on Linux")
@pytest.mark.parametrize("attribute", [ACCESS_ACL, DEFAULT_ACL])
def test_replacement_keeps_the_acl_and_inherits_none(report, attribute):
    def get_acl():
        return os.getxattr(report, ACCESS_ACL) if ACCESS_ACL in os.listxattr(report) else None

    # (tag, permissions, id) for user::rw-, user:OTHER_ID:r--, group::---, mask::r-- and other::---
    entries = [(1, 6, -1), (2, 4, OTHER_ID), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    try:
        os.setxattr(report if attribute == ACCESS_ACL else report.parent, attribute, acl)
    except OSError:
        pytest.skip("the file system has no ACLs")
    expected_acl = get_acl()
    write_file_atomically(report, b"new")
    assert get_acl() == expected_acl
