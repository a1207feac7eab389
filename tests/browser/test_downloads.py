"""A download that stalls offers Retry, and one that a deployment has removed advises a reload."""

import re

import pytest

from support.pages import LabDriver


def open_with_stalled_asset(open_page, url, asset):
    """Returns a page whose requests for `asset` get no response, except retries, and their routes."""
    routes = []

    def stall_requests(page):
        page.clock.install()
        page.route(re.compile(rf"/assets/{asset}\.\w+\.js$"), lambda route: routes.append(route))

    page = open_page("about:blank", isolated=True, setup=stall_requests).page
    page.goto(url, wait_until="domcontentloaded")
    return page, routes


def wait_for_retry(page):
    retry = page.get_by_role("button", name="Retry")
    for _ in range(300):
        if retry.is_visible():
            return retry
        page.wait_for_timeout(200)
        page.clock.fast_forward(5000)
    raise TimeoutError("Retry did not appear.")


@pytest.mark.parametrize("recovery", ["retry", "late arrival"])
@pytest.mark.sample("retry")
def test_stalled_runtime_download_recovers_by_retry_or_late_response(open_page, site_url, recovery):
    page, routes = open_with_stalled_asset(open_page, f"{site_url}/scenes/naive-slope.html", "app-0")
    page.get_by_text(re.compile(r"Downloading Python, once: 9\d%")).wait_for()
    retry = wait_for_retry(page)
    assert "stalled" in page.text_content("dml-scene[data-state=error] .status")
    if recovery == "retry":
        retry.click()
    else:
        routes[0].continue_()
    page.wait_for_selector("dml-scene[data-state=live]")
    assert not retry.is_visible()


def test_stalled_editor_download_offers_retry(open_page, site_url):
    page, _ = open_with_stalled_asset(open_page, f"{site_url}/lab.html?runs=10", "lab")
    wait_for_retry(page).click()
    assert "def estimate" in LabDriver(page).text


@pytest.mark.parametrize(
    ("url", "asset", "message"),
    [
        ("scenes/naive-slope.html", "numpy-1", "[data-state=error] .status"),
        ("scenes/learners.html", "scene-learners", "[data-state=error] .status"),
        ("lab.html", "lab", ".note:not(:empty)"),
        ("your-data.html", "samples", "[data-state=error] .message"),
    ],
)
def test_missing_asset_message_advises_reload(open_page, site_url, url, asset, message):
    def remove_asset(page):
        page.route(f"**/assets/{asset}.*", lambda route: route.fulfill(status=404))

    page = open_page(f"{site_url}/{url}", setup=remove_asset).page
    if asset == "samples":
        page.get_by_role("button", name="Weekly ad spend").click()
    assert "reload" in page.text_content(message).lower()
