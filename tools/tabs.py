"""One interface to a browser tab, implemented with Playwright and with Selenium."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import Page
from selenium.common.exceptions import ElementNotInteractableException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.webdriver import WebDriver

WINDOW_SIZE = 1440, 900
TIMEOUT_SECONDS = 90
POLL_INTERVAL_SECONDS = 0.1
_IS_READY_FOR_CLICK = """async (selector) => {
    const element = document.querySelector(selector);
    window.awaitingClick = true;
    element.addEventListener("click", () => (window.awaitingClick = false), { once: true });
    const getPosition = () => JSON.stringify([element.getBoundingClientRect(), innerHeight]);
    element.scrollIntoView({ block: "center" });
    const before = getPosition();
    await new Promise((resolve) => setTimeout(resolve, 200));
    return window.awaitingClick && getPosition() === before;
}"""
"""Selenium, unlike Playwright, would click where an element was a moment ago, and not notice the miss."""


def wait_until(predicate: Callable[[], Any]) -> Any:
    """Poll `predicate` and return its first truthy value. Raise `TimeoutError` after `TIMEOUT_SECONDS`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (value := predicate()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(POLL_INTERVAL_SECONDS)
    return value


class Tab(ABC):
    """Clicks and key presses are native events. Scripts are JavaScript functions of one argument."""

    @abstractmethod
    def goto(self, url: str) -> None: ...

    @abstractmethod
    def go_back(self) -> None: ...

    @abstractmethod
    def enter_frame(self) -> None:
        """From here on, act inside the page's one frame."""

    @abstractmethod
    def follow_link(self, link: str) -> None:
        """Clicks a link that opens a new tab, and moves to that tab."""

    @abstractmethod
    def evaluate(self, script: str, argument: Any = None) -> Any: ...

    @abstractmethod
    def click(self, selector: str) -> None: ...

    @abstractmethod
    def press_key(self, key: str) -> None:
        """The key is named as in KeyboardEvent: ArrowRight, Enter."""

    @abstractmethod
    def choose_file(self, selector: str, path: Path) -> None: ...

    @abstractmethod
    def download_file(self, selector: str) -> bytes:
        """Click `selector`, and return the contents of the file that it downloads."""

    def wait_for_selector(self, selector: str) -> None:
        wait_until(lambda: self.evaluate("s => !!document.querySelector(s)", selector))

    def get_text(self, selector: str) -> str:
        return str(self.evaluate("s => document.querySelector(s).textContent", selector))


class PlaywrightTab(Tab):
    def __init__(self, page: Page) -> None:
        self.page = page
        page.set_viewport_size({"width": WINDOW_SIZE[0], "height": WINDOW_SIZE[1]})
        self.frame = self.page.main_frame

    def goto(self, url: str) -> None:
        self.page.goto(url)
        self.frame = self.page.main_frame

    def go_back(self) -> None:
        self.page.go_back()

    def enter_frame(self) -> None:
        (self.frame,) = self.frame.child_frames

    def follow_link(self, link: str) -> None:
        with self.page.context.expect_page() as new_tab:
            self.click(link)
        self.page.close()
        self.page, self.frame = new_tab.value, new_tab.value.main_frame
        self.page.wait_for_load_state()

    def evaluate(self, script: str, argument: Any = None) -> Any:
        return self.frame.evaluate(script, argument)

    def click(self, selector: str) -> None:
        self.frame.click(selector)

    def press_key(self, key: str) -> None:
        self.page.keyboard.press(key)

    def choose_file(self, selector: str, path: Path) -> None:
        self.frame.set_input_files(selector, path)

    def download_file(self, selector: str) -> bytes:
        with self.page.expect_download() as download:
            self.click(selector)
        return download.value.path().read_bytes()


class SeleniumTab(Tab):
    def __init__(self, driver: WebDriver, download_directory: Path) -> None:
        self.driver, self.download_directory = driver, download_directory
        driver.set_window_size(*WINDOW_SIZE)
        driver.set_script_timeout(TIMEOUT_SECONDS)

    def goto(self, url: str) -> None:
        self.driver.switch_to.default_content()
        if "#" in url:  # Firefox's driver would take it for a jump, and not wait for the new page
            self.driver.get("about:blank")
        self.driver.get(url)

    def go_back(self) -> None:
        self.driver.back()

    def enter_frame(self) -> None:
        self.driver.switch_to.frame(0)

    def follow_link(self, link: str) -> None:
        before = set(self.driver.window_handles)
        self.click(link)
        (new_tab,) = wait_until(lambda: set(self.driver.window_handles) - before)
        self.driver.close()
        self.driver.switch_to.window(new_tab)
        self.driver.set_window_size(*WINDOW_SIZE)
        wait_until(lambda: self.evaluate("() => location.host && document.readyState === 'complete'"))

    def evaluate(self, script: str, argument: Any = None) -> Any:
        return self.driver.execute_script(f"return ({script})(arguments[0])", argument)

    def click(self, selector: str) -> None:
        def try_click() -> bool:
            if self.evaluate(_IS_READY_FOR_CLICK, selector):
                with suppress(ElementNotInteractableException):
                    self.driver.find_element("css selector", selector).click()
            return not self.evaluate("() => window.awaitingClick")

        wait_until(try_click)

    def press_key(self, key: str) -> None:
        ActionChains(self.driver).send_keys(getattr(Keys, key.upper().replace("ARROW", ""))).perform()

    def choose_file(self, selector: str, path: Path) -> None:
        self.driver.find_element("css selector", selector).send_keys(str(path))

    def download_file(self, selector: str) -> bytes:
        def list_complete_downloads() -> set[Path]:
            files = [
                path for path in self.download_directory.iterdir() if path.suffix in (".html", ".png", ".csv")
            ]
            return {path for path in files if path.stat().st_size}

        before = list_complete_downloads()
        self.click(selector)
        (path,) = wait_until(lambda: list_complete_downloads() - before)
        return bytes(path.read_bytes())
