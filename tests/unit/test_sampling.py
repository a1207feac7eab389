"""A `sample` pattern that selects nothing must be reported, or its test would silently not run."""

import pytest

from support.sampling import find_unmatched_alternatives

CASE_IDS = ["firefox-index", "webkit-part-3", "webkit-index", "ten_stores"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("firefox-|webkit-(?!part-3)|ten", []),
        (".*(stores?|schools)$", ["schools"]),
        (".*(store|index)$", ["store"]),
        ("(?!lab)", ["lab"]),
    ],
)
def test_find_unmatched_alternatives_lists_each_that_matches_no_case(pattern, expected):
    assert find_unmatched_alternatives(pattern, CASE_IDS) == expected
