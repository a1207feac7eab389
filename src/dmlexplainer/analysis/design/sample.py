"""The estimation sample for one contrast: its rows, its columns' roles and its dependence structure."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.estimand import Estimand
from dmlexplainer.analysis.limits import MIN_CLUSTERS_PER_ARM, MIN_ROWS, MIN_ROWS_PER_ARM
from dmlexplainer.analysis.messages import Message
from dmlexplainer.analysis.table import Column
from dmlexplainer.arrays import Array
from dmlexplainer.estimators.did import StaggeredAdoption
from dmlexplainer.learners.groups import encode_groups, is_constant_within_groups

MIN_EXPECTED_COLLISIONS = 10
"""If independent columns would give this many repeated cells, none at all has a probability below e⁻¹⁰."""
MIN_SUBSET_ROWS = 0.6 * MIN_ROWS
"""A subset can be smaller than a table, since it usually reuses nuisances that were fitted on all rows."""


@dataclass(frozen=True)
class Panel:
    """The same units, observed in several periods."""

    unit: Column
    period: Column

    def build_adoption(self, d: Array) -> StaggeredAdoption:
        """Return the adoption pattern of the binary treatment `d`."""
        return StaggeredAdoption(self.unit.codes, self.period.codes, d == 1)

    def has_unique_cells(self) -> bool:
        """Whether each (unit, period) has at most one row, in a table too dense for that to be chance."""
        row_count = len(self.unit.values)
        if self.unit.distinct_count * self.period.distinct_count < row_count:
            return False
        unit_pair_count, period_pair_count = (
            float(np.sum(np.bincount(column.codes) ** 2.0) - row_count) for column in (self.unit, self.period)
        )
        expected_collisions = unit_pair_count * period_pair_count / (2 * row_count**2)
        return expected_collisions > MIN_EXPECTED_COLLISIONS and bool(
            encode_groups(self.unit.codes, self.period.codes).max() == row_count - 1
        )


@dataclass(frozen=True)
class Sample:
    """The rows from which one effect is estimated. Every array and column has one entry per row.

    Attributes:
        config: The options, with this contrast's treatment alone and any others among the controls.
        estimand: The causal parameter.
        y: The outcome.
        d: The treatment: an amount, or 1 for treated and 0 for untreated.
        controls: The usable controls, which can include the cluster and time columns.
        cluster: The named or detected column whose rows are correlated.
        time: The named or detected column along which rows are autocorrelated.
        adoption_panel: Set if units adopt the treatment and keep it, as in difference in differences.
        numeric_roles: The values of further columns, such as "placebo", by option name. NaN is missing.
        segments: The column named by `by`.
        independence_warnings: Warnings that apply only if the rows are treated as independent.
        detected_time_names: The integer controls that were found to index time.
    """

    config: EstimationConfig
    estimand: Estimand
    y: Array
    d: Array
    controls: list[Column]
    cluster: Column | None = None
    time: Column | None = None
    adoption_panel: Panel | None = None
    numeric_roles: dict[str, Array] = field(default_factory=dict)
    segments: Column | None = None
    independence_warnings: Sequence[Message] = ()
    detected_time_names: frozenset[str] = frozenset()

    @property
    def target_rows(self) -> Array:
        """The mask of the estimand's target population."""
        return self.estimand.get_target_rows(self.d)

    @property
    def cluster_ids(self) -> Array | None:
        """Each row's cluster or else its period, or None if the rows are independent."""
        column = self.cluster or self.time
        return None if column is None else column.codes

    @property
    def assignment_cluster_ids(self) -> Array | None:
        """`cluster_ids` if the treatment was assigned to whole clusters of several rows, or else None."""
        ids = self.cluster_ids
        if ids is not None and ids.max() + 1 < len(ids) and is_constant_within_groups(ids, self.d):
            return ids
        return None

    @property
    def is_treatment_monotonic(self) -> bool:
        """Whether the treatment only rises or only falls in time, so that it is confounded with any trend."""
        if self.time is None:
            return False
        changes = np.diff(self.d[np.argsort(self.time.values, kind="stable")])
        return bool((changes >= 0).all() or (changes <= 0).all())

    def is_time_column(self, column: Column) -> bool:
        """Whether `column` is a date, the named time, or an integer that was found to index time."""
        return (
            column.kind == "date"
            or column.name == self.config.time
            or column.name in self.detected_time_names
        )

    def can_estimate_on(self, rows: Array) -> bool:
        """Whether the mask `rows` has enough rows, clusters and variation for an estimate of its own."""
        d = self.d[rows]
        strata = [np.ones(len(d), bool)]
        if self.estimand.is_arm_contrast:
            # Difference in differences takes its comparison rows from outside the subset.
            strata = [d == 1] if self.adoption_panel else [d == 1, d == 0]
            if min(stratum.sum() for stratum in strata) < MIN_ROWS_PER_ARM:
                return False
        if len(d) < MIN_SUBSET_ROWS or not (self.adoption_panel or np.ptp(d) > 0):
            return False
        ids = self.cluster_ids
        return ids is None or all(
            len(np.unique(ids[rows][stratum])) >= MIN_CLUSTERS_PER_ARM for stratum in strata
        )

    def drop_control(self, name: str | None) -> Self:
        """Return a copy without the control `name`, if it has one."""
        return replace(self, controls=[control for control in self.controls if control.name != name])

    def select_rows(self, rows: Array) -> Self:
        """Return a copy with only the rows in the mask `rows`."""
        panel = self.adoption_panel
        return replace(
            self,
            y=self.y[rows],
            d=self.d[rows],
            controls=[control.select_rows(rows) for control in self.controls],
            cluster=self.cluster and self.cluster.select_rows(rows),
            time=self.time and self.time.select_rows(rows),
            adoption_panel=panel and Panel(panel.unit.select_rows(rows), panel.period.select_rows(rows)),
            numeric_roles={option: values[rows] for option, values in self.numeric_roles.items()},
            segments=self.segments and self.segments.select_rows(rows),
        )
