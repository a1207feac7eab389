"""The archive format and the compression in which files reach the browser's worker."""

import base64
import gzip
import json
from collections.abc import Mapping
from pathlib import Path

from dmlexplainer.builder.cache.store import compute_digest, get_or_create_entry

_INSTALL_DIRECTORY = "/app/src"
"""The worker's PYTHONPATH, in Pyodide's virtual file system."""
_ZSTD_LEVEL = 19
_GZIP_LEVEL = 9


def create_archive(files: Mapping[str, bytes]) -> bytes:
    """Concatenate `files` after a line of JSON that has each one's absolute path and size in bytes.

    The worker's JavaScript can unpack this format without Python.
    """
    sizes = {f"{_INSTALL_DIRECTORY}/{name}": len(data) for name, data in files.items()}
    return json.dumps(sizes).encode() + b"\n" + b"".join(files.values())


def archive_directory(directory: Path) -> bytes:
    """Archive every file under `directory`, in sorted order."""
    paths = sorted(path for path in directory.rglob("*") if path.is_file())
    return create_archive({path.relative_to(directory).as_posix(): path.read_bytes() for path in paths})


def compress_with_zstd(data: bytes) -> bytes:
    """Compress data whose repetitions are beyond gzip's window. The worker's Python decompresses it."""
    import pyarrow

    codec = pyarrow.Codec("zstd", _ZSTD_LEVEL)
    return get_or_create_entry("zstd", _compute_cache_key(data), lambda: codec.compress(data, asbytes=True))


def encode_gzip_base64(data: bytes) -> str:
    """Encode `data` as text that a script can carry. The worker detects a damaged copy by gzip's checksum."""

    def encode_data() -> bytes:
        return base64.b64encode(gzip.compress(data, _GZIP_LEVEL, mtime=0))

    return get_or_create_entry("gzip", _compute_cache_key(data), encode_data).decode()


def _compute_cache_key(data: bytes) -> str:
    return compute_digest(data, Path(__file__).read_bytes())
