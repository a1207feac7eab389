"""Writes a built site into the output directory, and never replaces or removes a file of the user's.

A manifest in the directory lists the files that the last build wrote. Only those are ever changed.
"""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from dmlexplainer.builder.atomic_write import write_file_atomically
from dmlexplainer.errors import Refusal

_MANIFEST_NAME = ".dmlexplainer.json"


def read_manifest(output_directory: Path) -> set[str]:
    """Return the relative paths that the last build wrote in `output_directory`.

    Raises:
        Refusal: If the manifest is damaged, or the directory has other files and no manifest.
    """
    manifest_path = output_directory / _MANIFEST_NAME
    if manifest_path.is_file() and not manifest_path.is_symlink():
        try:
            names = set(json.loads(manifest_path.read_bytes()))
        except ValueError:
            raise Refusal(f"{manifest_path} is damaged. Choose another --out.") from None
        return {name for name in names if _is_replaceable(output_directory / name, output_directory)}
    if output_directory.exists() and (not output_directory.is_dir() or any(output_directory.iterdir())):
        raise Refusal(
            f"{output_directory} is not empty and was not made by dmlexplainer. Choose another --out."
        )
    return set()


def publish_files(output_directory: Path, files: Mapping[str, bytes]) -> None:
    """Update `output_directory` to hold `files`, which are given by relative path.

    The site stays usable throughout: assets are written before the pages that refer to them, and stale files
    are removed last. Unchanged files are not rewritten.

    Raises:
        Refusal: If a file that no build wrote is at one of the paths.
    """
    previous_names = read_manifest(output_directory)
    for name in files.keys() - previous_names:
        if os.path.lexists(output_directory / name):
            raise Refusal(
                f"{output_directory / name} was not made by dmlexplainer. Move it, or choose another --out."
            )
    _write_manifest(
        output_directory, previous_names | files.keys()
    )  # an interrupted build still lists its files
    for name in sorted(files, key=lambda name: name.endswith(".html")):
        path = output_directory / name
        if not path.is_file() or path.read_bytes() != files[name]:
            write_file_atomically(path, files[name])
    for name in previous_names - files.keys():
        (output_directory / name).unlink(missing_ok=True)
    _write_manifest(output_directory, files)


def _is_replaceable(path: Path, output_directory: Path) -> bool:
    # A build creates no symlinks, and writing through one would replace a file that is not listed.
    return not path.is_symlink() and path.resolve().is_relative_to(output_directory.resolve())


def _write_manifest(output_directory: Path, names: Iterable[str]) -> None:
    write_file_atomically(output_directory / _MANIFEST_NAME, json.dumps(sorted(names)).encode())
