"""Transfer sizes of a built site's pages and Python runtime, computed from its files."""

import gzip
import json
import re
from pathlib import Path

GZIP_LEVEL = 6
"""The default of most web servers."""
RUNTIME_ASSETS = ("worker", "glue", "wasm", "stdlib", "numpy", "app")
"""The assets needed to start Python. Each may be split into chunks, such as "wasm-3"."""
SCENE_ASSET_PREFIXES = ("vega", "scene-", "lab")
"""The assets that a page with a scene loads lazily, apart from the runtime."""


def measure_transfer_sizes(site: Path):
    """Return gzipped sizes in bytes.

    Returns:
        The size of the runtime; that of the front page and the files it links; and the (file name, size) of
        the heaviest page, with its lazy assets but without the runtime.
    """
    runtime_files = [
        file
        for name, file in _read_asset_manifest(site / "index.html").items()
        if name.split("-")[0] in RUNTIME_ASSETS
    ]
    page_sizes = {
        page.name: _sum_gzipped_sizes(site, [*_list_eager_files(page), *_list_lazy_files(page)])
        for page in site.glob("*.html")
    }
    return (
        _sum_gzipped_sizes(site, runtime_files),
        _sum_gzipped_sizes(site, _list_eager_files(site / "index.html")),
        max(page_sizes.items(), key=lambda item: item[1]),
    )


def _sum_gzipped_sizes(site, relative_paths):
    return sum(len(gzip.compress((site / path).read_bytes(), GZIP_LEVEL)) for path in relative_paths)


def _list_eager_files(page):
    """Return the page and the assets that its HTML links."""
    return [page.name, *re.findall(r'(?:href|src)="(assets/[^"]+)"', page.read_text("utf-8"))]


def _list_lazy_files(page):
    """Return the assets that the page's scenes load, apart from the runtime."""
    if "<dml-scene" not in page.read_text("utf-8"):
        return []
    return [
        file for name, file in _read_asset_manifest(page).items() if name.startswith(SCENE_ASSET_PREFIXES)
    ]


def _read_asset_manifest(page):
    """Return the page's mapping from asset names to file paths."""
    return json.loads(re.search(r'id="dml-assets">(.*?)</script>', page.read_text("utf-8"))[1])
