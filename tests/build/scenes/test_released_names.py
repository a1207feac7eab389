"""Backward compatibility with version 0.1.0, whose scenes, steps, controls and readouts are in released.json."""

import json
from pathlib import Path

import pytest

from support.built_site import read_scene_asset, read_scene_config

RELEASED_SCENES = json.loads(Path(__file__).with_name("released.json").read_text())


@pytest.mark.parametrize("slug", RELEASED_SCENES)
def test_scene_keeps_its_released_steps_readouts_and_controls(site, slug):
    released, config = RELEASED_SCENES[slug], read_scene_config(site, slug)
    assert len(config["steps"]) == released["steps"]
    assert set(released["readouts"].split()) <= read_scene_asset(site, slug)["result"]["readouts"].keys()

    defaults = config["view"] | config["settings"]
    for name, released_control in released["controls"].items():
        control = config["controls"][name]
        assert defaults[name] == released_control["default"]
        assert set(released_control.get("options", [])) <= set(control.get("options", []))
        assert control.get("min", 0) <= released_control.get("min", 0)
        assert control.get("max", 0) >= released_control.get("max", 0)
