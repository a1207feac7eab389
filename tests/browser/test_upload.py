"""The page that analyses a reader's file, on real Pyodide."""

import json

import pandas as pd
import pytest

from benchmarks.designs import DESIGNS
from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.analysis.config import OPTIONS
from dmlexplainer.analysis.page import format_page_message
from dmlexplainer.analysis.report.memo import describe_method
from dmlexplainer.scene import stream

from support.accessibility import find_axe_violations
from support.cli import run_cli_successfully
from support.pages import FIND_TEXT_DEFECTS, PageSession
from support.tables import INPUT_CASES, make_customers, to_csv_bytes
from support.upload_form import submit_file, wait_for_analysis

pytestmark = pytest.mark.xdist_group("your-data")


@pytest.fixture(scope="module")
def session(browser_profile, site_url):
    session = PageSession(browser_profile, f"{site_url}/your-data.html")
    yield session
    session.close()


@pytest.mark.parametrize("name", INPUT_CASES)
@pytest.mark.sample("clean|semicolons|tabs|Windows|ambiguous|a workbook|a damaged|dates|several arms")
def test_uploaded_file_matches_native_result_or_refusal(session, name):
    case, page = INPUT_CASES[name], session.page
    submit_file(page, case.data, **case.arguments)
    try:
        native = estimate(case.data, **case.arguments)
    except Refusal as refusal:
        assert (wait_for_analysis(page), page.text_content(".message")) == (
            "error",
            format_page_message(refusal),
        )
        return
    assert wait_for_analysis(page) == "done", page.text_content(".message")
    assert float(page.get_attribute(".report", "data-estimate")) == pytest.approx(native.estimate, abs=1e-6)
    assert page.locator(".report li").all_text_contents() == list(map(format_page_message, native.messages))
    assert "--" not in page.text_content(".report")


@pytest.mark.parametrize(
    "name",
    [
        "threshold_interaction",
        "autocorrelated_panel",
        "staggered_adoption",
        "small_groups",
        "structurally_missing_control",
    ],
)
def test_each_model_matches_native_estimate_and_renders_cleanly(session, name):
    dataset, page = DESIGNS[name](stream(0)), session.page
    data, options = to_csv_bytes(pd.DataFrame(dataset.columns)), dataset.options | dataset.follow_up_options
    submit_file(page, data, "y", "d", dataset.controls, **options)
    assert wait_for_analysis(page) == "done", page.text_content(".message")
    native = estimate(data, "y", "d", dataset.controls, **options)
    assert float(page.get_attribute(".report", "data-estimate")) == pytest.approx(native.estimate, abs=1e-6)
    assert describe_method(native) in page.text_content(".report")
    assert page.locator(".report").evaluate(FIND_TEXT_DEFECTS) == []


@pytest.mark.parametrize(
    ("button", "file", "roles"),
    [
        ("Weekly ad spend", "spend.csv", ("revenue", "spend", "demand")),
        ("Win-back campaign", "campaign.csv", ("bought", "exposed", "intent,recency")),
    ],
)
def test_sample_file_matches_cli_estimate(session, site, button, file, roles):
    page = session.page
    page.evaluate("document.querySelector('dml-upload').dataset.state = ''")
    page.get_by_role("button", name=button).click()
    assert wait_for_analysis(page) == "done"
    options = [
        part for pair in zip(("--outcome", "--treatment", "--controls"), roles, strict=True) for part in pair
    ]
    printed = json.loads(run_cli_successfully("estimate", site / "samples" / file, *options, "--json"))
    assert float(page.get_attribute(".report", "data-estimate")) == pytest.approx(
        printed["estimate"], abs=1e-6
    )
    assert page.locator(".report svg").count() == 3
    for width in (360, 1440):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_timeout(400)
        assert page.locator(".report").evaluate(FIND_TEXT_DEFECTS) == []
    assert find_axe_violations(page) == []


def test_user_text_is_escaped_and_no_data_is_sent(session, open_page, tmp_path, site_url):
    page, markup = session.page, "<img src=x onerror=alert(1)>"
    table = make_customers().rename(columns={"age": markup})
    table["plan"] = table["plan"] + "</td><script>alert(1)</script>"
    submit_file(
        page,
        to_csv_bytes(table),
        controls=[markup, "plan"],
        by="plan",
        placebo="income",
        name=f"{markup}.csv",
    )
    assert wait_for_analysis(page) == "done"
    with page.expect_download() as download:
        page.click(".save")
    download.value.save_as(tmp_path / "report.html")
    saved = open_page((tmp_path / "report.html").as_uri(), offline=True)
    for report in (page.locator("dml-upload"), saved.page.locator("body")):
        assert report.locator("img, script").count() == 0
        assert markup in report.text_content()
        assert report.locator("svg:visible").count() == 3
    for request in (r for r in session.requests if r.url.startswith("http")):
        assert (request.method, request.post_data) == ("GET", None)
        assert request.url.startswith(site_url) and "?" not in request.url
    assert session.errors == []


def test_cancel_stops_analysis_and_page_stays_usable(session):
    page = session.page
    submit_file(page, to_csv_bytes(make_customers(60_000)), controls=["age", "income", "plan"])
    page.wait_for_function("document.querySelector('progress').value > 0")
    page.click(".cancel")
    assert (page.text_content(".message"), page.locator(".report *").count()) == ("Cancelled.", 0)
    submit_file(page, to_csv_bytes(make_customers()), controls=["age"])
    assert wait_for_analysis(page) == "done"


def test_option_labels_in_messages_exist_in_form(session):
    labels = {
        name: spec.form.label for name, spec in OPTIONS.items() if spec.form and spec.form.section == "more"
    }
    assert "trim" in labels
    for name, label in labels.items():
        assert session.page.text_content(f"details label:has([name={name}])").startswith(label)


def test_preview_shows_rows_and_column_types_can_be_overridden(session):
    page, table = session.page, make_customers().assign(zone=lambda t: t.age % 7, day="01Apr2016")
    data = b"a,b,c,d,e,f,g\n" + to_csv_bytes(table)
    page.evaluate("document.querySelector('dml-upload').dataset.state = ''")
    page.set_input_files("[type=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": data})
    page.wait_for_selector("dml-upload[data-state=ready]")
    page.fill("[name=header_row]", "2")
    page.press("[name=header_row]", "Tab")
    page.select_option("[name=outcome]", "sales")
    kinds = page.locator(".table-preview option:checked").all_text_contents()
    assert kinds == ["Amount", "Yes/no", "Amount", "Amount", "Category", "Amount", "Date"]
    assert page.locator(".table-preview tbody tr").first.locator("td").all_text_contents() == list(
        map(str, table.iloc[0])
    )
    page.select_option("[name=treatment]", "offer")
    page.get_by_label("Read zone as").select_option("categories")
    for name in ("age", "zone"):
        page.check(f"[name=controls][value={name}]")
    page.click("form .primary")
    assert wait_for_analysis(page) == "done"
    native = estimate(table, "sales", "offer", ["age", "zone"], categories=["zone"])
    assert float(page.get_attribute(".report", "data-estimate")) == pytest.approx(native.estimate, abs=1e-6)


def test_multiple_treatments_match_native_estimates(open_page, site_url, site):
    session = open_page(f"{site_url}/your-data.html")
    page = session.page
    page.get_by_role("button", name="Two channels").click()
    assert wait_for_analysis(page) == "done"
    assert not [r for r in session.requests if "/workbooks." in r.url]
    native = estimate(
        site / "samples" / "regions.csv", "sales", ["television", "search"], ["region", "week", "price"]
    )
    headlines = [f"+{effect['estimate']:.2f}" for effect in native.effects]
    assert page.locator(".headline b").all_text_contents() == headlines
    assert session.errors == []


@pytest.mark.parametrize(
    "action", ["[name=controls][value=demand]", ".cancel", "[data-sample='campaign.csv']"]
)
@pytest.mark.sample(".*cancel")
def test_superseded_report_is_not_displayed(open_page, site_url, action):
    page, held_routes = open_page(f"{site_url}/your-data.html").page, []
    page.route("**/assets/report.*", lambda route: held_routes.append(route))
    page.get_by_role("button", name="Weekly ad spend").click()
    while not held_routes:
        page.wait_for_timeout(100)
    page.click(action)
    held_routes[0].continue_()
    if "sample" in action:
        assert wait_for_analysis(page) == "done"
    page.wait_for_timeout(700)
    assert "revenue" not in page.text_content(".report")
    assert page.get_attribute("dml-upload", "data-state") == ("done" if "sample" in action else "ready")


def test_saved_report_is_responsive_and_has_no_links(session, open_page, tmp_path):
    page = session.page
    page.set_viewport_size({"width": 390, "height": 800})
    submit_file(page, to_csv_bytes(make_customers()), controls=["age"])
    assert wait_for_analysis(page) == "done"
    with page.expect_download() as download:
        page.click(".save")
    download.value.save_as(tmp_path / "report.html")
    assert "127.0.0.1" not in (tmp_path / "report.html").read_text()
    saved = open_page((tmp_path / "report.html").as_uri(), offline=True).page
    assert saved.locator("a").count() == 0
    for width, layout in ((1200, "wide"), (390, "narrow")):
        saved.set_viewport_size({"width": width, "height": 800})
        assert saved.locator(f".{layout} svg:visible").count() == saved.locator("svg:visible").count() == 3
        assert [chart.evaluate(FIND_TEXT_DEFECTS) for chart in saved.locator(f".{layout}").all()] == [[]] * 3
