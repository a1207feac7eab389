"""The rules for imports that import-linter's contracts cannot express."""

import re
from graphlib import TopologicalSorter

from dmlexplainer.builder.imports import find_imports
from dmlexplainer.builder.paths import PACKAGE_DIRECTORY

MODULE_FILES = {
    ".".join(path.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE_DIRECTORY.rglob("*.py")
}


def find_imported_modules(path):
    """Return our modules that `path` imports. `from a import b` imports a.b if it exists, else a."""
    imported_modules = set()
    for statement in find_imports(path):
        parent_name, *member_names = statement.module_names or [""]
        names = [name if name in MODULE_FILES else parent_name for name in member_names] or [parent_name]
        imported_modules.update(name for name in names if name in MODULE_FILES)
    return imported_modules


def test_modules_have_no_import_cycle():
    """The contract `acyclic_siblings` misses a cycle through the `__init__` of a module's own package."""
    graph = {name: find_imported_modules(path) for name, path in MODULE_FILES.items()}
    assert "dmlexplainer.errors" in graph["dmlexplainer"]
    TopologicalSorter(graph).prepare()  # raises CycleError, with the cycle


def test_no_module_is_imported_by_a_string():
    """Such an import is invisible to mypy, import-linter, the build cache and the bundler."""
    names = [
        name
        for name, path in MODULE_FILES.items()
        if re.search(r"import_module|__import__", path.read_text())
    ]
    # This script traces, inside Pyodide, whichever third-party modules the bundler has found.
    assert names == ["dmlexplainer.builder.pyodide.prune"]
