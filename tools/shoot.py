"""Screenshots of every step of the named scenes (default: all), as contact sheets in _shots/.

Usage: python -m tools.shoot [--width 1200] [--dark] [--query 'n=125'] [SLUG ...], after a build into _site/.
"""

import argparse
import io
import json
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tools.browser import IS_SCENE_IDLE, launch_chromium

SITE_DIRECTORY, OUTPUT_DIRECTORY = Path("_site").resolve(), Path("_shots")
GET_FIGURE_BOUNDS = """() => {
    const getBounds = (selector) => document.querySelector(selector).getBoundingClientRect();
    const [top, end] = [".titles", ".panel-frame"].map(getBounds);
    return { x: top.x - 6, y: top.y - 4, width: top.width + 12, height: end.bottom - top.y + 8 };
}"""


def capture_steps(page: Page, slug: str, query: str, last_only: bool) -> list[Image.Image]:
    """Return a screenshot of the figure at each step of the scene `slug`, opened with `query`."""
    page.goto(f"{(SITE_DIRECTORY / 'scenes' / slug).as_uri()}.html?{query}")
    scene = page.locator("dml-scene")
    screenshots = []
    steps = len(json.loads(scene.get_attribute("data-config") or "")["steps"])
    for step in range(steps):
        if step:
            page.keyboard.press("ArrowRight")
        if last_only and step < steps - 1:
            continue
        page.wait_for_selector(".chart.active .live-chart")
        page.wait_for_function(IS_SCENE_IDLE, arg=scene.element_handle(), timeout=120_000)
        screenshots.append(Image.open(io.BytesIO(page.screenshot(clip=page.evaluate(GET_FIGURE_BOUNDS)))))
    return screenshots


def save_contact_sheets(screenshots: list[Image.Image], name: str) -> None:
    """Save the screenshots as grids of three rows, in files called `name`-1.png and so on."""
    width, column_count = screenshots[0].width + 6, max(1, 2400 // (screenshots[0].width + 6))
    for number, group in enumerate(
        screenshots[i : i + 3 * column_count] for i in range(0, len(screenshots), 3 * column_count)
    ):
        height = max(screenshot.height for screenshot in group) + 6
        sheet = Image.new(
            "RGB", (min(column_count, len(group)) * width, height * -(-len(group) // column_count)), "grey"
        )
        for i, screenshot in enumerate(group):
            sheet.paste(screenshot, (i % column_count * width, i // column_count * height))
        sheet.save(OUTPUT_DIRECTORY / f"{name}-{number + 1}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slugs", nargs="*")
    parser.add_argument("--width", type=int, default=1200)
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--last", action="store_true", help="only the last step")
    parser.add_argument("--query", default="")
    options = parser.parse_args()
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    with launch_chromium() as browser:
        page = browser.new_page(
            viewport={"width": options.width, "height": 844},
            color_scheme="dark" if options.dark else "light",
            reduced_motion="reduce",
        )
        page.on("console", lambda message: print(page.url, message.text))
        page.on("pageerror", lambda error: print(page.url, error))
        slugs = options.slugs or sorted(path.stem for path in (SITE_DIRECTORY / "scenes").glob("*.html"))
        screenshots = [
            screenshot
            for slug in slugs
            for screenshot in capture_steps(page, slug, options.query, options.last)
        ]
    save_contact_sheets(screenshots, f"{options.width}{'-dark' * options.dark}")


if __name__ == "__main__":
    main()
