"""The development server: serves the site on 127.0.0.1, and rebuilds it when a source changes."""

import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from watchfiles import watch

from dmlexplainer.builder.paths import PACKAGE_DIRECTORY
from dmlexplainer.builder.processes import create_process_group
from dmlexplainer.errors import Refusal
from dmlexplainer.resources import get_content_directory

_WATCHED_CONTENT = ("scenes", "templates", "site", "notebooks")


class _RequestHandler(SimpleHTTPRequestHandler):
    # On Windows, Python reads MIME types from the registry, where other programs may have changed them.
    extensions_map = {".css": "text/css", ".html": "text/html", ".js": "text/javascript"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Suppress the log of requests."""


class _ExclusivePortServer(ThreadingHTTPServer):
    # On POSIX, SO_REUSEADDR only allows a port that was just closed. On Windows it would share one in use.
    allow_reuse_address = sys.platform != "win32"
    allow_reuse_port = False


def bind_server(site_directory: Path, port: int) -> ThreadingHTTPServer:
    """Bind a server for `site_directory` to `port`. It answers no request until `serve_forever` is called."""
    try:
        return _ExclusivePortServer(
            ("127.0.0.1", port), partial(_RequestHandler, directory=str(site_directory))
        )
    except OSError as error:
        raise Refusal(f"Could not serve on port {port}: {error.strerror}. Choose another --port.") from error


def rebuild_on_change(build_arguments: Sequence[str], extra_scenes_directory: Path | None) -> None:
    """Run `dmlexplainer build BUILD_ARGUMENTS` after every change to a source file, until interrupted.

    Each build is a new process, so that it imports edited modules. If it fails, the last good site stays.
    """
    watched_directories = [PACKAGE_DIRECTORY, *(get_content_directory() / name for name in _WATCHED_CONTENT)]
    if extra_scenes_directory:
        watched_directories.append(extra_scenes_directory)
    for _ in watch(*watched_directories, raise_interrupt=False):
        # SIGTERM lets an interrupted build remove its temporary files.
        with create_process_group("TERM") as group_id:
            command = [sys.executable, "-m", "dmlexplainer", "build", *build_arguments]
            subprocess.Popen(command, process_group=group_id).wait()
