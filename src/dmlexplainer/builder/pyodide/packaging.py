"""Runs prune.py in Pyodide under Node, to select and compile the Python files for the browser.

This is the same Pyodide that readers get, so the bytecode has the right version. A working directory is
mounted in it: prune.py reads source/, and writes stdlib.zip and a directory under bundles/ for each bundle.
"""

import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from dmlexplainer.builder.pyodide.archives import archive_directory, compress_with_zstd, encode_gzip_base64
from dmlexplainer.builder.pyodide.libraries import read_library_sources
from dmlexplainer.builder.toolchain import ensure_node_modules, ensure_numpy_wheel, find_node, run_program
from dmlexplainer.patches.patch import Patch
from dmlexplainer.patches.startup import PATCHES

PRUNE_SCRIPT = Path(__file__).with_name("prune.py")

_NODE_SCRIPT = """
    const [pyodideDirectory, workingDirectory, code, stdLibURL] = process.argv.slice(1);
    require(pyodideDirectory).loadPyodide({ stdLibURL, env: { PYTHONHASHSEED: "0" } }).then((pyodide) => {
        pyodide.mountNodeFS("/mounted", workingDirectory);
        pyodide.runPython(code);
    }).catch((error) => { console.error(error.message); process.exit(1); });
"""


def package_dependencies(modules_by_bundle: Mapping[str, list[str]]) -> dict[str, str]:
    """Package Pyodide, and the third-party and standard modules that each bundle imports.

    Args:
        modules_by_bundle: The external modules that each bundle imports, in loading order, from "app".

    Returns:
        As gzip in base64: "wasm", the interpreter; "stdlib", its start-up library; "numpy", the archive for
        "app"; an archive for each lazy bundle; and "library", the archive of everything else, for the lab.
    """
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        prune_dependencies(directory, modules_by_bundle, PATCHES)
        archives = {
            name: archive_directory(directory / "bundles" / name) for name in [*modules_by_bundle, "library"]
        }
        parts = {
            "wasm": (_get_pyodide_directory() / "pyodide.asm.wasm").read_bytes(),
            "stdlib": (directory / "stdlib.zip").read_bytes(),
            "numpy": compress_with_zstd(archives.pop("app")),  # NumPy's extension modules repeat one another
            **archives,
        }
    return {name: encode_gzip_base64(data) for name, data in parts.items()}


def package_sources(bundles: Mapping[str, Mapping[str, Path]]) -> dict[str, str]:
    """Compile each bundle's files, given by their browser path. Return its archive, as gzip in base64."""
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        compile_sources(directory, bundles)
        return {name: encode_gzip_base64(archive_directory(directory / "bundles" / name)) for name in bundles}


def prune_dependencies(
    directory: Path, modules_by_bundle: Mapping[str, list[str]], patches: Sequence[Patch]
) -> None:
    """Fill the working `directory`. The `patches` apply first, so the imports that they avoid are pruned."""
    with zipfile.ZipFile(ensure_numpy_wheel()) as wheel:
        numpy_files = {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/")}
    with zipfile.ZipFile(_get_pyodide_directory() / "python_stdlib.zip") as stdlib:
        stdlib_files = {name: stdlib.read(name) for name in stdlib.namelist()}
    for patch in patches:
        patch.apply(numpy_files if patch.target == "numpy" else stdlib_files)

    _write_files(directory / "source", numpy_files | read_library_sources())
    patched_stdlib = directory / "patched_stdlib.zip"
    with zipfile.ZipFile(patched_stdlib, "w") as stdlib:
        for name, data in stdlib_files.items():
            stdlib.writestr(zipfile.ZipInfo(name), data)
    _run_prune_script(directory, f"prune_modules({modules_by_bundle!r})", patched_stdlib)


def compile_sources(directory: Path, bundles: Mapping[str, Mapping[str, Path]]) -> None:
    """Add the bytecode of each bundle's files to the working `directory`."""
    for files in bundles.values():
        _write_files(directory / "source", {name: path.read_bytes() for name, path in files.items()})
    calls = [f"add_source_files({name!r}, {sorted(files)!r})" for name, files in bundles.items()]
    _run_prune_script(directory, "\n".join(calls), _get_pyodide_directory() / "python_stdlib.zip")


def _run_prune_script(directory: Path, statements: str, stdlib_path: Path) -> None:
    """Run prune.py, and then `statements`, in a Pyodide whose standard library is `stdlib_path`."""
    code = f"{PRUNE_SCRIPT.read_text('utf-8')}\n{statements}"
    arguments = [str(_get_pyodide_directory()), str(directory), code, str(stdlib_path)]
    run_program("prepare Python for the browser", find_node(), "-e", _NODE_SCRIPT, *arguments)


def _get_pyodide_directory() -> Path:
    return ensure_node_modules("pyodide/*") / "pyodide"


def _write_files(directory: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(data)
