"""Fixtures for the tests that run in all three browser engines."""

import os

import pytest

from tools import engines
from tools.browser import serve_directory
from tools.tabs import PlaywrightTab, wait_until

from support.pages import PageSession

ENGINE_PARAMETERS = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in engines.ENGINES]


@pytest.fixture(scope="session", params=ENGINE_PARAMETERS)
def tab(request, tmp_path_factory):
    """A `Tab` in each engine. A missing engine fails in CI, and is skipped elsewhere."""
    engine = request.param
    if not engines.is_available(engine):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{engine} is not installed.")
    if engine == "chromium":
        session = PageSession(request.getfixturevalue("browser_profile"), "about:blank")
        yield PlaywrightTab(session.page)
        session.close()
    else:
        with engines.open_tab(engine, tmp_path_factory.mktemp(engine)) as browser_tab:
            yield browser_tab


@pytest.fixture
def open_sandboxed_frame(tab, tmp_path):
    """A function that enters a sandboxed frame, in a cross-origin page that handles Canvas's resize message.

    The frame stays short enough to be seen whole above WebKit's download bar, or its driver's clicks miss.
    """
    with serve_directory(tmp_path) as host_url:

        def open_frame(source, sandbox="allow-scripts"):
            (tmp_path / "index.html").write_text(
                "<!doctype html><script>onmessage = ({ data }) => data.subject === 'lti.frameResize' && "
                "(document.querySelector('iframe').height = Math.min(560, data.height))</script>"
                f'<iframe sandbox="{sandbox}" width=1000 height=200 src="{source}"></iframe>'
            )
            tab.goto(host_url.replace("127.0.0.1", "localhost"))
            # WebKit's driver can return before the frame has its document. The resize shows that it has.
            wait_until(lambda: tab.evaluate("() => document.querySelector('iframe[src]')?.height > 400"))
            tab.enter_frame()
            tab.wait_for_selector(".live-chart svg")
            wait_until(lambda: tab.evaluate("() => innerHeight > 400"))

        yield open_frame
