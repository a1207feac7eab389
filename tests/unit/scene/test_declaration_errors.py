"""A scene's author gets an error as soon as a table or a setting is declared wrongly."""

import pytest

from dmlexplainer.scene import Choice, Result


def test_result_rejects_columns_of_different_lengths():
    with pytest.raises(ValueError, match="differ in length"):
        Result({"days": {"day": [1, 2], "sales": [3]}})


def test_choice_rejects_a_default_that_is_not_an_option():
    with pytest.raises(ValueError, match="must be one of 1, 3"):
        Choice("Noise", 2, {1: "Low", 3: "High"})
