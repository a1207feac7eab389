"""The lab in Chromium. test_engines_lab.py has the tests that run in every engine."""

import io
import math
from urllib.parse import parse_qsl, urlsplit

import pytest
from pypdf import PdfReader

from dmlexplainer.builder.content.scene_text import encode_query
from dmlexplainer.scene import run

from support.cli import run_cli_successfully
from support.pages import LabDriver, PageSession

pytestmark = pytest.mark.xdist_group("lab")
ESTIMATE_PREFIX = "def estimate(y, d, X):\n    return "


@pytest.fixture(scope="module")
def lab(browser_profile, site_url):
    session = PageSession(browser_profile, f"{site_url}/lab.html?runs=10")
    yield LabDriver(session.page)
    session.close()


def test_editor_shows_generated_code_until_edited(lab):
    lab.scene.set_controls(learner="neighbours", cross_fit=False).wait_until_idle()
    assert "Neighbours(k=2)" in lab.text and "cross_fit" not in lab.text
    lab.editor.fill("# mine")
    lab.scene.set_controls(learner="lines").wait_until_idle()
    lab.click_button("Reset").scene.wait_until_idle()
    assert lab.text == "# mine"
    assert "Bumps" in lab.click_button("Match switches").text
    assert lab.click_button("Undo").text == "# mine"


def test_freehand_stroke_sets_curve_and_reruns_user_code(lab):
    code = ESTIMATE_PREFIX + "d @ y / (d @ d), 0.1"
    lab.run_code(code)
    knots = [handle.bounding_box() for handle in lab.page.locator("[data-panel=revenue] .knot").all()]
    level = knots[6]["y"] + 22
    lab.page.mouse.move(knots[0]["x"] + 22, level)
    lab.page.mouse.down()
    for i in range(2, 13, 2):  # faster than a knot at a time
        lab.page.mouse.move(knots[i]["x"] + 22, level + 50 * math.sin(math.pi * i / 12))
    lab.page.mouse.up()
    lab.page.wait_for_function("document.querySelector('[name=revenue_12]').value < 0")
    shown = lab.scene.wait_until_idle().readouts
    link = dict(parse_qsl(urlsplit(lab.page.get_attribute(".own-page", "href")).query))
    knot_heights = [float(link[f"revenue_{i}"]) for i in range(2, 13)]
    assert max(knot_heights) < 0 and is_sorted(knot_heights[:6], reverse=True) and is_sorted(knot_heights[5:])
    assert shown["yours_mean"] == pytest.approx(run("lab", **link, code=code).readouts["yours_mean"])
    lab.editor.fill(code + " # edited")
    assert "yours_mean" not in lab.click_button("Reset").scene.wait_until_idle().readouts


def is_sorted(values, reverse=False):
    return values == sorted(values, reverse=reverse)


def test_stopped_run_is_marked_outdated_after_edit(lab):
    lab.editor.fill("import time\n" + ESTIMATE_PREFIX + "time.sleep(1) or 4, 1")
    lab.click_button("Run").page.wait_for_selector("[data-readout=yours_mean]")
    lab.editor.fill(ESTIMATE_PREFIX + "9, 1")
    assert lab.click_button("Stop").scene.wait_until_idle().readouts["yours_mean"] == 4
    assert "before this edit" in lab.scene.get_text(".run-status")


def test_exception_highlights_its_line_and_output_is_escaped(lab):
    code = "print('<img src=x onerror=alert(1)>')\n" + ESTIMATE_PREFIX + "{}['<b>']"
    assert "yours_mean" not in lab.run_code(code)
    assert lab.scene.get_text(".output") == "<img src=x onerror=alert(1)>\n"
    assert "line 3, in estimate" in lab.scene.get_text(
        ".error-output"
    ) and "KeyError: '<b>'" in lab.scene.get_text(".error-output")
    assert lab.page.locator("[data-editor] :is(img, .error-output b)").count() == 0
    assert (lab.scene.get_text(".error-line"), lab.text) == ("    return {}['<b>']", code)


@pytest.mark.parametrize(
    ("code", "expected_text"),
    [
        ("a = []\nwhile True: a.append(bytes(10**7))", "out of memory"),
        ("import os\nos.abort()", "crashed Python"),
    ],
)
def test_interpreter_crash_is_reported_and_code_is_kept(lab, code, expected_text):
    assert "regression_mean" in lab.run_code(code)
    assert expected_text in lab.scene.get_text(".error-output") and lab.text == code


def test_user_code_imports_full_library_in_fresh_interpreter(lab):
    imports = """import bisect, collections.abc, csv, dataclasses, decimal, fractions, heapq
import importlib.metadata, json.tool, logging, pprint, statistics, string, timeit, unittest, urllib.parse
import numpy as np, numpy.testing
from dmlexplainer.estimators import matching, did
from dmlexplainer.learners.stacking.stack import *
"""
    first = imports + "np.left = 7\n" + ESTIMATE_PREFIX + "statistics.mean(np.fft.rfft([1, 2]).real), 1"
    assert lab.run_code(first)["yours_mean"] == 1
    assert (
        lab.run_code("import numpy as np\n" + ESTIMATE_PREFIX + "getattr(np, 'left', 2), 1")["yours_mean"]
        == 2
    )


def test_link_code_does_not_run_automatically_and_persists_after_reload(open_page, site_url):
    code = "while True: print('ran')"
    lab = LabDriver(open_page(f"{site_url}/lab.html?runs=10#{encode_query({'code': code})}").page)
    lab.scene.wait_until_live().set_controls(theta=1).wait_until_idle()
    assert (lab.text, lab.scene.get_text(".output"), lab.scene.state) == (code, "", "live")
    lab.click_button("Run").page.wait_for_function(
        "document.querySelector('.output').textContent.includes('left out')"
    )
    lab.click_button("Stop").scene.wait_until_idle()
    lab.editor.fill("# later")
    lab.page.reload()
    lab.editor.wait_for()
    assert lab.text == "# later"


@pytest.mark.full
def test_exported_lab_runs_its_code_offline(open_page, tmp_path):
    code = f"code={ESTIMATE_PREFIX}3, 1"
    run_cli_successfully("export", "lab", "--set", "runs=10", "--set", code, "--out", tmp_path / "lab.html")
    lab = LabDriver(open_page((tmp_path / "lab.html").as_uri(), offline=True).page)
    assert "yours_mean" not in lab.scene.wait_until_live().readouts
    assert lab.run_code()["yours_mean"] == 3


def test_lab_is_keyboard_operable_on_phone(open_page, site_url):
    phone = {"width": 360, "height": 700, "has_touch": True, "is_mobile": True}
    lab = LabDriver(open_page(f"{site_url}/scenes/lab.html?runs=10#code=x+%3D+3", **phone).page)
    keys = lab.page.keyboard
    lab.page.locator(".knot").first.focus()
    for key in ("ArrowRight", "End"):
        keys.press(key)
    assert lab.page.input_value("[name=spend_2]") == "4"
    lab.editor.tap()
    # A racing clock uses up the editor's time for parsing, as a busy phone would.
    lab.page.evaluate("() => { const now = Date.now; let n = 0; Date.now = () => now() + (n += 4); }")
    keys.press("Control+End")
    keys.type("\ndef estimate(y, d, X):\nreturn x, 1")
    keys.press("Control+Enter")
    assert lab.scene.wait_until_idle().readouts["yours_mean"] == 3
    for key in ("Escape", "Tab"):
        keys.press(key)
    assert lab.page.evaluate("document.activeElement.textContent") == "Run"
    assert lab.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_problem_solutions_print_only_when_selected(open_page, site_url):
    page = open_page(f"{site_url}/problems.html").page

    def extract_printed_text():
        return "".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)

    page.locator(".solution summary").first.click()
    assert (extract_printed_text().count("Hint"), extract_printed_text().count("Solution")) == (13, 0)
    page.check("[name=solutions]")
    assert extract_printed_text().count("Solution") == 13 and "quarter" in extract_printed_text()
