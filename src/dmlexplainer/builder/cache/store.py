"""The user's build cache. An entry is named by a hash of its inputs, and verified whenever it is read."""

import hashlib
import json
import os
import platform
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import platformdirs

from dmlexplainer.errors import Refusal

_CHECKSUM_LENGTH = 32
_MANIFEST_NAME = "manifest"


def get_cache_directory() -> Path:
    """Return the directory in DMLEXPLAINER_CACHE, or else the platform's default. It may not exist yet."""
    directory = os.environ.get("DMLEXPLAINER_CACHE") or platformdirs.user_cache_dir("dmlexplainer")
    return Path(os.path.realpath(directory))


def compute_digest(*parts: str | bytes) -> str:
    """Hash `parts` to hex. Lengths are hashed too, so ("ab", "c") differs from ("a", "bc")."""
    hasher = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        hasher.update(len(data).to_bytes(8))
        hasher.update(data)
    return hasher.hexdigest()[:_CHECKSUM_LENGTH]


def get_or_create_entry(kind: str, key: str, create: Callable[[], bytes]) -> bytes:
    """Return the entry for `kind` and `key`. If it is missing or damaged, store and return `create()`."""
    data = read_entry(kind, key)
    if data is None:
        data = create()
        write_entry(kind, key, data)
    return data


def read_entry(kind: str, key: str) -> bytes | None:
    """Return the entry for `kind` and `key`, or None if it is missing or damaged."""
    path = _get_entry_path(kind, key)
    return _read_verified(path, path.name)


def write_entry(kind: str, key: str, data: bytes) -> None:
    """Store `data` atomically, replacing whatever is at the entry's path."""
    path = _get_entry_path(kind, key)
    with _create_staging_path() as staging_path:
        staging_path.touch(0o600)
        _write_with_checksum(staging_path, path.name, data)
        if not path.parent.is_dir():
            with suppress(OSError):  # it is absent, or a concurrent build has just created the directory
                path.parent.unlink()
            path.parent.mkdir(exist_ok=True)
        if path.is_dir():
            path.rename(staging_path.with_name("damaged"))
        staging_path.replace(path)


def ensure_directory(name: str, populate: Callable[[Path], object], pattern: str = "*") -> Path:
    """Return the cache directory `name`, after verifying its files whose relative paths match `pattern`.

    If one is missing or damaged, `populate` fills a new directory, which replaces the old one.
    """
    directory = get_cache_directory() / name
    if _verify_directory(directory, pattern):
        return directory
    with _create_staging_path() as staging_path:
        staging_path.mkdir()
        populate(staging_path)
        files = (path for path in staging_path.rglob("*") if path.is_file() and not path.is_symlink())
        manifest = {path.relative_to(staging_path).as_posix(): _hash_file(path) for path in files}
        _write_with_checksum(staging_path / _MANIFEST_NAME, name, json.dumps(manifest).encode())
        if not _verify_directory(directory, "*"):  # a concurrent build may have replaced it
            with suppress(FileNotFoundError):
                directory.rename(staging_path.with_name("damaged"))
            staging_path.rename(directory)
    return directory


@cache
def _hash_environment() -> str:
    """Hash the Python version, the platform, and the name and version of every installed distribution."""
    # The metadata directories are named NAME-VERSION. Parsing their contents is much slower.
    distributions = {path.name for entry in sys.path for path in Path(entry).glob("*.*-info")}
    return compute_digest(sys.version, sys.platform, platform.machine(), *sorted(distributions))


def _get_entry_path(kind: str, key: str) -> Path:
    return get_cache_directory() / kind / compute_digest(_hash_environment(), kind, key)


def _write_with_checksum(path: Path, entry_name: str, data: bytes) -> None:
    """The checksum covers `entry_name`, so that a copy of another valid entry fails verification."""
    path.write_bytes(compute_digest(entry_name, data).encode() + data)


def _read_verified(path: Path, entry_name: str) -> bytes | None:
    try:
        content = path.read_bytes() if path.is_file() else b""
    except OSError:
        return None
    checksum, data = content[:_CHECKSUM_LENGTH], content[_CHECKSUM_LENGTH:]
    return data if checksum == compute_digest(entry_name, data).encode() else None


def _verify_directory(directory: Path, pattern: str) -> bool:
    manifest = _read_verified(directory / _MANIFEST_NAME, directory.name)
    try:
        return manifest is not None and all(
            (directory / name).is_file() and _hash_file(directory / name) == checksum
            for name, checksum in json.loads(manifest).items()
            if fnmatchcase(name, pattern)
        )
    except OSError:
        return False


def _hash_file(path: Path) -> str:
    """Hash the content and the executable bit."""
    return compute_digest(path.read_bytes(), str(path.stat().st_mode & stat.S_IXUSR))


@contextmanager
def _create_staging_path() -> Iterator[Path]:
    """Yield an unused path on the cache's file system. An `OSError` in the block becomes a `Refusal`."""
    try:
        get_cache_directory().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            ".part", dir=get_cache_directory(), ignore_cleanup_errors=True
        ) as directory:
            yield Path(directory, "entry")
    except OSError as error:
        raise Refusal(
            f"Could not write to the cache {get_cache_directory()}: {error.strerror or error}. "
            "Set DMLEXPLAINER_CACHE to a writable directory with free space."
        ) from error
