"""A student's work in the lab survives navigation, links, other tabs and a move to another browser."""

import json
import re
from html import unescape

import pytest

from dmlexplainer.builder.content.scene_text import encode_query, read_lab_code
from dmlexplainer.resources import get_content_directory
from dmlexplainer.studies.lab.curves import PRESET_SHAPES
from tools.browser import serve_directory

from support.pages import RUNTIME_ASSET_PATTERN, LabDriver

pytestmark = pytest.mark.xdist_group("drafts")


@pytest.fixture
def page(open_page):
    """A page in a new browser profile, without Python or the charts, which the editor does not need."""
    page = open_page("about:blank", isolated=True).page
    for pattern in (RUNTIME_ASSET_PATTERN, "**/assets/vega.*"):
        page.context.route(pattern, lambda route: route.abort())
    return page


def open_lab(page, site_url, url="lab.html"):
    page.goto("about:blank")
    page.goto(f"{site_url}/{url}")
    return LabDriver(page)


def open_second_tab(page, site_url, url="lab.html"):
    return open_lab(page.context.new_page(), site_url, url)


def get_problem_link(page, site_url, number):
    problems = page.request.get(f"{site_url}/problems.html").text()
    return unescape(re.search(rf'id="problem-{number}".*?"to-lab" href="([^"]+)"', problems, re.DOTALL)[1])


def open_problem(page, site_url, number):
    return open_lab(page, site_url, get_problem_link(page, site_url, number))


def download_work(lab):
    with lab.page.expect_download() as download:
        lab.click_button("Download all")
    return json.loads(download.value.path().read_text())


def get_stored_code(lab):
    return {draft["id"]: draft["code"] for draft in download_work(lab)["drafts"]}


def upload_work(lab, text):
    lab.editor.wait_for()
    lab.page.eval_on_selector(".drafts [role=status]", "status => status.textContent = ''")
    file = {"name": "work.json", "mimeType": "application/json", "buffer": text.encode()}
    lab.page.set_input_files(".drafts [type=file]", file)
    return lab.page.wait_for_selector(".drafts [role=status]:not(:empty)").text_content()


def read_documented_work():
    """The manual's example of format version 1. Every later release must open it."""
    return re.search(
        r"```json\n(.*?)```", (get_content_directory() / "docs" / "lab.md").read_text(), re.DOTALL
    )[1]


def test_each_problem_and_the_free_lab_has_its_own_draft(page, site_url):
    open_problem(page, site_url, 9).editor.fill("# nine")
    assert open_problem(page, site_url, 10).text == read_lab_code("learner.py")
    open_problem(page, site_url, 5).editor.fill("# five")
    page.click("nav [href='lab.html']")
    assert "cross_fit" in LabDriver(page).text
    LabDriver(page).editor.fill("# free")
    assert [open_problem(page, site_url, number).text for number in (9, 5)] == ["# nine", "# five"]
    page.click("nav [href='lab.html']")
    lab = LabDriver(page)
    assert lab.text == "# free"
    page.get_by_label("Draft", exact=True).select_option("problem-9")
    assert lab.click_button("Undo").text == "# nine"
    page.reload()
    assert LabDriver(page).text == "# nine"
    assert get_stored_code(LabDriver(page)) == {"lab": "# free", "problem-5": "# five", "problem-9": "# nine"}


def get_settings(page):
    return [page.input_value(f"[name={name}]") for name in ("n", "spend_3")]


@pytest.mark.parametrize("fragment", ["", "#code=%23+template"])
def test_each_link_has_its_own_draft_and_reset_returns_to_its_settings(page, site_url, fragment):
    first_link = f"lab.html?n=200&spend_3=1{fragment}"
    lab = open_lab(page, site_url, first_link)
    starter = lab.text
    lab.editor.fill("# first")
    lab.scene.set_controls(n=1000, spend_3=2)
    lab = open_lab(page, site_url, f"scenes/lab.html?n=300&spend_3=-1{fragment}")
    assert lab.text == starter
    lab.editor.fill("# second")
    lab = open_lab(page, site_url, first_link)
    assert (lab.text, get_settings(page)) == ("# first", ["1000", "2"])
    page.select_option(".drafts select", label=page.text_content("option:has-text('# second')"))
    lab.scene.set_controls(n=400)
    assert (lab.click_button("Reset").text, get_settings(page)) == ("# second", ["300", "-1"])


def test_back_and_forward_within_the_page_open_each_draft_with_its_own_settings(page, site_url):
    lab = open_lab(page, site_url)
    lab.editor.fill("# free")
    page.wait_for_url("**free")
    page.evaluate("location.hash = 'code=%23+starter&problem=12'")
    page.get_by_text("# starter").wait_for()
    lab.editor.fill("# twelve")
    page.wait_for_url("**twelve")
    page.go_back()
    page.get_by_text("# free").wait_for()
    lab.scene.set_controls(n=1000)
    page.wait_for_url("**n=1000*")
    page.go_forward()
    page.get_by_text("# twelve").wait_for()
    lab.editor.fill("# twelve, edited")
    stored = {draft["id"]: (draft["code"], draft["settings"]) for draft in download_work(lab)["drafts"]}
    assert stored == {"lab": ("# free", "n=1000"), "problem-12": ("# twelve, edited", "")}


def test_second_tab_never_overwrites_a_draft(page, site_url):
    first, stale = open_lab(page, site_url), open_second_tab(page, site_url)
    stale.editor.wait_for()
    first.editor.fill("# first")
    stale.page.locator(".drafts option", has_text="Free lab ·").wait_for(state="attached")
    stale.editor.fill("# stale")
    assert get_stored_code(stale) == {"lab": "# first", "lab.2": "# stale"}
    concealed_parts = open_second_tab(page, site_url)
    assert concealed_parts.text == "# first"
    concealed_parts.editor.fill("# later")
    page.get_by_text("Another tab changed this draft").wait_for()
    for lab, expected in ((first, "# first"), (stale, "# stale"), (concealed_parts, "# later")):
        lab.page.reload()
        assert LabDriver(lab.page).text == expected


def test_embedded_lab_keeps_its_draft_and_a_sandbox_warns_first(page, site_url, tmp_path):
    source = f"{site_url}/scenes/lab.html#code=%23+starter"
    sandboxes = ("", 'sandbox="allow-scripts"')
    frames = (f'<iframe {sandbox} src="{source}" width=1200 height=700></iframe>' for sandbox in sandboxes)
    (tmp_path / "index.html").write_text("".join(frames))
    with serve_directory(tmp_path) as open_host_page:
        page.goto(open_host_page)
        for frame, is_sandboxed in zip(page.main_frame.child_frames, (False, True), strict=True):
            assert LabDriver(frame).text == "# starter"
            assert frame.get_by_text("Your code cannot be saved here").is_visible() == is_sandboxed
            LabDriver(frame).editor.fill("# typed")
            assert "·" in frame.text_content(".drafts option:checked")
        page.goto("about:blank")
        page.goto(open_host_page)
        assert LabDriver(page.main_frame.child_frames[0]).text == "# typed"


def test_upload_adds_to_the_drafts_and_replaces_none(page, site_url):
    documented = json.loads(read_documented_work())
    lab = open_problem(page, site_url, 9)
    assert upload_work(lab, read_documented_work()) == "Added to your drafts: Problem 9."
    assert lab.text == documented["drafts"][0]["code"]
    assert download_work(lab) == documented
    lab.editor.fill("# newer")
    assert upload_work(lab, read_documented_work()) == "Added to your drafts: Problem 9 (2)."
    assert "already" in upload_work(lab, read_documented_work())
    assert get_stored_code(lab) == {"problem-9": "# newer", "problem-9.2": documented["drafts"][0]["code"]}


def test_challenges_and_ticks_survive_a_reload(open_page, site_url):
    page = open_page(
        f"{site_url}/lab.html?runs=50&{encode_query(PRESET_SHAPES['shop'])}#code=&problem=7"
    ).page
    met_challenges, lab = page.locator(".challenges [data-met]"), LabDriver(page)
    assert (
        lab.scene.wait_until_live().readouts["met"] == 1
    )  # by the problem's own curves, so it is not stored
    page.get_by_label("Draft", exact=True).select_option("lab")
    lab.scene.set_controls(runs=100, subtract_spend=False).click("[data-set]:last-of-type").wait_until_idle()
    lab.run_code(read_lab_code("folds_solved.py"))
    assert "passed" in page.text_content(".drafts option:checked")
    page.route(RUNTIME_ASSET_PATTERN, lambda route: route.abort())
    lab = open_lab(page, site_url)
    assert lab.text == read_lab_code("folds_solved.py")
    assert "With spend flat, it is an experiment." in met_challenges.inner_text()
    assert "passed" in page.text_content(".drafts option:checked")
    for key, is_passed in (("x", False), ("Backspace", True)):
        lab.editor.press(key)
        assert ("passed" in page.text_content(".drafts option:checked")) == is_passed
