"""The worker's warm-up request has no visible effect."""

import json

from dmlexplainer.scene import monte_carlo
from dmlexplainer.worker import session


def send_request(request_type):
    request = {"type": request_type, "name": "spend_scorecard", "settings": {"seed": 1, "runs": 20}}
    return list(session.handle_request(json.dumps(request)))


def test_warmup_sends_only_empty_messages_and_changes_no_result():
    assert set(send_request("warmup")) == {"{}"}
    messages_after_warmup = send_request("tables")
    monte_carlo.get_completed_runs.cache_clear()

    assert [json.loads(message)["type"] for message in messages_after_warmup] == ["result"]
    assert messages_after_warmup == send_request("tables")
