"""Every wrong name in a scene's files stops the build, with a message that gives its file and line."""

import pytest

from dmlexplainer import Refusal
from dmlexplainer.builder.content.scene_builder import build_scenes

from support.example_scenes import copy_edited_scene


@pytest.mark.parametrize(
    ("file_name", "old_text", "new_text", "expected_message"),
    [
        ("figure.py", "$sales", "$sals", "no column “sals”. Did you mean “sales”?"),
        ("figure.py", '"days"', '"dais"', "no table “dais”. Did you mean “days”?"),
        ("figure.py", '"One cycle"', '"{t.perod}"', "no readout “perod”. Did you mean “period”?"),
        ("figure.py", '"One cycle"', "\"{t['per' + 'od']}\"", "a label reads “undefined”"),
        ("figure.py", 'opacity="named"', 'opacity="namd"', "no parameter “namd”. Did you mean “named”?"),
        ("figure.py", 'opacity="named"', 'opacity="mn(1, named)"', "Unrecognized function: mn"),
        ("figure.py", '"faint"', '"feint"', "no colour “feint”. Did you mean “faint”?"),
        ("figure.py", 'color="faint"', 'colour="faint"', "no property “colour”. Did you mean “color”?"),
        ("figure.py", '"middle"', '"midle"', "no parameter “midle”. Did you mean “middle”?"),
        ("figure.py", "strength:Q", "strenght:Q", "no column “strenght”. Did you mean “strength”?"),
        ("figure.py", '{"period"', '{"peroid"', "no readout “peroid”. Did you mean “period”?"),
        ("figure.py", "year.bracket", "year.braket", "no name “braket”. Did you mean “bracket”?"),
        ("figure.py", "year.bracket", "yaer.bracket", "no name “yaer”. Did you mean “year”?"),
        ("figure.py", "strength:Q", "strength", "without a type"),
        (
            "figure.py",
            'opacity="named")',
            'opacity="named"); year.point(1, 1, drag={"noise": "pointer.yy"})',
            "no coordinate “yy”",
        ),
        ("figure.py", "mark_bar(", 'mark_bar(stroke="biasd", ', "no colour “biasd”"),
        ("figure.py", ".mark_bar(", '.transform_loess("cycls", "strength").mark_bar(', "no column “cycls”"),
        (
            "figure.py",
            ".mark_bar(",
            '.add_params(alt.selection_point(fields=["cycls"])).mark_bar(',
            "no column “cycls”",
        ),
        ("simulate.py", "def simulate(", "def simulate(nois, ", "no setting “nois”. Did you mean “noise”?"),
        ("scene.md", "Drag the dots", r"\(\thtea\)", r"no TeX command “\thtea”"),
        ("scene.md", "Drag the dots", '{{ live("r.period - 1", ".2ff") }}', "invalid format: .2ff"),
        ("scene.md", "Drag the dots", '{{ live("(r.period - 1") }}', "cannot work out “(r.period - 1”"),
        ("scene.md", "named=1", "nmed=1", "no view parameter “nmed”. Did you mean “named”?"),
        ("scene.md", "named=1", 'controls="nois"', "no control “nois”. Did you mean “noise”?"),
        ("scene.md", "named=1", 'show="wave"', "no panel “wave”. Did you mean “waves”?"),
        ("scene.md", "{period}", "{perid}", "no readout “perid”. Did you mean “period”?"),
        ("scene.md", "r.period }}", "r.perid }}", "no readout “perid”. Did you mean “period”?"),
        ("scene.md", "- 28", "- 30", "is false at the default settings"),
        ("scene.md", "Drag the dots", "[Drag]{.modle}", "no colour “modle”. Did you mean “model”?"),
        ("scene.md", "Drag the dots", "[confunder](?)", "no glossary entry “confunder”"),
        ("scene.md", "Drag the dots", '{{ preset("Go", late=9) }}', "late cannot be '9'"),
    ],
)
def test_scene_error_is_reported_at_its_line(tmp_path, file_name, old_text, new_text, expected_message):
    location = copy_edited_scene("tides", tmp_path, file_name, old_text, new_text)
    with pytest.raises(Refusal) as exception_info:
        build_scenes({"tides": tmp_path / "tides"})
    message = str(exception_info.value)
    assert message.startswith(location) and expected_message in message
