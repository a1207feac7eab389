"""A reader's file stays in memory, and choosing it again restores its roles."""

import pytest

from tools.browser import find_chromium, get_playwright

from support.pages import PageSession
from support.tables import make_customers, to_csv_bytes, to_xlsx_bytes
from support.upload_form import submit_file, wait_for_analysis

pytestmark = pytest.mark.xdist_group("privacy")
GET_CHOICES = """() => {
    const kinds = [...document.querySelectorAll("[data-column]")].map(m => [m.value, m.dataset.column]);
    const pairs = [...new FormData(document.forms[0]), ...kinds];
    return pairs.filter(pair => pair.every(Boolean)).map(pair => pair.join("="));
}"""


@pytest.fixture(scope="module")
def page(browser_profile, site_url):
    session = PageSession(browser_profile, f"{site_url}/your-data.html")
    yield session.page
    session.close()


def choose_file(page, data, name):
    page.evaluate("document.querySelector('dml-upload').dataset.state = ''")
    page.set_input_files("[type=file]", {"name": name, "mimeType": "text/csv", "buffer": data})
    page.wait_for_selector("dml-upload[data-state=ready]")
    return page.evaluate(GET_CHOICES)


def test_uploaded_data_is_absent_from_browser_profile_on_disk(site_url, tmp_path):
    table = make_customers().rename(columns={"sales": "canary_outcome"})
    table["offer"] = table["offer"].map({0: "canary_without", 1: "canary_with"})
    context = get_playwright().chromium.launch_persistent_context(tmp_path, executable_path=find_chromium())
    page = context.new_page()
    page.set_default_timeout(90_000)
    page.goto(f"{site_url}/your-data.html")
    submit_file(
        page,
        to_csv_bytes(table),
        "canary_outcome",
        controls=["age"],
        name="canary.csv",
        treated="canary_with",
    )
    assert wait_for_analysis(page) == "done"
    page.evaluate("history.replaceState({ ...history.state, control: 'positive_control' }, '')")
    page.wait_for_timeout(3000)  # Chromium writes its session files after 2.5 s
    assert page.evaluate("indexedDB.databases()") == []
    context.close()

    def find_files_containing(text):
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        return [p for p in files if any(text.encode(e) in p.read_bytes() for e in ("utf-8", "utf-16-le"))]

    assert find_files_containing("positive_control")
    assert find_files_containing("canary") == []


def test_any_page_deletes_legacy_upload_storage(open_page, site_url):
    page = open_page(f"{site_url}/glossary.html").page
    page.evaluate(
        """() => new Promise((resolve) => {
            history.replaceState({ upload: { work: "cells" }, jumped: true }, "");
            const request = indexedDB.open("dmlexplainer");
            request.onupgradeneeded = () => request.result.createObjectStore("files").put("cells", 1);
            request.onsuccess = () => resolve(request.result.close());
        })"""
    )
    page.reload()
    page.evaluate("new Promise(resolve => indexedDB.deleteDatabase('barrier').onsuccess = () => resolve())")
    assert page.evaluate("indexedDB.databases()") == []
    assert page.evaluate("history.state") == {"jumped": True}


def test_links_open_a_new_tab_and_the_report_stays(page):
    page.get_by_role("button", name="Weekly ad spend").click()
    assert wait_for_analysis(page) == "done"
    assert page.locator("a[href]:not([href^='#'], [target=_blank])").count() == 0
    with page.context.expect_page() as new_tab:
        page.click("nav [href='glossary.html']")
    new_tab.value.close()
    assert page.is_visible(".headline")


def test_reload_discards_file_and_restores_sheet_and_roles(page):
    data = to_xlsx_bytes(First=make_customers().add_prefix("first_"), Second=make_customers())
    submit_file(
        page, data, controls=["income"], name="book.xlsx", sheet="Second", estimand="ate", treated="1"
    )
    expected = [choice for choice in page.evaluate(GET_CHOICES) if choice != "treated=1"]
    page.reload()
    assert page.get_attribute("dml-upload", "data-state") == "empty"
    assert choose_file(page, data, "book.xlsx") == expected
    assert page.text_content(".restored-note").endswith("set these again: Treated value.")
    assert page.is_visible("[name=treated]")
    edited = to_xlsx_bytes(
        First=make_customers().add_prefix("first_"), Second=make_customers().assign(note="new")
    )
    assert choose_file(page, edited, "book.xlsx") == expected
