"""Page objects for the browser tests, and facts about the site's scenes and pages."""

import json
import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from dmlexplainer.builder.content.scene_builder import STORY_PAGES, get_scene_parts
from dmlexplainer.resources import get_content_directory
from dmlexplainer.scene.simulation import Simulation, find_scene_directories
from tools.browser import IS_SCENE_IDLE

SIMULATIONS = {slug: Simulation(directory) for slug, directory in find_scene_directories().items()}
LIVE_SLUGS = [slug for slug in get_scene_parts() if not SIMULATIONS[slug].is_precomputed]
PAGE_NAMES = [*STORY_PAGES, "problems", "your-data", "teach", "glossary", "licences"]
RUNTIME_ASSET_PATTERN = re.compile(r"/assets/(worker|glue|wasm|stdlib|numpy|app)[.-]")
FIND_TEXT_DEFECTS = (Path(__file__).parent / "find_text_defects.js").read_text()
SET_CONTROL = """(scene, [name, value]) => {
    const input = [...scene.querySelectorAll(`input[name="${name}"]`)]
        .find(i => i.type !== "radio" || i.value === String(value));
    if (input.type === "checkbox") input.checked = value;
    else if (input.type === "radio") input.checked = true;
    else input.value = value;
    input.dispatchEvent(new Event("change", { bubbles: true }));
}"""


def read_documented_csp():
    """Return the content security policy that the manual tells hosts to send."""
    manual = (get_content_directory() / "docs" / "embedding.md").read_text()
    return " ".join(re.search(r"Content-Security-Policy:([^`]+)", manual)[1].split())


def inject_script(script):
    """Return a `setup` callback for `PageSession` that runs `script` first in each frame and worker."""
    in_workers = f"""Worker = class extends Worker {{
        constructor(address, options) {{
            super(address.replace(",", (comma) => comma + encodeURIComponent({json.dumps(script)})), options);
        }}
    }};"""
    return lambda page: page.add_init_script(script + in_workers)


def get_reduced_runs(slug):
    """Return settings with enough runs to draw a sampling distribution, and the fewest for a slow scene."""
    simulation = SIMULATIONS[slug]
    if "runs" not in simulation.settings:
        return {}
    return {"runs": 10 if simulation.stored_settings else 20}


def compute_native_readouts(slug, settings):
    """Return the scene's readouts under CPython, as a value that equals any within 1e-6 of them."""
    readouts = SIMULATIONS[slug].run(settings).readouts
    return pytest.approx({name: float(value) for name, value in readouts.items()}, abs=1e-6)


def list_page_slugs(page_name):
    return [slug for slug in get_scene_parts() if get_page_name(slug) == page_name]


def get_page_name(slug):
    return STORY_PAGES[get_scene_parts()[slug]]


class PageSession:
    """A page opened at `url`, with a record of its console errors and its requests.

    Args:
        profile: The `BrowserProfile`.
        python: If false, the requests for the Python runtime fail.
        setup: Called with the page before it navigates.
        isolated: Whether to use a new browser context, as a test must if it changes the context's clock or
            routes. Any of `context_options`, such as `has_touch`, implies it.
    """

    def __init__(
        self,
        profile,
        url,
        width=1440,
        height=900,
        python=True,
        setup=None,
        isolated=False,
        reduced_motion="reduce",
        color_scheme="light",
        **context_options,
    ):
        self.is_isolated = isolated or bool(context_options)
        if self.is_isolated:
            self.page = profile.browser.new_context(**context_options).new_page()
        else:
            if python:
                profile.warm_up_python()
            self.page = profile.open_page()
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.emulate_media(reduced_motion=reduced_motion, color_scheme=color_scheme)
        self.page.set_default_timeout(90_000)
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._record_console_message)
        self.page.on("request", lambda request: self.requests.append(request))
        if not python:
            self.page.route(RUNTIME_ASSET_PATTERN, lambda route: route.abort())
        if setup:
            setup(self.page)
        self.page.goto(url)

    def _record_console_message(self, message):
        if message.type in ("error", "warning"):
            self.errors.append(message.text)

    def get_scene(self, slug=None):
        return SceneDriver(self.page, slug)

    @property
    def hosts(self):
        return {urlsplit(request.url).netloc for request in self.requests if request.url.startswith("http")}

    @property
    def runtime_requests(self):
        return [request for request in self.requests if RUNTIME_ASSET_PATTERN.search(request.url)]

    def close(self):
        (self.page.context if self.is_isolated else self.page).close()


class SceneDriver:
    """The scene `slug` in a page or frame; by default, its first. Actions return the driver, for chaining."""

    def __init__(self, page, slug=None):
        self.page = page
        self.element = page.wait_for_selector(f"dml-scene[name={slug}]" if slug else "dml-scene")
        self.config = json.loads(self.element.get_attribute("data-config"))

    @property
    def state(self):
        return self.element.get_attribute("data-state")

    @property
    def status(self):
        return self.get_text(".status span")

    @property
    def readouts(self):
        pairs = self.element.eval_on_selector_all(
            "output", "all => all.map(o => [o.dataset.readout, o.dataset.value])"
        )
        return {name: float(value) for name, value in pairs}

    @property
    def snapshot(self):
        """The visible panels' marks and text as one string, independent of the order of drawing."""
        html = self.element.eval_on_selector_all(
            ".panel.active",
            """all => all.map(p => p.querySelector(".live-chart") ?? p)
                .flatMap(p => [...p.querySelectorAll("path, line, text, p, output")])
                .filter(e => e.getAttribute("opacity") !== "0")
                .flatMap(e => {
                    const rest = [...e.attributes].filter(a => a.name != "d").map(a => a.name + a.value);
                    const shapes = (e.getAttribute("d") ?? "").split("M");
                    return shapes.slice(+(shapes.length > 1)).map(d => d + rest.sort() + e.textContent);
                }).sort()""",
        )
        return re.sub(r"clip\d+|(?<=\.\d\d)\d+", "", "".join(html))

    def get_text(self, selector):
        return self.element.query_selector(selector).text_content()

    def click(self, selector):
        self.element.eval_on_selector(selector, "e => e.click()")
        return self

    def wait_for_selector(self, selector):
        self.page.wait_for_function("([s, selector]) => s.matches(selector)", arg=[self.element, selector])
        return self

    def wait_until_idle(self):
        self.page.wait_for_function(IS_SCENE_IDLE, arg=self.element)
        return self

    def wait_until_drawn(self):
        self.page.wait_for_function(
            "s => !s.matches('[data-busy]') && !s.querySelector('.chart.active:not(:has(.live-chart))')",
            arg=self.element,
        )
        return self

    def wait_until_live(self):
        self.element.eval_on_selector(".free-play", "e => e.scrollIntoView({ block: 'center' })")
        return self.wait_for_selector("[data-state=live]").wait_until_idle()

    def set_controls(self, **values):
        for name, value in values.items():
            self.element.evaluate(SET_CONTROL, [name, value])
        return self

    def go_to_step(self, step):
        """Go to `step`, counting from 1: by its button in an embed, and by scrolling in the story."""
        if len(self.config["steps"]) == 1:
            self.element.scroll_into_view_if_needed()
        elif "embed" in self.element.get_attribute("class"):
            self.click(f'[data-step-index="{step - 1}"]')
        else:
            self.element.eval_on_selector(
                f'[data-step="{step}"]',
                """card => {
                    const pinned = card.closest("dml-scene").querySelector(".pinned");
                    const figureLeft = pinned.getBoundingClientRect().left;
                    const isBelowFigure = figureLeft < card.getBoundingClientRect().right;
                    const expectedTop = isBelowFigure ? pinned.offsetHeight + 36 : 0.3 * innerHeight;
                    scrollBy(0, card.getBoundingClientRect().top - expectedTop);
                }""",
            )
            self.wait_for_selector(f':has([data-step="{step}"].active)')
        return self.wait_until_drawn()

    @property
    def steps(self):
        return range(1, len(self.config["steps"]) + 1)

    def get_step_text(self, step):
        """Return the text of `step`, without the conditional phrases that are hidden."""
        return self.element.eval_on_selector(
            f'[data-step="{step}"] .step-text',
            "e => { e = e.cloneNode(true); e.querySelectorAll('[hidden]').forEach(h => h.remove()); "
            "return e.textContent }",
        )

    def find_text_defects(self):
        return self.element.evaluate(FIND_TEXT_DEFECTS)


class LabDriver:
    """The lab in `page`, which may be a frame."""

    def __init__(self, page):
        self.page, self.scene = page, SceneDriver(page, "lab")
        self.editor = page.get_by_role("textbox", name="Your Python")

    def click_button(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        return self

    def run_code(self, code=None):
        if code is not None:
            self.editor.fill(code)
        return self.click_button("Run").scene.wait_until_idle().readouts

    @property
    def text(self):
        self.editor.wait_for()
        return "\n".join(self.page.locator(".cm-line").all_text_contents())


def list_extreme_values(control, value):
    """Return the control's minimum and maximum, or its options, except `value`."""
    if control["type"] == "number":
        return [end for end in (control["min"], control["max"]) if end != value]
    return [option for option in control.get("options", (True, False)) if option != value]
