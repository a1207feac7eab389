"""Static analysis of import statements, shared by the build cache and the browser bundles."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import resolve_name
from itertools import takewhile
from pathlib import Path

_LAZY_NUMPY_SUBMODULE = re.compile(
    rb"\.(fft|polynomial|ma|char|rec|strings|lib|testing|typing|dtypes|exceptions|matlib)\b"
)
"""NumPy imports these submodules on first attribute access, as in `np.fft.rfft`, with no statement."""


@dataclass(frozen=True)
class ImportStatement:
    """One import statement.

    Attributes:
        module_names: The absolute dotted names that it may load. `from a import b` has both "a" and "a.b",
            since only the file system can tell whether `b` is a module.
        line_number: Its line in the file, from 1.
        is_deferred: Whether it is inside a function, and so does not run when the file is imported.
    """

    module_names: tuple[str, ...]
    line_number: int
    is_deferred: bool

    def can_load(self, module_name: str) -> bool:
        """Return whether the statement names `module_name` or one of its submodules."""
        return any(f"{name}.".startswith(f"{module_name}.") for name in self.module_names)


def find_imports(path: Path) -> list[ImportStatement]:
    """List the import statements of the Python file `path`, in source order.

    Raises:
        SyntaxError: If the file does not parse.
    """
    return _parse_imports(path.read_bytes(), path)


@lru_cache(maxsize=2048)
def find_module_files(root: Path, module_name: str) -> list[Path]:
    """List the files under the `sys.path` entry `root` that importing the dotted `module_name` executes."""
    parts = module_name.split(".")
    package_files = [root.joinpath(*parts[: depth + 1], "__init__.py") for depth in range(len(parts))]
    module_file = root.joinpath(*parts).with_suffix(".py")
    return [file for file in [*package_files, module_file] if file.is_file()]


@lru_cache(maxsize=1024)
def _parse_imports(source: bytes, path: Path) -> list[ImportStatement]:
    statements = list(_iter_imports(ast.parse(source, path), path, is_deferred=False))
    numpy_import = next((statement for statement in statements if "numpy" in statement.module_names), None)
    if numpy_import:
        submodules = tuple(f"numpy.{name.decode()}" for name in _LAZY_NUMPY_SUBMODULE.findall(source))
        statements.append(ImportStatement(submodules, numpy_import.line_number, is_deferred=True))
    return statements


def _iter_imports(node: ast.AST, path: Path, is_deferred: bool) -> Iterator[ImportStatement]:
    if isinstance(node, ast.Import):
        yield from (ImportStatement((alias.name,), node.lineno, is_deferred) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module_name = _resolve_module_name("." * node.level + (node.module or ""), path)
        member_names = (f"{module_name}.{alias.name}" for alias in node.names)
        yield ImportStatement((module_name, *member_names), node.lineno, is_deferred)
    else:
        is_deferred = is_deferred or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):  # an expression cannot contain a statement
                yield from _iter_imports(child, path, is_deferred)


def _resolve_module_name(name: str, path: Path) -> str:
    """Make the module `name` absolute. A relative name is unchanged if `path` is in no package."""
    if not name.startswith("."):
        return name
    packages = takewhile(lambda directory: (directory / "__init__.py").is_file(), path.parents)
    package_name = ".".join(reversed([package.name for package in packages]))
    with suppress(ImportError):
        return resolve_name(name, package_name)
    return name
