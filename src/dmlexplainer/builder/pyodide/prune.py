"""Runs inside Pyodide at build time: traces imports, and compiles the modules that they load.

It is run as a script. Every module that it imports itself is in `sys.modules`, and so goes to the browser.
"""

import contextlib
import importlib
import importlib.util
import marshal
import re
import sys
import zipfile
from pathlib import Path

SOURCE_DIRECTORY = Path("/mounted/source")
BUNDLES_DIRECTORY = Path("/mounted/bundles")
STARTUP_STDLIB_PATH = Path("/mounted/stdlib.zip")

LAZILY_IMPORTED_MODULES = [
    *("numpy.random._original", "numpy.linalg", "numpy.ma", "numpy.rec", "numpy.char", "numpy.strings"),
    *(
        "numpy.polynomial",
        "encodings.utf_8",
        "encodings.utf_8_sig",
        "encodings.utf_16",
        "encodings.utf_16_le",
    ),
    *("encodings.utf_16_be", "encodings.utf_32", "encodings.utf_32_le", "encodings.utf_32_be"),
    *(
        "encodings.cp1252",
        "encodings.cp437",
        "encodings.latin_1",
        "encodings.ascii",
        "encodings.unicode_escape",
    ),
    *("traceback", "linecache", "_strptime", "heapq", "threading", "tempfile", "compression.zstd"),
]
"""Python and NumPy import these only at the moment of use, so the trace would miss them."""

EXCLUDED_FROM_LAB = re.compile(
    r"(^|/)(tests|f2py|_pyinstaller|_examples|pydoc_data|wsgiref|xmlrpc|dbm)/|_tests\.|conftest"
)
"""Matches the paths of tests and developer tools."""

PYC_HEADER = importlib.util.MAGIC_NUMBER + bytes(12)
"""The flags, the timestamp and the size are zero: with no source file, Python checks none of them."""


def prune_modules(modules_by_bundle: dict[str, list[str]]) -> None:
    """Give each bundle the files that importing its modules loads, less those of the bundles before it.

    The standard library's packages that the first bundle needs go to stdlib.zip, which Python starts with.
    """
    sys.dont_write_bytecode = True
    sys.path.append(str(SOURCE_DIRECTORY))
    stdlib_path = next(path for path in sys.path if path.endswith(".zip"))
    assigned_paths: set[str] = set()
    startup_packages: set[str] = set()
    with zipfile.ZipFile(stdlib_path) as stdlib, zipfile.ZipFile(STARTUP_STDLIB_PATH, "w") as startup_stdlib:
        for bundle_name, module_names in modules_by_bundle.items():
            new_paths = sorted(trace_imports([*LAZILY_IMPORTED_MODULES, *module_names]) - assigned_paths)
            assigned_paths.update(new_paths)
            stdlib_names = select_relative_paths(new_paths, stdlib_path)
            startup_packages = startup_packages or {name.split("/")[0] for name in stdlib_names}
            for name in stdlib_names:
                if name.split("/")[0] in startup_packages:  # a package cannot span two `sys.path` entries
                    startup_stdlib.writestr(
                        zipfile.ZipInfo(name + "c"), compile_bytecode(stdlib.read(name), name)
                    )
                else:
                    add_file(bundle_name, name, stdlib.read(name))
            add_source_files(bundle_name, select_relative_paths(new_paths, str(SOURCE_DIRECTORY)))
        write_lab_bundle(stdlib, {name.removesuffix("c") for name in startup_stdlib.namelist()})


def trace_imports(module_names: list[str]) -> set[str]:
    """Import `module_names`, and return the file of every module that has been loaded so far."""
    for name in module_names:
        with contextlib.suppress(ImportError):  # `from a import b` lists a.b, which need not be a module
            importlib.import_module(name)
    return {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}


def select_relative_paths(paths: list[str], root: str) -> list[str]:
    """Return those of `paths` that are under `root`, relative to it."""
    return [path.removeprefix(f"{root}/") for path in paths if path.startswith(f"{root}/")]


def write_lab_bundle(stdlib: zipfile.ZipFile, startup_names: set[str]) -> None:
    """Write the bundle "library": the source of the rest of the standard library and of NumPy."""
    lab_directory = BUNDLES_DIRECTORY / "library"
    lab_directory.mkdir()
    with zipfile.ZipFile(lab_directory / "rest.zip", "w") as remaining_stdlib:
        for name in stdlib.namelist():
            if name.endswith(".py") and name not in startup_names and not EXCLUDED_FROM_LAB.search(name):
                remaining_stdlib.writestr(zipfile.ZipInfo(name), stdlib.read(name))
    for path in sorted((SOURCE_DIRECTORY / "numpy").rglob("*")):
        name = path.relative_to(SOURCE_DIRECTORY).as_posix()
        is_in_app = any((BUNDLES_DIRECTORY / "app" / f"{name}{suffix}").exists() for suffix in ("", "c"))
        if path.suffix in (".py", ".so") and not is_in_app and not EXCLUDED_FROM_LAB.search(name):
            write_file(lab_directory / name, path.read_bytes())


def add_source_files(bundle_name: str, names: list[str]) -> None:
    """Add the files `names`, which are relative to `SOURCE_DIRECTORY`, to a bundle."""
    for name in names:
        add_file(bundle_name, name, (SOURCE_DIRECTORY / name).read_bytes())


def add_file(bundle_name: str, name: str, data: bytes) -> None:
    """Add a file to a bundle, as bytecode if it is a module. Scenes load by path, so they stay source."""
    if name.endswith(".py") and not name.endswith("/simulate.py"):
        name, data = name + "c", compile_bytecode(data, name)
    write_file(BUNDLES_DIRECTORY / bundle_name / name, data)


def compile_bytecode(source: bytes, name: str) -> bytes:
    """Compile `source` to the content of a .pyc file, without assertions and, where possible, docstrings."""
    reads_own_docstrings = "pyodide" in name or "openpyxl" in name
    code = compile(source, name, "exec", dont_inherit=True, optimize=1 if reads_own_docstrings else 2)
    return PYC_HEADER + marshal.dumps(code)


def write_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
