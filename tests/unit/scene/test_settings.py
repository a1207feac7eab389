"""Parsing, validation and serialisation of settings."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dmlexplainer import Refusal
from dmlexplainer.scene import Choice, Number, Switch
from dmlexplainer.scene.settings import deserialize_setting, resolve_settings, serialize_setting

SETTINGS = {
    "count": Number("", 5, 1, 10, 1),
    "slope": Number("", 0.5, -1, 1, 0.1),
    "option": Choice("", "a", {"a": "", 2: ""}),
    "switch": Switch("", True),
}


@given(
    name=st.sampled_from(list(SETTINGS)),
    value=st.one_of(st.text(), st.floats(), st.integers(), st.floats(-2, 11).map(str), st.none()),
)
def test_resolve_settings_returns_valid_values_or_a_one_line_refusal(name, value):
    try:
        values = resolve_settings(SETTINGS, {name: value})
    except Refusal as refusal:
        assert SETTINGS[name].allowed in str(refusal)
        assert "\n" not in str(refusal)
        return
    assert values["count"] in range(1, 11)
    assert -1 <= values["slope"] <= 1
    assert values["option"] in ("a", 2)
    assert json.loads(json.dumps(values)) == values


def test_resolve_settings_parses_text():
    values = resolve_settings(SETTINGS, {"count": "3.0", "option": "2.0", "switch": "Off"})

    assert json.dumps(values) == '{"count": 3, "slope": 0.5, "option": 2, "switch": false}'


@pytest.mark.parametrize("name", SETTINGS)
def test_serialize_setting_round_trips_through_json(name):
    serialized = json.dumps(serialize_setting(SETTINGS[name]))

    assert deserialize_setting(json.loads(serialized)) == SETTINGS[name]
