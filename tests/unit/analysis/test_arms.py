"""A treatment with several arms."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from dmlexplainer import Refusal
from dmlexplainer.analysis import estimate
from dmlexplainer.scene import stream

ARM_EFFECTS = (0, 1, 3, 2)


def draw_arms(labels):
    """Return a frame whose four arms have `labels` and `ARM_EFFECTS`. A higher `x` gets a later arm."""
    rng = stream(0)
    x = rng.standard_normal(2400)
    arm = np.digitize(0.6 * x + rng.standard_normal(2400), [-0.7, 0, 0.7])
    y = 10 + 2 * x + np.array(ARM_EFFECTS)[arm] + rng.standard_normal(2400)
    return pd.DataFrame({"y": y, "d": np.array(labels)[arm], "x": x})


@cache
def estimate_arm_alone(arm):
    """Return the analysis of only the rows in the baseline and in `arm`, as a binary treatment."""
    table = draw_arms(range(4)).query("d in (0, @arm)")
    result = estimate(table.assign(d=table.d == arm), "y", "d", ["x"])
    assert result.n == len(table)
    return result


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (["No e-mail", "a", "b", "c"], {}),
        (["z", "a", "b", "c"], {"untreated": "Z"}),
        (["", "a", "b", "c"], {"untreated": "blank"}),
        ([0, 1, 2, 3], {"untreated": 0}),
        ([0, 1, 2, 3], {"categories": ["d"]}),
    ],
)
def test_each_arm_is_compared_with_baseline_on_their_own_rows(labels, options):
    result = estimate(draw_arms(labels), "y", "d", ["x"], **options)
    assert [effect["name"] for effect in result.effects] == list(map(str, labels[1:]))
    assert (result.estimate, result.ci) == (result.effects[0]["estimate"], result.effects[0]["ci"])
    for arm, effect in enumerate(result.effects, start=1):
        expected = estimate_arm_alone(arm)
        assert (effect["estimate"], effect["se"], effect["n"]) == (expected.estimate, expected.se, expected.n)
        assert abs(effect["estimate"] - ARM_EFFECTS[arm]) < 3 * effect["se"]


def test_arms_and_baseline_are_never_guessed():
    assert estimate(draw_arms([0, 1, 2, 3]), "y", "d", ["x"]).estimand == "plr"
    with pytest.raises(Refusal, match=r"compared with: “a”, “b”, “c”, “z”\? Name it \(--untreated\)"):
        estimate(draw_arms(["z", "a", "b", "c"]), "y", "d", ["x"])
    table = draw_arms(["control", "a", "b", "c"])
    assert [effect["name"] for effect in estimate(table, "y", "d", ["x"], treated="b").effects] == ["b"]
    table.loc[5, "d"] = "contorl"
    with pytest.raises(Refusal, match="“contorl” on row 6, an arm of only 1 row"):
        estimate(table, "y", "d", ["x"])
