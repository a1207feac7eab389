"""The sample CSV files of the upload page: the story's two datasets, and a panel with two treatments."""

from collections.abc import Mapping

import numpy as np

from dmlexplainer.arrays import Array
from dmlexplainer.scene import stream
from dmlexplainer.studies import campaign, spend

TELEVISION_RETURN = 0.8
"""The panel's true sales per dollar of television ads."""
SEARCH_RETURN = 3.0
"""The panel's true sales per dollar of search ads."""
_REGION_COUNT = 24
_WEEK_COUNT = 52
_PEAK_WEEK = 49


def generate_sample_files() -> dict[str, str]:
    """Map each sample file's name to its CSV text."""
    weeks = spend.draw_first_dataset(int(spend.SEED_SETTING.default))
    customers, _ = campaign.get_first_campaign(int(campaign.SEED_SETTING.default))
    campaign_columns = {name: getattr(customers, name) for name in ("intent", "recency", "exposed", "bought")}
    return {
        "spend.csv": _format_csv(vars(weeks)),
        "campaign.csv": _format_csv(campaign_columns),
        "regions.csv": _format_csv(draw_regional_panel(0)),
    }


def draw_regional_panel(seed: int) -> dict[str, Array]:
    """Draw a year of weekly data by region, in long format.

    Region size and the season confound both ad channels, price confounds search, and a shared budget shock
    correlates the channels with each other.
    """
    rng = stream(seed)
    row_count = _REGION_COUNT * _WEEK_COUNT
    region, week = np.divmod(np.arange(row_count), _WEEK_COUNT)
    size = rng.lognormal(0, 0.18, _REGION_COUNT)[region]
    season = np.cos(2 * np.pi * (week - _PEAK_WEEK) / _WEEK_COUNT) ** 3
    price = 20 + rng.normal(0, 1.5, row_count)
    discount = 20 - price
    budget_shock = rng.standard_normal(row_count)
    television = 4000 * size + 900 * season + 450 * budget_shock + rng.normal(0, 450, row_count)
    search = 2000 * size + 350 * season + 60 * discount + 150 * budget_shock + rng.normal(0, 180, row_count)
    baseline = 60_000 * size + 9000 * season + 900 * discount
    sales = (
        baseline + TELEVISION_RETURN * television + SEARCH_RETURN * search + rng.normal(0, 2400, row_count)
    )
    return {
        "region": np.array([f"Region {index + 1}" for index in region]),
        "week": (np.datetime64("2025-01-06") + week * np.timedelta64(7, "D")).astype(str),
        "price": price.round(2),
        "television": television.round(),
        "search": search.round(),
        "sales": sales.round(),
    }


def _format_csv(columns: Mapping[str, Array]) -> str:
    """Format columns as CSV. Nothing is quoted, so no text may contain a comma."""
    rows = zip(*map(_format_cells, columns.values()), strict=True)
    return "".join(",".join(row) + "\n" for row in [list(columns), *rows])


def _format_cells(column: Array) -> list[str]:
    """Format text as it is, and numbers and booleans as numbers with at most four decimal places."""
    if column.dtype.kind == "U":
        return list(column.tolist())
    return [f"{value:zg}" for value in column.astype(float).round(4)]
