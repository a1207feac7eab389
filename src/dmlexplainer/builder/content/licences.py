"""Collects the licence texts of all the software and fonts that the site distributes."""

import json
import re
import zipfile
from importlib.metadata import Distribution, distribution

from dmlexplainer.builder.paths import SITE_DIRECTORY
from dmlexplainer.builder.pyodide.libraries import find_library_distributions
from dmlexplainer.builder.toolchain import ensure_node_modules, ensure_numpy_wheel

_PYODIDE_COMPONENTS = {
    "Pyodide and hiwire": ["pyodide", "mpl-2.0"],
    "Python": ["python", "python-incorporated"],
    "Emscripten": ["emscripten"],
    "musl": ["musl"],
    "LLVM's libc++ and compiler-rt": ["llvm"],
    "libffi": ["libffi"],
    "zstd": ["zstd"],
    "zlib": ["zlib"],
    "bzip2": ["bzip2"],
    "Expat": ["expat"],
    "mpdecimal": ["mpdecimal"],
    "mimalloc": ["mimalloc"],
    "HACL*": ["hacl"],
    "MiniLZ4": ["minilz4"],
    "error-stack-parser and stackframe": ["stackframe"],
}
"""Each component's files in site/licences, since Pyodide's package has none. Check this when upgrading it."""

_DISTRIBUTED_NPM_PREFIXES = (
    *("vega", "d3-", "@fontsource", "topojson", "delaunator", "robust-", "internmap"),
    *("@codemirror", "@lezer", "@marijn", "crelt", "style-mod", "w3c-keyname"),
)
"""The name prefixes of the npm packages that reach the reader. The others are only build tools."""


def collect_licences() -> dict[str, str]:
    """Return the verbatim licence text of each distributed work, by the work's name."""
    return {
        "dmlexplainer": _read_distribution_licence(distribution("dmlexplainer")),
        **{name: _read_pyodide_licence(file_stems) for name, file_stems in _PYODIDE_COMPONENTS.items()},
        "NumPy": _read_numpy_licence(),
        **{library.name: _read_distribution_licence(library) for library in find_library_distributions()},
        **_read_npm_licences(),
    }


def _read_distribution_licence(installed: Distribution) -> str:
    metadata_files = [file for file in installed.files or [] if "-info" in file.parts[0]]
    licence_files = [file for file in metadata_files if re.match(r"(?i)licen[cs]e", file.name)]
    return "\n\n".join(file.read_text("utf-8") for file in licence_files)


def _read_pyodide_licence(file_stems: list[str]) -> str:
    return "\n\n".join(
        (SITE_DIRECTORY / "licences" / f"{stem}.txt").read_text("utf-8") for stem in file_stems
    )


def _read_numpy_licence() -> str:
    with zipfile.ZipFile(ensure_numpy_wheel()) as wheel:
        file_names = [name for name in wheel.namelist() if "/licenses/" in name and not name.endswith("/")]
        distinct_texts = dict.fromkeys(wheel.read(name).decode() for name in file_names)
    return "\n\n".join(distinct_texts)


def _read_npm_licences() -> dict[str, str]:
    """Read the npm packages' licences. Packages with the same text share an entry, which names them all."""
    package_paths = json.loads((SITE_DIRECTORY / "package-lock.json").read_bytes())["packages"]
    install_directory = ensure_node_modules("*/LICENSE*").parent
    names_by_text: dict[str, list[str]] = {}
    for package_path in package_paths:
        name = package_path.rpartition("node_modules/")[2]
        if name.startswith(_DISTRIBUTED_NPM_PREFIXES):
            for file in sorted((install_directory / package_path).glob("LICENSE*")):
                names_by_text.setdefault(file.read_text("utf-8").strip(), []).append(name)
    return {", ".join(names): text for text, names in names_by_text.items()}
