"""Chromium and a plain static server, for the tests, the benchmarks and the screenshots."""

import atexit
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Playwright, sync_playwright

IS_SCENE_IDLE = "s => !s.matches('[data-busy], [data-stale], [data-state=loading], [data-state=running]')"
"""Whether a scene has finished simulating and drawing."""

DISABLED_FEATURES = """WebUIOmniboxPopup WebUIOmniboxAimPopup AimEnabled LensOverlay PreconnectToSearch
    MediaRouter OptimizationHints NetworkTimeServiceQuerying HttpsUpgrades PaintHolding
    DestroyProfileOnBrowserClose AvoidUnnecessaryBeforeUnloadCheckSync AvoidCorsURLLoaderRestartOnRedirect"""
"""The first two cost a second of processor time for each window. The rest are from Playwright's own list,
which this one replaces."""


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@cache
def get_playwright() -> Playwright:
    """Return this process's Playwright instance: a process can start only one."""
    instance = sync_playwright().start()
    atexit.register(instance.stop)
    return instance


def launch_chromium(*flags: str) -> Browser:
    return get_playwright().chromium.launch(
        executable_path=find_chromium(),
        args=[f"--disable-features={','.join(DISABLED_FEATURES.split())}", *flags],
    )


class _RequestHandler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments: Any, policy: str, **options: Any) -> None:
        self.policy = policy
        super().__init__(*arguments, **options)

    def end_headers(self) -> None:
        if self.policy:
            self.send_header("Content-Security-Policy", self.policy)
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Suppress the access log."""


@contextmanager
def serve_directory(directory: Path, policy: str = "") -> Iterator[str]:
    """Serve `directory` on localhost and yield its URL. `policy`, if given, is sent as the CSP header."""
    handler = partial(_RequestHandler, directory=str(directory), policy=policy)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
