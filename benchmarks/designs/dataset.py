"""A simulated dataset with its true effect, and the two ways in which the designs build one."""

from dataclasses import dataclass, field

import numpy as np


@dataclass
class SimulatedDataset:
    """One draw from a design.

    Attributes:
        columns: The table, by column name. The outcome is "y" and the treatment is "d".
        truth: The value of the estimand.
        options: Keyword arguments for `estimate`.
        baseline: The expected untreated outcome of each row, which the estimator never sees.
        effect: The treatment effect: a scalar, or one value per row.
        excluded_columns: Columns that are in the table but are not controls.
        follow_up_options: Keyword arguments to add if `estimate` refuses and asks for them.
    """

    columns: dict
    truth: float
    options: dict = field(default_factory=dict)
    baseline: np.ndarray | None = None
    effect: float | np.ndarray = 1.0
    excluded_columns: tuple = ()
    follow_up_options: dict = field(default_factory=dict)

    @property
    def controls(self):
        return [name for name in self.columns if name not in ("y", "d", *self.excluded_columns)]

    def compute_oracle_error(self):
        """Return the estimation error of OLS that controls for the true baseline, or NaN without one."""
        if self.baseline is None:
            return np.nan
        d = self.columns["d"]
        regressors = np.column_stack([d, self.baseline, np.ones(len(d))])
        return np.linalg.lstsq(regressors, self.columns["y"] - self.effect * d)[0][0]


def make_dataset(
    rng, controls, d, baseline, effect=1.0, noise=None, excluded_columns=(), follow_up_options=(), **options
):
    """Build a dataset with y = baseline + effect · d + noise.

    `noise` defaults to independent standard normal draws, and `options` are for `estimate`. The truth is
    the sample's mean effect: over all rows if the estimand is "ate", and otherwise over the rows with d ≠ 0.
    """
    if noise is None:
        noise = rng.standard_normal(len(d))
    y = baseline + effect * d + noise
    target_weights = {"ate": np.ones(len(d)), "att": d != 0, "plr": d != 0}[options.get("estimand", "att")]
    truth = np.average(effect * np.ones(len(d)), weights=target_weights)
    columns = controls | {"d": d, "y": y}
    return SimulatedDataset(
        columns, truth, options, baseline, effect, excluded_columns, dict(follow_up_options)
    )


def make_continuous_dataset(rng, controls, confounding, outcome_loading=1, **keywords):
    """Build a dataset with d = confounding + N(0, 1) and baseline = outcome_loading · confounding.

    `keywords` are those of `make_dataset`.
    """
    d = confounding + rng.standard_normal(len(confounding))
    return make_dataset(rng, controls, d, outcome_loading * confounding, **keywords)
