"""The subcommands `build`, `serve` and `export`. Their docstrings are their help text."""

import re
import threading
import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dmlexplainer.cli.options import ScenesOption, SetOption, parse_assignments
from dmlexplainer.errors import Refusal
from dmlexplainer.scene.simulation import find_scene_directories

OutputDirectoryOption = Annotated[Path, Option("--out", metavar="DIR", help="Where the site goes.")]
SolutionsOption = Annotated[
    bool, Option("--solutions/--no-solutions", help="Whether the problems and exercises keep their answers.")
]

_DEFAULT_OUTPUT_DIRECTORY = Path("_site")


def build_static_site(
    output_directory: OutputDirectoryOption = _DEFAULT_OUTPUT_DIRECTORY,
    extra_scenes_directory: ScenesOption = None,
    url: Annotated[
        str,
        Option("--url", metavar="URL", help="Where it will be published, for link previews and citations."),
    ] = "",
    include_solutions: SolutionsOption = True,
) -> None:
    """Build the site as static files."""
    from dmlexplainer.builder.output.publish import publish_files, read_manifest
    from dmlexplainer.builder.output.site import build_site
    from dmlexplainer.builder.output.site_files import render_site_files
    from dmlexplainer.builder.processes import exit_on_termination_signals

    exit_on_termination_signals()
    site_url = _normalize_site_url(url) if url else ""
    start_time = time.perf_counter()
    read_manifest(output_directory)  # refuses an unusable directory before the slow work
    site = build_site(find_scene_directories(extra_scenes_directory))
    publish_files(output_directory, render_site_files(site, site_url, include_solutions))
    elapsed_seconds = time.perf_counter() - start_time
    print(f"Built {len(site.scenes)} scenes into {output_directory} in {elapsed_seconds:.1f} s.", flush=True)


def serve_site(
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    output_directory: OutputDirectoryOption = _DEFAULT_OUTPUT_DIRECTORY,
    extra_scenes_directory: ScenesOption = None,
) -> None:
    """Build the site, serve it on 127.0.0.1, and rebuild when a source changes."""
    from dmlexplainer.builder.output.server import bind_server, rebuild_on_change

    server = bind_server(output_directory, port)  # refuses a busy port before the build
    build_static_site(output_directory, extra_scenes_directory)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"Serving at http://127.0.0.1:{server.server_port}/ (Ctrl+C stops it)", flush=True)
    build_arguments = ["--out", str(output_directory)]
    if extra_scenes_directory:
        build_arguments += ["--scenes", str(extra_scenes_directory)]
    rebuild_on_change(build_arguments, extra_scenes_directory)


def export_single_file(
    output_path: Annotated[Path, Option("--out", metavar="FILE", help="Ends in .html, .svg, .png or .csv.")],
    slug: Annotated[str | None, Argument(help="A scene. Without one, the whole explainer.")] = None,
    assignments: SetOption = None,
    step: Annotated[int | None, Option(metavar="N", help="The same as --set step=N.")] = None,
    table_name: Annotated[
        str | None, Option("--table", metavar="NAME", help="Which table a .csv holds.")
    ] = None,
    extra_scenes_directory: ScenesOption = None,
    include_solutions: SolutionsOption = True,
) -> None:
    """Write one self-contained live HTML file, or a scene's figure or data."""
    from dmlexplainer.builder.output.export import export_file
    from dmlexplainer.builder.processes import exit_on_termination_signals

    exit_on_termination_signals()
    parameters = parse_assignments(assignments) | ({} if step is None else {"step": str(step)})
    note = export_file(slug, output_path, parameters, extra_scenes_directory, table_name, include_solutions)
    print(f"Wrote {output_path} ({output_path.stat().st_size / 1e6:.2f} MB).{note}")


def _normalize_site_url(url: str) -> str:
    """Return the URL of the site's directory, with a final slash. Raise `Refusal` if `url` is not one."""
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise Refusal("--url must be the address of the site’s directory, such as https://example.org/dml/.")
    return url.removesuffix("index.html").rstrip("/") + "/"
