"""The lab in Chromium, Firefox and WebKit."""

import pytest

from dmlexplainer.builder.content.scene_text import encode_query, read_lab_code
from dmlexplainer.scene import run
from tools.browser import serve_directory
from tools.tabs import wait_until

from support.pages import read_documented_csp
from support.tab_assertions import wait_for_readouts


def run_lab_code(tab):
    tab.wait_for_selector(".cm-content")
    tab.click("[data-action=run]")
    tab.wait_for_selector("[data-readout=yours_mean], .error-output:not(:empty)")
    assert tab.get_text(".error-output") == ""
    return wait_for_readouts(tab, "lab")


@pytest.mark.sample("firefox")
def test_lab_runs_from_file_url_and_share_link_reproduces_readouts(tab, site):
    settings = {"learner": "neighbours", "ridge_for_spend": True, "cross_fit": False, "runs": 40}
    tab.goto(f"{(site / 'lab.html').as_uri()}?{encode_query(settings)}")
    solved = read_lab_code("folds_solved.py").replace(
        "np.arange(len(X))", "np.random.default_rng().permutation(len(X))"
    )
    replace_editor_text(tab, solved)
    tab.wait_for_selector(".cm-line:nth-child(20)")
    readouts = run_lab_code(tab)
    assert (readouts["switches_mean"], readouts["yours_mean"]) == pytest.approx((0.25, 0.5), abs=0.03)
    assert readouts["yours_mean"] == pytest.approx(run("lab", runs=40, code=solved).readouts["yours_mean"])
    tab.goto(tab.evaluate("() => document.querySelector('.own-page').href"))
    assert run_lab_code(tab) == readouts


def replace_editor_text(tab, text):
    tab.wait_for_selector(".cm-content")
    tab.click(".cm-content")
    tab.evaluate(
        "text => { document.execCommand('selectAll'); document.execCommand('insertText', false, text) }", text
    )


@pytest.mark.sample("firefox|webkit")
def test_draft_persists_and_sandbox_warns_of_missing_storage(tab, site_url, open_sandboxed_frame):
    problem_link = f"{site_url}/lab.html?runs=10#code=%23+starter&problem=12"
    tab.goto(problem_link)
    replace_editor_text(tab, "# solution")
    tab.wait_for_selector("[data-draft=start-over]:enabled")
    tab.goto(f"{site_url}/glossary.html")
    for reopen in (tab.go_back, lambda: tab.goto(problem_link)):
        reopen()
        tab.wait_for_selector(".cm-content")
        assert tab.get_text(".cm-content") == "# solution"
    tab.evaluate("() => { location.hash = 'code=%23+other' }")
    assert wait_until(lambda: tab.get_text(".cm-content") == "# other")
    tab.evaluate("() => history.back()")
    assert wait_until(lambda: tab.get_text(".cm-content") == "# solution")
    open_sandboxed_frame(f"{site_url}/scenes/lab.html?runs=10")
    tab.wait_for_selector(".storage-warning:not([hidden])")


@pytest.mark.sample("chromium|firefox")
def test_user_code_has_no_network_access_and_can_be_stopped(tab, site):
    code = """import js
request = js.XMLHttpRequest.new()
try:
    request.open("GET", "ADDRESS/index.html", False)
    request.send()
    print("reached")
except Exception as error:
    print("refused")
while True: pass"""
    with serve_directory(site, read_documented_csp() + "; connect-src *") as host_url:
        tab.goto(
            f"{host_url}/scenes/lab.html?runs=10#{encode_query({'code': code.replace('ADDRESS', host_url)})}"
        )
        tab.wait_for_selector(".cm-content")
        tab.click("[data-action=run]")
        tab.wait_for_selector(".output:not(:empty)")
        assert tab.get_text(".output") == "refused\n"
        tab.click("[data-action=stop]")
        assert "yours_mean" not in wait_for_readouts(tab, "lab")
