"""The three browser engines: finding them, installing them, and opening a tab in each.

The system's browser is preferred, and Playwright's build of the engine is the fallback.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pyvirtualdisplay.display import Display
from selenium import webdriver

from tools.browser import find_chromium, get_playwright
from tools.tabs import WINDOW_SIZE, PlaywrightTab, SeleniumTab, Tab

GECKODRIVER_PREFIX = Path(sys.prefix) / "gecko"
DEBIAN_PACKAGES = {
    "chromium": ["chromium"],
    "firefox": ["firefox-esr"],
    "webkit": ["webkit2gtk-driver", "xvfb"],
}
ENGINES = list(DEBIAN_PACKAGES)


def find_executables(engine: str) -> list[str] | None:
    """Return the paths of the system's browser and its driver, or None if any is missing."""
    executables = {
        "chromium": [find_chromium()],
        "firefox": [shutil.which("firefox-esr") or shutil.which("firefox"), _find_geckodriver()],
        "webkit": [
            next(map(str, Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")), None),
            shutil.which("WebKitWebDriver"),
            shutil.which("Xvfb"),
        ],
    }[engine]
    return [path for path in executables if path] if all(executables) else None


def _find_geckodriver() -> str | None:
    return shutil.which("geckodriver") or shutil.which("geckodriver", path=GECKODRIVER_PREFIX / "bin")


def is_available(engine: str) -> bool:
    return bool(find_executables(engine)) or Path(getattr(get_playwright(), engine).executable_path).exists()


@contextmanager
def open_tab(engine: str, home_directory: Path) -> Iterator[Tab]:
    """Launch `engine` and yield a tab. The profile and the downloads go in `home_directory`."""
    executables = find_executables(engine)
    with ExitStack() as stack:
        if engine == "chromium" or not executables:
            browser = getattr(get_playwright(), engine).launch(executable_path=executables and executables[0])
            yield PlaywrightTab(stack.enter_context(browser).new_context().new_page())
        elif engine == "firefox":
            yield SeleniumTab(
                stack.enter_context(_launch_firefox(*executables, home_directory)), home_directory
            )
        else:
            display = stack.enter_context(Display(size=WINDOW_SIZE, manage_global_env=False))
            yield SeleniumTab(
                stack.enter_context(_launch_webkit(*executables[:2], home_directory, display.env())),
                home_directory,
            )


def _launch_firefox(browser: str, driver: str, home_directory: Path) -> webdriver.Firefox:
    options = webdriver.FirefoxOptions()
    options.binary_location = browser
    options.add_argument("-headless")
    options.enable_bidi = False
    options.set_preference("browser.download.folderList", 2)  # 2 selects browser.download.dir
    options.set_preference("browser.download.dir", str(home_directory))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("browser.download.viewableInternally.enabledTypes", "")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def _launch_webkit(
    browser: str, driver: str, home_directory: Path, environment: dict[str, str]
) -> webdriver.WebKitGTK:
    options = webdriver.WebKitGTKOptions()
    options.binary_location = browser
    options.add_argument("--automation")
    inherited_environment = {
        name: value for name, value in environment.items() if not name.startswith("XDG_")
    }
    service = webdriver.WebKitGTKService(driver, env=inherited_environment | {"HOME": str(home_directory)})
    return webdriver.WebKitGTK(options=options, service=service)


def install_browsers() -> None:
    """Install missing browsers with apt if root, and geckodriver from conda-forge; else use Playwright's."""
    packages = [
        package for engine in ENGINES if not find_executables(engine) for package in DEBIAN_PACKAGES[engine]
    ]
    if packages and hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-y", "-qq", *packages], check=True, stdout=subprocess.DEVNULL)
    if not _find_geckodriver() and shutil.which("micromamba"):
        subprocess.run(
            ["micromamba", "create", "-yq", "-p", GECKODRIVER_PREFIX, "-c", "conda-forge", "geckodriver"],
            check=True,
        )
    for engine in (engine for engine in ENGINES if not is_available(engine)):
        is_required = engine == "chromium" or bool(os.environ.get("CI"))
        subprocess.run([sys.executable, "-m", "playwright", "install", engine], check=is_required)


if __name__ == "__main__":
    install_browsers()
