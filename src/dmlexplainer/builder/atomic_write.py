"""Atomic replacement of a file, so that a failed or interrupted write loses nothing."""

import os
import secrets
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path

from dmlexplainer.builder.permissions import copy_permissions
from dmlexplainer.errors import Refusal


def write_file_atomically(path: Path, data: bytes) -> None:
    """Create or replace `path`, following symlinks. A replaced file keeps its permissions.

    Raises:
        Refusal: If `path` is not a regular file, or cannot be written.
    """
    target_path = Path(os.path.realpath(path))
    temporary_path = target_path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        is_replacement = _check_replaceable(path)
        target_path.parent.mkdir(parents=True, exist_ok=True)
        # Permissions are checked at open(), so a replacement must be unreadable from its creation.
        opener = partial(os.open, mode=stat.S_IWUSR if is_replacement else 0o666)
        with open(temporary_path, "xb", opener=opener) as file:
            if is_replacement:
                copy_permissions(target_path, temporary_path)
            file.write(data)
        os.utime(temporary_path)  # `copy_permissions` also copies the old modification time
        temporary_path.replace(target_path)
    except OSError as error:
        raise Refusal(f"Could not write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):
            temporary_path.unlink()


def _check_replaceable(path: Path) -> bool:
    """Return whether `path` exists. Raise `Refusal` for a directory, a device or a pipe."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    if not stat.S_ISREG(mode):
        raise Refusal(f"Could not write {path}: it is not a regular file.")
    return True
