"""The metadata from which the command, the page and `estimate` each derive an option of the analysis."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, Literal

_METADATA_KEY = "option"


@dataclass(frozen=True)
class FormField:
    """An option's field in templates/upload.html.

    Attributes:
        label: The field's name, by which messages on the page refer to it.
        hint: Text that continues the label, with its leading punctuation.
        section: "file" is above the table preview, "roles" below it, and "more" under More options.
        choices: For a menu, the label of each value. An option that names a column is a menu of columns.
        attributes: For an input, its HTML attributes.
    """

    label: str
    hint: str = ""
    section: Literal["file", "roles", "more"] = "more"
    choices: Mapping[str, str] | None = None
    attributes: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class OptionSpec:
    """One option of the analysis.

    Attributes:
        metavar: The placeholder for its value in `--help`.
        help: Its description in `--help` and in the docstring of `estimate`.
        value_type: The type to which the command converts each value.
        is_repeatable: Whether the command accepts the option more than once.
        is_comma_separated: Whether typed text is split into several values.
        is_stringified: Whether a Python value, such as the number 2024, is converted to text.
        role: If it names columns to read, their role in the result's `columns`.
        is_numeric_role: Whether that column is parsed as the outcome is, into `Sample.numeric_roles`.
        declared_kind: If it overrides type inference, the kind that it gives the columns that it names.
        form: Its field on the page, if the template generates one.
        keyword: Its name in `estimate`, the command and the form. By default, the config field's name.
        default: The config field's default, or `dataclasses.MISSING` if the option is required.
    """

    metavar: str
    help: str
    value_type: type = str
    is_repeatable: bool = False
    is_comma_separated: bool = False
    is_stringified: bool = False
    role: str | None = None
    is_numeric_role: bool = False
    declared_kind: str | None = None
    form: FormField | None = None
    keyword: str = ""
    default: Any = None

    @property
    def is_required(self) -> bool:
        return self.default is MISSING

    @property
    def has_many_values(self) -> bool:
        """Whether the config holds it as a tuple of strings."""
        return self.is_repeatable or self.is_comma_separated

    @property
    def is_column_reference(self) -> bool:
        return bool(self.role or self.declared_kind)


def declare_option(metavar: str, help: str, *, default: Any = None, **spec: Any) -> Any:
    """Return a dataclass field that carries an `OptionSpec`, whose other attributes are in `spec`."""
    return field(
        default=default, metadata={_METADATA_KEY: OptionSpec(metavar, help, default=default, **spec)}
    )


def collect_options(config_class: type) -> dict[str, OptionSpec]:
    """Return the `OptionSpec` of each field of a dataclass, by field name and in order of declaration."""
    specs = {declared.name: declared.metadata[_METADATA_KEY] for declared in fields(config_class)}
    return {name: replace(spec, keyword=spec.keyword or name) for name, spec in specs.items()}
