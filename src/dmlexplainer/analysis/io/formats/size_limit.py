"""The limit on a source's size, and reading a stream without exceeding it."""

import io

from dmlexplainer.analysis.messages import create_refusal

MAX_FILE_BYTES = 10**9
"""The default limit. Parsing needs several times a file's size in memory."""
READ_CHUNK_BYTES = 2**22
"""The most by which reading a stream overshoots the limit."""


def check_size(byte_count: float, max_bytes: int) -> None:
    """Raise a refusal if `byte_count` exceeds `max_bytes`."""
    if byte_count > max_bytes:
        limit = f"{max_bytes / 1e9:g} GB" if max_bytes >= 1e9 else f"{max_bytes / 1e6:g} MB"
        raise create_refusal("file_too_large", "The table is larger than the limit of {limit}.", limit=limit)


def read_with_limit(stream: io.BufferedIOBase, max_bytes: int) -> bytes:
    """Read to the end in chunks, since a pipe or a compressed file does not declare its length."""
    buffer = io.BytesIO()
    while chunk := stream.read(READ_CHUNK_BYTES):
        buffer.write(chunk)
        check_size(buffer.tell(), max_bytes)
    return buffer.getvalue()
