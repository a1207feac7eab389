"""The format of the site's data assets.

An asset is a classic script that passes its value to the page's global function `dmlAsset`. Unlike `fetch` or
a module, a classic script also loads from a file: URL and in a sandboxed frame.
"""

import json
from typing import Any

from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.toolchain import ensure_node_modules

_FILE_NAME_HASH_LENGTH = 10
_VEGA_PATH = "vega/build/vega.min.js"


def serialize_json(value: Any) -> str:
    """Serialize `value` as compact JSON with "<" escaped, so that it is safe inside a script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def format_asset_script(name: str, value: Any) -> str:
    """Return the script that delivers the JSON-serializable `value` to the page as the asset `name`."""
    return f'dmlAsset("{name}",{serialize_json(value)})'


def read_vega_source() -> str:
    """Read Vega's minified build, without the reference to its source map."""
    source = (ensure_node_modules(_VEGA_PATH) / _VEGA_PATH).read_text("utf-8")
    return source.split("//# sourceMappingURL")[0]


def create_vega_asset() -> str:
    """Return the script that delivers the Vega library to the page as the asset "vega"."""
    return read_vega_source() + '\n;dmlAsset("vega",vega)'


def get_hashed_path(name: str, content: str, extension: str = "js") -> str:
    """Return an asset's path in the site. It has a content hash, so no browser cache can mix two builds."""
    return f"assets/{name}.{compute_digest(content)[:_FILE_NAME_HASH_LENGTH]}.{extension}"
