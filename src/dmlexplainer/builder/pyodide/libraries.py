"""The pure-Python libraries that browser code may import, copied from the build's own environment."""

import re
from importlib.metadata import Distribution, distribution
from pathlib import Path

LIBRARIES = {"bs4": "beautifulsoup4", "dateutil": "python-dateutil", "openpyxl": "openpyxl"}
"""Each library's distribution name, by its import name."""
OMITTED_DEPENDENCIES = {"soupsieve", "tzdata"}
"""Dependencies for features that no code here uses, CSS selectors and named time zones. They ship empty."""


def find_library_distributions() -> list[Distribution]:
    """Find the distributions of `LIBRARIES` and, recursively, of their unconditional requirements."""
    names = list(LIBRARIES.values())
    for name in names:  # grows as requirements are found
        for requirement in distribution(name).requires or []:
            required_name = re.split(r"[^\w-]", requirement)[0]
            has_environment_marker = ";" in requirement
            if not has_environment_marker and required_name not in {*names, *OMITTED_DEPENDENCIES}:
                names.append(required_name)
    return [distribution(name) for name in names]


def read_library_sources() -> dict[str, bytes]:
    """Read the libraries' Python files, by their path relative to site-packages."""
    files = [file for library in find_library_distributions() for file in library.files or []]
    sources = {file.as_posix(): Path(file.locate()).read_bytes() for file in files if file.suffix == ".py"}
    return sources | {f"{name}.py": b"" for name in OMITTED_DEPENDENCIES}
