"""The options of the analysis, declared once, and their validation.

Each field of `EstimationConfig` becomes a keyword of `estimate`, an option of `dmlexplainer estimate` and, if
it has a `form`, a field on the page. All three list the options in the order of the fields.
"""

import csv
from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, dataclass, replace
from numbers import Real
from typing import Any, Self

from dmlexplainer.analysis.estimand import Estimand
from dmlexplainer.analysis.limits import MAX_CONTROLS, MAX_TREATMENTS
from dmlexplainer.analysis.messages import create_refusal
from dmlexplainer.analysis.option_spec import FormField, OptionSpec, collect_options, declare_option
from dmlexplainer.errors import is_integer
from dmlexplainer.learners.external.adapter import EstimatorAdapter

PLR = Estimand("plr", "Slope per unit (PLR)")
ATT = Estimand("att", "On the treated (ATT)", modelled_arms=(0,), is_treated_only=True)
ATE = Estimand("ate", "On everyone (ATE)", modelled_arms=(0, 1))
ESTIMANDS = {estimand.name: estimand for estimand in (PLR, ATT, ATE)}
LEARNER_NAMES = ("stack", "splines", "lasso", "forest", "boosting")
BLANK_MEANINGS = {"none": "There is none", "unknown": "Unknown: use complete rows"}
MAX_SEED = 2**31 - 1
"""The largest value of Pyodide's 32-bit integers, so that a seed means the same on the page."""

_ESTIMAND_MENU = {"": "Choose for me"} | {
    estimand.name: estimand.label
    for estimand in sorted(ESTIMANDS.values(), key=lambda estimand: not estimand.is_arm_contrast)
}
_LIST_OPTION: dict[str, Any] = {"default": (), "is_repeatable": True, "is_comma_separated": True}


@dataclass(frozen=True)
class EstimationConfig:
    """What the user asks of a table. docs/your-data.md describes each option."""

    outcome: str = declare_option(
        "COL",
        "What may have changed.",
        default=MISSING,
        role="outcome",
        form=FormField("Outcome", ": what you hope changed", "roles"),
    )
    treatments: tuple[str, ...] = declare_option(
        "COL",
        "What was done: yes/no, arms or an amount. Repeat it for several.",
        default=MISSING,
        keyword="treatment",
        is_repeatable=True,
        role="treatment",
        form=FormField("Treatment", ": what you did", "roles"),
    )
    controls: tuple[str, ...] = declare_option(
        "A,B,C",
        "Columns measured before the treatment.",
        default=MISSING,
        is_comma_separated=True,
        role="control",
    )
    estimand: str | None = declare_option(
        "|".join(ESTIMANDS),
        "Default: att if two-valued, else plr.",
        form=FormField("Which effect", choices=_ESTIMAND_MENU),
    )
    trim: float | None = declare_option(
        "P",
        "Drop propensities within P of certainty.",
        value_type=float,
        form=FormField(
            "Trim",
            ": drop propensities this near 1",
            attributes={
                "type": "number",
                "min": 0.001,
                "max": 0.999,
                "step": "any",
                "placeholder": "for example 0.05",
            },
        ),
    )
    treated: str | None = declare_option(
        "VALUE", "The value that means treated.", is_stringified=True, form=FormField("Treated value")
    )
    untreated: str | None = declare_option(
        "VALUE",
        "The value that arms are compared with.",
        is_stringified=True,
        form=FormField("Untreated value", ", to compare arms with"),
    )
    cluster: str | None = declare_option(
        "COL",
        "Rows that share this are related.",
        role="cluster",
        form=FormField("Cluster", ": rows come in groups of"),
    )
    time: str | None = declare_option(
        "COL",
        "Rows follow one another in this.",
        role="time",
        form=FormField("Time", ": rows follow in order of"),
    )
    placebo: str | None = declare_option(
        "COL",
        "An outcome that cannot have been affected.",
        role="placebo",
        is_numeric_role=True,
        form=FormField("Placebo", ": an earlier outcome"),
    )
    by: str | None = declare_option(
        "COL", "Also give the effect by segment.", role="segment", form=FormField("Show the effect by")
    )
    missing: tuple[str, ...] = declare_option(
        "CODE",
        "A value that means missing, or COL=CODE for one column.",
        form=FormField("Codes for missing", attributes={"placeholder": "for example -99, unknown"}),
        **_LIST_OPTION,
    )
    blanks: str | None = declare_option(
        "|".join(BLANK_MEANINGS),
        "What a blank in a control means, if that matters.",
        form=FormField(
            "Blanks", ": in a control they mean", choices={"": "Ask me if it matters"} | BLANK_MEANINGS
        ),
    )
    categories: tuple[str, ...] = declare_option(
        "A,B", "Read these columns as categories.", declared_kind="category", **_LIST_OPTION
    )
    amounts: tuple[str, ...] = declare_option(
        "A,B", "Read these as amounts, each a real one.", declared_kind="amount", **_LIST_OPTION
    )
    dates: tuple[str, ...] = declare_option(
        "A,B", "Read these numbers as dates.", declared_kind="date", **_LIST_OPTION
    )
    sheet: str | None = declare_option(
        "NAME",
        "A workbook's sheet.",
        is_stringified=True,
        form=FormField("Sheet", section="file", choices={}),
    )
    header_row: int | None = declare_option(
        "N",
        "The line that names the columns.",
        value_type=int,
        form=FormField("Header row", section="file", attributes={"type": "number", "min": 1, "step": 1}),
    )
    learner: Any = declare_option(  # noqa: RUF009 (it returns a field)
        "|".join(LEARNER_NAMES), "What predicts from the controls.", default="stack"
    )
    """One of `LEARNER_NAMES` or, in Python, a scikit-learn estimator."""
    seed: int = declare_option(
        "N",
        "For the random splits.",
        default=0,
        value_type=int,
        form=FormField("Seed", attributes={"type": "number", "min": 0, "max": MAX_SEED, "value": 0}),
    )

    def __post_init__(self) -> None:
        if not 1 <= len(self.treatments) <= MAX_TREATMENTS:
            raise create_refusal(
                "treatment_count", "Name from 1 to {limit} treatments.", limit=MAX_TREATMENTS
            )
        if not self.controls:
            raise create_refusal(
                "no_controls", "Name at least one control: a column measured before the treatment."
            )
        if len(self.controls) > MAX_CONTROLS:
            raise create_refusal(
                "too_many_controls",
                "There are {count:,} controls, and the limit is {limit}.",
                count=len(self.controls),
                limit=MAX_CONTROLS,
            )
        if self.estimand:
            _check_choice("estimand", self.estimand, list(ESTIMANDS))
        if isinstance(self.learner, str):
            _check_choice("learner", self.learner, LEARNER_NAMES)
        if self.blanks:
            _check_choice("meaning of blanks", self.blanks, list(BLANK_MEANINGS))
        if self.trim is not None and not (isinstance(self.trim, Real) and 0 < self.trim < 1):
            raise create_refusal("invalid_trim", "The trim must be between 0 and 1, such as 0.05.")
        if not (is_integer(self.seed) and 0 <= self.seed <= MAX_SEED):
            raise create_refusal(
                "invalid_seed", "The seed must be a whole number from 0 to {limit}.", limit=MAX_SEED
            )
        if self.header_row is not None and not (is_integer(self.header_row) and self.header_row >= 1):
            raise create_refusal(
                "invalid_header_row",
                "The header row must be a whole number, counting the file’s first line as 1.",
            )
        if not isinstance(self.learner, str):
            EstimatorAdapter(self.learner, self.seed)  # refuses an object that is not a usable estimator

    @property
    def treatment(self) -> str:
        """The first treatment. Each effect is fitted under a config that has only its own."""
        return self.treatments[0]

    @property
    def column_names(self) -> list[str]:
        """Every column that has a role, once each."""
        names = (name for option, spec in OPTIONS.items() if spec.role for name in self._get_values(option))
        return list(dict.fromkeys(names))

    @property
    def numeric_roles(self) -> dict[str, str]:
        """The column of each given option, such as `placebo`, that is parsed as the outcome is."""
        options = (option for option, spec in OPTIONS.items() if spec.is_numeric_role)
        return {option: getattr(self, option) for option in options if getattr(self, option)}

    def get_roles(self, name: str) -> list[str]:
        """Return the roles of the column `name`, such as ["control", "cluster"]."""
        return [
            spec.role for option, spec in OPTIONS.items() if spec.role and name in self._get_values(option)
        ]

    def get_declared_kind(self, name: str) -> str | None:
        """Return the kind that the user gave the column `name`, if any."""
        kinds = (
            spec.declared_kind
            for option, spec in OPTIONS.items()
            if spec.declared_kind and name in getattr(self, option)
        )
        return next(kinds, None)

    def get_estimand(self, is_treatment_binary: bool) -> Estimand:
        """Return the estimand that the user named, or else the default for this kind of treatment."""
        if self.estimand:
            return ESTIMANDS[self.estimand]
        return ATT if is_treatment_binary else PLR

    def resolve_column_names(self, find_column: Callable[[str], str]) -> Self:
        """Return a copy in which `find_column` has mapped each column name to the table's spelling.

        Raises:
            Refusal: If the outcome or a treatment has a second role, or a column has two kinds.
        """
        resolved: dict[str, Any] = {}
        for option, spec in sorted(OPTIONS.items(), key=lambda item: item[1].has_many_values):
            if spec.is_column_reference and (names := self._get_values(option)):
                spellings = tuple(dict.fromkeys(map(find_column, names)))
                resolved[option] = spellings if spec.has_many_values else spellings[0]
        config = replace(self, **resolved)
        config._check_column_conflicts()
        return config

    def to_keywords(self) -> dict[str, Any]:
        """Return the keyword arguments with which `estimate` would build this config."""
        keywords = {
            spec.keyword: list(getattr(self, option)) if spec.has_many_values else getattr(self, option)
            for option, spec in OPTIONS.items()
        }
        return keywords | ({"treatment": self.treatment} if len(self.treatments) == 1 else {})

    def _get_values(self, option: str) -> tuple[str, ...]:
        return _to_strings(getattr(self, option))

    def _check_column_conflicts(self) -> None:
        for name, role in [(self.outcome, "outcome"), *((name, "treatment") for name in self.treatments)]:
            if other_roles := [other for other in self.get_roles(name) if other != role]:
                raise create_refusal(
                    "conflicting_roles",
                    "{column:quoted} is the {role}, so it cannot also be {other_role}.",
                    column=name,
                    role=role,
                    other_role="a control" if other_roles[0] == "control" else f"the {other_roles[0]}",
                )
        declared = [
            name for option, spec in OPTIONS.items() if spec.declared_kind for name in getattr(self, option)
        ]
        for name in declared:
            if declared.count(name) > 1:
                raise create_refusal(
                    "conflicting_kinds", "{column:quoted} is given two kinds. Choose one.", column=name
                )


OPTIONS = collect_options(EstimationConfig)
"""The specification of each field of `EstimationConfig`, by field name."""


def parse_config(
    outcome: str, treatment: str | Sequence[str], controls: Sequence[str], **options: Any
) -> EstimationConfig:
    """Build a config from loosely typed arguments: a column named 2024, one name for a list, NumPy integers.

    Raises:
        Refusal: If an option is unknown, or its value is invalid.
    """
    for name in options:
        if name not in OPTIONS or OPTIONS[name].is_required:
            raise create_refusal("unknown_option", "There is no option {name:quoted}.", name=name)
    values = {name: _coerce_value(OPTIONS[name], value) for name, value in options.items()}
    return EstimationConfig(str(outcome), _to_strings(treatment), _to_strings(controls), **values)


def parse_name_list(text: str) -> list[str]:
    """Split comma-separated names or codes. One that contains a comma is in quotation marks, as in CSV."""
    lines = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip() for line in lines for name in line if name.strip()]


def _coerce_value(spec: OptionSpec, value: Any) -> Any:
    if spec.has_many_values:
        return _to_strings(value)
    if spec.value_type is int and is_integer(value):
        return int(value)
    if (spec.is_stringified or spec.role) and value is not None:
        return str(value)
    return value


def _to_strings(value: object) -> tuple[str, ...]:
    """Convert None, one value or an iterable of values to a tuple of strings."""
    if value is None:
        return ()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(str, value))
    return (str(value),)


def _check_choice(subject: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise create_refusal(
            "invalid_choice",
            "The {subject} cannot be {value:quoted}. It must be one of {choices}.",
            subject=subject,
            value=value,
            choices=", ".join(choices),
        )
