"""The Chromium profile that the browser tests share, so that Pyodide is compiled once and not for each page.

Compiling and optimising Pyodide's WebAssembly takes half of a live page's CPU time. V8 reuses a compiled
module within a process for as long as some page holds it. So the tests' pages open in one browser context,
whose pages share a renderer process, beside a tab that keeps a Python running.
"""

from urllib.parse import urlsplit

CHROMIUM_FLAGS = ["--process-per-site"]


class BrowserProfile:
    """Opens pages in the shared context of `browser`, for the site at `site_url`."""

    def __init__(self, browser, site_url):
        self.browser, self.site_url = browser, site_url
        self.context = browser.new_context()
        self.warm_page = None

    def warm_up_python(self):
        """Open the tab that holds the compiled modules, unless it is already open."""
        if self.warm_page is None:
            self.warm_page = self.context.new_page()
            self.warm_page.goto(f"{self.site_url}/scenes/slope-morph.html?runs=20")
            self.warm_page.wait_for_selector("dml-scene[data-state=live]", timeout=120_000)

    def open_page(self):
        """Return a new page, after deleting all that earlier pages stored for the site."""
        page = self.context.new_page()
        origin = urlsplit(self.site_url)._replace(path="").geturl()
        devtools = self.context.new_cdp_session(page)
        devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        devtools.detach()
        return page
