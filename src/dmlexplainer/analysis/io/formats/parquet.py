"""The reader for Parquet files, which decodes only the requested columns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow
from pyarrow import parquet

from dmlexplainer.analysis.io.formats.frame import FrameSource
from dmlexplainer.analysis.io.formats.size_limit import check_size
from dmlexplainer.analysis.io.formats.source import ReadOptions, TableSource
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.messages import create_refusal

BYTES_PER_CELL = 8
"""The decoded size is estimated as one float64 per cell."""


class ParquetSource(TableSource):
    """A Parquet file. The constructor is the format's `FileReader`."""

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        with _translate_parquet_errors():
            self._file = parquet.ParquetFile(pyarrow.BufferReader(data))
        self._max_bytes = options.max_bytes
        super().__init__(self._file.schema_arrow.names)

    def read_columns(self, names: Sequence[str]) -> dict[str, RawColumn]:
        check_size(BYTES_PER_CELL * self._file.metadata.num_rows * len(names), self._max_bytes)
        with _translate_parquet_errors():
            return FrameSource(self._file.read(list(names))).read_columns(names)


@contextmanager
def _translate_parquet_errors() -> Iterator[None]:
    """Convert pyarrow's errors for a damaged file into a refusal."""
    try:
        yield
    except (pyarrow.ArrowInvalid, OSError) as error:
        raise create_refusal("damaged_parquet", "This Parquet file is damaged or cut short.") from error
