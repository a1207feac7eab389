"""The `sample` marker, with which `make test` runs only some cases of a slow parametrised test."""

import re

import pytest


def find_unmatched_alternatives(pattern, case_ids):
    """Return the alternatives in the regex `pattern` that select, or exclude, no case of their own.

    An alternative is a run of characters between bars and brackets. It is made to fail, by a prefix that
    matches nothing, and is unmatched if that changes no case's selection.
    """

    def select_cases(regex):
        return [case_id for case_id in case_ids if re.match(regex, case_id)]

    alternatives = re.finditer(r"(?:^|\(\?[!:]|[(|])(?![?])([^|()]+)", pattern)
    return [
        match[1]
        for match in alternatives
        if select_cases(f"{pattern[: match.start(1)]}(?!){pattern[match.start(1) :]}")
        == select_cases(pattern)
    ]


def mark_unsampled_cases(items):
    """Mark as `full` each of one test function's `items` whose id does not start with a match of its pattern.

    Raises:
        pytest.UsageError: If the pattern, or one of its alternatives, selects nothing.
    """
    pattern = items[0].get_closest_marker("sample").args[0]
    case_ids = [item.callspec.id for item in items]
    unsampled = [item for item in items if not re.match(pattern, item.callspec.id)]
    unmatched = [pattern] if unsampled == items else find_unmatched_alternatives(pattern, case_ids)
    if unmatched:
        raise pytest.UsageError(f"{items[0].originalname}: the sample patterns {unmatched} match no case.")
    for item in unsampled:
        item.add_marker("full")
