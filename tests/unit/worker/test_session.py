"""The messages with which the worker's Python answers the page."""

import json
import pickle

import numpy as np

from dmlexplainer.scene import monte_carlo
from dmlexplainer.worker.session import handle_request, merge_draws


def draw_uniform(generators):
    return {"value": np.array([generator.random() for generator in generators])}


def collect_messages(**request):
    messages = map(json.loads, handle_request(json.dumps({"name": "naive_slope", **request})))
    return [message for message in messages if message]


def test_scene_request_ends_with_a_result_at_its_settings():
    *_, message = collect_messages(type="scene", settings={"theta": 1.5})
    assert message["type"] == "result"
    assert message["result"]["settings"] == {"theta": 1.5}
    assert message["result"]["readouts"]["truth"]["value"] == 1.5


def test_invalid_setting_is_a_refusal():
    (message,) = collect_messages(type="scene", settings={"theta": "many"})
    assert (message["type"], message["line"]) == ("refusal", 0)
    assert "theta" in message["message"]


def test_unexpected_exception_is_an_error():
    assert collect_messages(type="scene") == [{"type": "error", "message": "KeyError: 'settings'"}]


def test_draws_of_a_shared_study_merge_in_run_order():
    plan = monte_carlo.StudyPlan(draw_uniform, 7, (), ())
    for message in collect_messages(type="study", study=pickle.dumps((plan, np.arange(5))).hex()):
        merge_draws(message["draws"])
    expected_values = [monte_carlo.stream(7, run).random() for run in range(5)]
    assert monte_carlo.get_completed_runs(plan).get_draws(5)["value"].tolist() == expected_values
