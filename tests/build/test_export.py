"""The subcommand `export`, for each format."""

import csv
from xml.etree import ElementTree

import pytest
from PIL import Image

from dmlexplainer.builder.output.export import export_file

from support.cli import run_cli_successfully
from support.example_scenes import EXAMPLE_DIRECTORY, copy_edited_scene


def read_svg_text(path):
    return " ".join("".join(ElementTree.parse(path).getroot().itertext()).split())


def test_scene_exports_as_svg_png_and_csv_at_the_given_settings(tmp_path):
    for extension in ("svg", "png", "csv"):
        output_path = tmp_path / f"figure.{extension}"
        run_cli_successfully(
            "export", "naive-slope", "--set", "theta=1.5", "--out", output_path, in_process=True
        )
    assert "Truth 1.50" in read_svg_text(tmp_path / "figure.svg")
    assert len(Image.open(tmp_path / "figure.png").getcolors(10**6)) > 500
    with (tmp_path / "figure.csv").open() as file:
        assert sum(float(row["spend"]) < 9 for row in csv.DictReader(file)) == 500


@pytest.mark.parametrize(
    ("slug", "parameters", "expected_phrases"),
    [
        ("real-data", {"estimand": "ate"}, ["its estimate is meaningless", "The placebo fails"]),
        ("playground", {}, ["17.7 pp", "DR’s average", "its coverage"]),
        ("slope-morph", {"step": "3"}, ["and the slope is 0.17", "Week 100"]),
        ("sensitivity", {"step": "1", "seed": "3"}, ["We estimate"]),
    ],
)
@pytest.mark.sample("(?!real-data)")
def test_svg_has_the_text_of_every_panel(tmp_path, slug, parameters, expected_phrases):
    export_file(slug, tmp_path / "figure.svg", parameters)
    text = read_svg_text(tmp_path / "figure.svg")
    assert [phrase for phrase in expected_phrases if phrase not in text] == []


def test_svg_has_literal_text_and_added_altair_layers(tmp_path):
    trend = 'alt.Chart("days").mark_line().encode(x="day:Q", y="sales:Q").transform_loess("day", "sales")'
    ticks = 'alt.Chart("days").mark_tick().encode(x="day:Q")'
    added_lines = f'year.note("Cost in $k")\nyear.add({trend} + {ticks})\n'
    copy_edited_scene("tides", tmp_path, "figure.py", "year.bracket", added_lines + "year.bracket")
    export_file("tides", tmp_path / "figure.svg", {}, tmp_path)
    assert "Cost in $k" in read_svg_text(tmp_path / "figure.svg")
    assert (tmp_path / "figure.svg").read_text().count("<path") > 2 * 365


def test_png_has_a_white_background(tmp_path):
    export_file("two-seasons", tmp_path / "figure.png", {})
    assert Image.open(tmp_path / "figure.png").convert("RGB").getpixel((2, 2)) == (255, 255, 255)


def test_csv_has_every_row_and_the_note_lists_the_other_tables(tmp_path):
    assert "--table also takes “seasons”, “readouts”" in export_file("two-seasons", tmp_path / "days.csv", {})
    header, *rows = (tmp_path / "days.csv").read_text().splitlines()
    assert (header, len(rows)) == ("high,spend,orders,usual_spend,usual_orders", 1000)


def test_html_runs_an_altair_panel_a_draggable_curve_and_a_numeric_choice_live(tmp_path, open_page):
    output_path = tmp_path / "tides.html"
    run_cli_successfully(
        "export", "tides", "--scenes", EXAMPLE_DIRECTORY, "--out", output_path, in_process=True
    )
    session = open_page(f"{output_path.as_uri()}?noise=2.0")
    page, scene = session.page, session.get_scene().wait_until_live()
    assert (scene.get_text(".note"), scene.find_text_defects()) == ("", [])
    assert "With noise of 2," in scene.get_step_text(1) and "That is the real one" in scene.get_step_text(1)
    page.locator("[data-panel=waves] .mark-rect.role-mark path").nth(12).hover()
    assert "cycles: 13" in page.locator("[data-panel=waves] .tooltip:not(:empty)").inner_text()
    for _ in range(4):
        page.locator(".drag-handle").nth(1).press("Shift+ArrowDown")
    assert "The trend has drowned" in scene.wait_until_idle().get_step_text(1)
    assert (page.input_value("[name=middle]"), session.errors) == ("-3", [])


def test_explainer_can_be_exported_without_solutions(site, tmp_path):
    problems = (site / "problems.html").read_text()
    assert problems.count('id="problem-') == problems.count(">Hint<") == problems.count(">Solution<") == 13
    run_cli_successfully("export", "--no-solutions", "--out", tmp_path / "students.html", in_process=True)
    html = (tmp_path / "students.html").read_text()
    assert html.count('id="problem-') == html.count(">Hint<") == 13
    for solution_text in (">Solution<", ">Answer<", "A perfect model of spend", "guess[held]+%3D+model"):
        assert solution_text not in html
