"""Group average effects: the fitted score, solved on the rows of each segment."""

import numpy as np

from dmlexplainer.analysis.design.sample import Sample
from dmlexplainer.analysis.effect import IntervalEstimate, Segment
from dmlexplainer.analysis.fitting.fit import Fit
from dmlexplainer.analysis.messages import Message, create_notice, create_warning

MAX_SEGMENTS = 12
"""More would not fit the report's table, and would invite chance findings."""


def estimate_segments(sample: Sample, fit: Fit, messages: list[Message]) -> list[Segment]:
    """Return the effect in each of the largest segments, and add any caveats to `messages`.

    The nuisance fits are reused, so this is the DR-learner with one indicator per segment.
    """
    column = sample.segments
    assert column is not None
    values, sizes = np.unique(column.values), np.bincount(column.codes, fit.rows)
    largest_codes = np.sort(np.argsort(-sizes, kind="stable")[:MAX_SEGMENTS])
    rows_by_label = {
        column.get_label(values[code]): fit.rows & (column.codes == code) for code in largest_codes
    }
    segments = [
        Segment(label, int(rows.sum()), **IntervalEstimate.from_estimate(fit.estimate_effect(rows)))
        for label, rows in rows_by_label.items()
        if sample.can_estimate_on(rows)
    ]
    if omitted_count := int(np.count_nonzero(sizes)) - len(segments):
        messages.append(
            create_notice(
                "segments_omitted",
                "Of the segments of {column:quoted}, {count:,} cannot be shown: too small, or not among the "
                "{limit} largest.",
                column=column.name,
                count=omitted_count,
                limit=MAX_SEGMENTS,
            )
        )
    if all(control.name != column.name for control in sample.controls):
        messages.append(
            create_warning(
                "segment_not_control",
                "{column:quoted} is not a control, so the effects by segment assume that it is no "
                "confounder.",
                column=column.name,
            )
        )
    return segments
