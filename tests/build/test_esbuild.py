"""The cache of esbuild's bundles."""

import shutil

import pytest

from dmlexplainer.builder import esbuild
from dmlexplainer.builder.paths import SITE_DIRECTORY
from dmlexplainer.builder.toolchain import ensure_node_modules


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    """An empty build cache, apart from the npm packages."""
    node_modules = ensure_node_modules("esbuild/*")
    monkeypatch.setattr(esbuild, "ensure_node_modules", lambda: node_modules)
    monkeypatch.setenv("DMLEXPLAINER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("edited_name", "new_text"),
    [
        ("src/nested/value.ts", "export class Value { field = 2 }"),
        ("tsconfig.json", '{"compilerOptions": {"useDefineForClassFields": false}}'),
    ],
    ids=["subdirectory", "tsconfig"],
)
def test_bundle_key_covers_every_file_that_esbuild_reads(tmp_path, monkeypatch, edited_name, new_text):
    monkeypatch.setattr(esbuild, "SITE_DIRECTORY", tmp_path)
    shutil.copy(SITE_DIRECTORY / "package.json", tmp_path)
    (tmp_path / "tsconfig.json").write_text("{}")
    (tmp_path / "src/nested").mkdir(parents=True)
    (tmp_path / "src/main.ts").write_text("import { Value } from './nested/value'; console.log(Value)")
    (tmp_path / "src/nested/value.ts").write_text("export class Value { field = 1 }")
    previous_bundle = esbuild.bundle_with_esbuild("src/main.ts")
    (tmp_path / edited_name).write_text(new_text)
    assert esbuild.bundle_with_esbuild("src/main.ts") != previous_bundle


def test_emptied_entry_is_rebuilt_as_the_published_script(site, cache_directory):
    (published_script,) = site.glob("assets/page.*.js")
    esbuild.bundle_with_esbuild("src/main.ts")
    (entry_path,) = cache_directory.glob("bundles/*")
    entry_path.write_bytes(b"")
    assert esbuild.bundle_with_esbuild("src/main.ts").encode() == published_script.read_bytes()
