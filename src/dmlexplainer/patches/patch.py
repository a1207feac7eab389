"""The description of a patch to a library's files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Patch:
    """Replacements for some of the Python files in an archive.

    Attributes:
        name: Its name in the benchmark's output.
        target: The archive: Pyodide's standard library, with the package `pyodide`, or NumPy's wheel.
        sources: The new source of each file, by its path in the archive.
        preserved_files: For a replaced file that its replacement still needs, the path at which to keep it.
    """

    name: str
    target: Literal["stdlib", "numpy"]
    sources: Mapping[str, str]
    preserved_files: Mapping[str, str] = field(default_factory=dict)

    def apply(self, files: dict[str, bytes]) -> None:
        """Patch `files`, the content of the target archive by path, in place."""
        files |= {new_path: files[old_path] for old_path, new_path in self.preserved_files.items()}
        files |= {path: source.encode() for path, source in self.sources.items()}
