"""Runs the page's own rendering code under Node, so that static, live and exported figures agree."""

import json
from functools import cache
from typing import Any

from dmlexplainer.builder.assets import read_vega_source
from dmlexplainer.builder.cache.store import compute_digest
from dmlexplainer.builder.esbuild import bundle_with_esbuild
from dmlexplainer.builder.toolchain import find_node, get_node_version, run_program


def compute_renderer_key() -> str:
    """Hash the rendering code and Node's version, for the key of a job that calls `run_node_command`."""
    return compute_digest(get_node_version(), _build_program())


def run_node_command(command_name: str, *arguments: Any) -> Any:
    """Call a command in site/src/export/node_commands.ts, in a new process. Values are passed as JSON."""
    script = f"{_build_program()};runCommand({json.dumps(command_name)}, {json.dumps(arguments)})"
    return json.loads(run_program("draw the figure", find_node(), stdin=script.encode()))


@cache
def _build_program() -> str:
    # With `module` and `exports` undefined, Vega's UMD wrapper defines the global `vega`, as in a browser.
    vega = f"((module, exports) => {{{read_vega_source()}\n}})()"
    return f"{vega};{bundle_with_esbuild('src/export/node_commands.ts')}"
