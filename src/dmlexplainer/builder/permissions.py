"""Transfers a file's ownership and permissions to the file that replaces it."""

import os
import shutil
import stat
import sys
from contextlib import suppress
from pathlib import Path


def copy_permissions(source: Path, destination: Path) -> None:
    """Copy the owner, group, mode and, on Linux, ACL of `source`, as far as this user is allowed to.

    If the group cannot be copied, the group of `destination` gets no permission that other users lack.
    """
    status = source.stat()
    if sys.platform == "linux":
        with suppress(OSError):  # raised if `destination` inherited no ACL from its directory
            os.removexattr(destination, "system.posix_acl_access")
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(destination, -1, status.st_gid)  # allowed to members of the group
            os.chown(destination, status.st_uid, -1)  # allowed to root
    if destination.stat().st_gid == status.st_gid:
        shutil.copystat(source, destination)
    else:
        group_mask = (status.st_mode & stat.S_IRWXO) << 3
        destination.chmod(status.st_mode & (stat.S_IRWXU | group_mask | stat.S_IRWXO))
