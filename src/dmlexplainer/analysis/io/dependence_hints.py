"""Warnings about columns whose names suggest clusters or time periods that the config does not declare.

This is the only use of a column's name as evidence, and it never changes an estimate.
"""

import re
from collections.abc import Sequence

import numpy as np

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.io.parsing.type_inference import parse_column
from dmlexplainer.analysis.io.raw_column import RawColumn
from dmlexplainer.analysis.limits import MIN_CLUSTERS, MIN_PERIODS
from dmlexplainer.analysis.messages import TIME_COLUMN_ADVICE, Message, OptionReference, create_warning
from dmlexplainer.analysis.table import MIN_ROWS_PER_VALUE

MAX_HINT_COLUMNS = 6
"""Bounds the time and memory spent on columns that are loaded only for these warnings."""
SPACING_SAMPLE_SIZE = 5000
"""Rows that are parsed to judge a column's spacing: enough to cover most periods of a shuffled table."""
MIN_UNIT_STEP_FRACTION = 0.85
"""A numeric time column has more than this fraction of its steps equal, which allows for a few gaps."""

_TIME_NAME_PATTERN = re.compile(
    r"(?i)(.*[\W_])?(date|time|timestamp|day|week|month|quarter|year|period|wave|post|after|t|trend)"
    r"([\W_](start\w*|end\w*|no|number|id|index))?"
)
_CLUSTER_NAME_PATTERN = re.compile(
    r"(?i:(.*[\W_])?(id|key|code|zip|postcode|cluster|group|store|shop|school|clinic|hospital|firm|household"
    r"|customer|user|site|city|market|village))|.*[a-z]I[dD]"
)


def find_hint_columns(column_names: Sequence[str], config: EstimationConfig) -> list[str]:
    """Return the names of the source's columns to load for `check_omitted_time` and `check_independence`."""
    if config.time:
        return []
    names = [
        name
        for name in column_names
        if (_TIME_NAME_PATTERN.fullmatch(name) or _CLUSTER_NAME_PATTERN.fullmatch(name))
        and name not in (config.outcome, *config.treatments)
        and column_names.count(name) == 1
    ]
    if config.cluster:  # then only a time column that has no role at all needs a warning
        names = [
            name for name in names if _TIME_NAME_PATTERN.fullmatch(name) and name not in config.column_names
        ]
    return names[:MAX_HINT_COLUMNS]


def check_omitted_time(hint_columns: Sequence[RawColumn], config: EstimationConfig) -> list[Message]:
    """Return a warning if the config names a cluster but omits a column that is named like a time."""
    if not (config.cluster and hint_columns):
        return []
    template = "{column:quoted} looks like a time. If units are followed over it, name it {option}."
    column_name = hint_columns[0].name
    return [
        create_warning("omitted_time_column", template, column=column_name, option=OptionReference("time"))
    ]


def check_independence(hint_columns: Sequence[RawColumn], config: EstimationConfig) -> list[Message]:
    """Return at most one warning about time and one about clusters, for a config that names neither."""
    if config.cluster:
        return []
    warnings = {}
    for column in hint_columns:
        unique_count = len(column.unique_texts)
        if _TIME_NAME_PATTERN.fullmatch(column.name):
            if unique_count >= MIN_PERIODS and _can_be_time(column):
                warnings["time"] = create_warning(
                    "possible_time_column",
                    "{column:quoted} looks like a time column. {advice}",
                    column=column.name,
                    advice=TIME_COLUMN_ADVICE,
                )
        elif MIN_CLUSTERS <= unique_count <= column.row_count / MIN_ROWS_PER_VALUE:
            warnings["cluster"] = create_warning(
                "possible_cluster_column",
                "Rows share values of {column:quoted}. If they are related, name it as the cluster {option}, "
                "or the interval is likely too narrow.",
                column=column.name,
                option=OptionReference("cluster"),
            )
    return list(warnings.values())


def _can_be_time(column: RawColumn) -> bool:
    """Return False for an amount whose values are unevenly spaced, such as "sales last year"."""
    parsed = parse_column(column.select_rows(slice(SPACING_SAMPLE_SIZE)))
    steps = np.diff(np.unique(parsed.values[np.isfinite(parsed.values)]))
    if parsed.kind != "amount" or not len(steps):
        return True
    return bool(np.mean(steps == steps.min()) > MIN_UNIT_STEP_FRACTION)
