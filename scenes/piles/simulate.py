"""The sampling distribution of an estimator, and the coverage of its confidence intervals.

Data: 50 campaigns of 5,000 customers from `worlds.campaign`.

Estimator: the doubly robust (AIPW) ATT with cross-fitted splines.

Tables:
    customers: The first campaign: each customer's index (`place`), `exposed` and `bought`.
    campaigns: One row per campaign: its estimate, its interval (`low`, `high`), whether that `covers` the
        truth, and its position in a dot histogram (`column`, `level`).

Readouts, besides the Monte Carlo summary's for the method `dr`:
    estimate, estimate_low, estimate_high: The first campaign's estimate and 95% interval.
    covered: The number of intervals that contain the truth.
"""

from collections.abc import Iterator

import numpy as np

from dmlexplainer.estimators.estimate import Estimate
from dmlexplainer.scene import Result, Table, count, first, points
from dmlexplainer.studies.campaign import (
    FLEXIBLE_DR,
    SEED_SETTING,
    compare_methods,
    get_first_campaign,
    to_percentage_points,
)
from dmlexplainer.studies.summary import with_interval

SETTINGS = {"seed": SEED_SETTING}
METHODS = {"dr": FLEXIBLE_DR._replace(label="Estimate")}
RUN_COUNT = 50
PLOTTED_CUSTOMER_COUNT = 400
BIN_WIDTH = 0.7
"""The dot histogram's bin width, in percentage points."""


def build_campaign_table(estimates: Table) -> Table:
    """Add each estimate's interval and histogram position to the summary's `estimates` table."""
    columns = {name: np.asarray(column) for name, column in estimates.items()}
    low, high = Estimate(columns["estimate"], columns["se"]).interval
    bin_index = (columns["estimate"] / BIN_WIDTH).round()
    is_same_bin = bin_index[:, None] == bin_index
    earlier_count_in_bin = np.tril(is_same_bin, -1).sum(axis=1)
    return columns | {
        "low": low,
        "high": high,
        "column": BIN_WIDTH * bin_index,
        "level": earlier_count_in_bin,
    }


def simulate(seed: int) -> Iterator[Result]:
    """Yield the first campaign's results, with every campaign's interval so far."""
    data, models = get_first_campaign(seed)
    customer_columns = {"place": np.arange(len(data.X)), "exposed": data.exposed, "bought": data.bought}
    estimate = to_percentage_points(models.estimate(FLEXIBLE_DR))
    campaign_result = Result(
        {"customers": first(customer_columns, PLOTTED_CUSTOMER_COUNT)},
        with_interval("estimate", estimate, "Your campaign’s estimate", points),
    )
    for summary in compare_methods(METHODS, seed, RUN_COUNT):
        table = build_campaign_table(summary.tables["estimates"])
        covered = count(np.sum(table["covers"]), "Intervals that hold the truth")
        readouts = {**summary.readouts, "covered": covered}
        yield campaign_result | Result({"campaigns": table}, readouts, note=summary.note)
