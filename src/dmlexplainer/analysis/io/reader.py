"""The entry point of the `io` stage: load, clean and parse the columns that a config names."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dmlexplainer.analysis.config import EstimationConfig
from dmlexplainer.analysis.io import dependence_hints, roles
from dmlexplainer.analysis.io.cleaning.merged_cells import fill_merged_cells
from dmlexplainer.analysis.io.cleaning.missing_codes import clear_missing_codes
from dmlexplainer.analysis.io.cleaning.non_data_rows import drop_non_data_rows
from dmlexplainer.analysis.io.formats.registry import open_source
from dmlexplainer.analysis.io.formats.size_limit import MAX_FILE_BYTES
from dmlexplainer.analysis.io.parsing.amounts import parse_amounts
from dmlexplainer.analysis.io.parsing.column_parsers import parse_category_column
from dmlexplainer.analysis.io.parsing.parsed_column import ParsedColumn
from dmlexplainer.analysis.io.parsing.type_inference import parse_column
from dmlexplainer.analysis.io.raw_column import SAMPLE_SIZE, RawColumn
from dmlexplainer.analysis.io.treatments import build_contrasts
from dmlexplainer.analysis.messages import Message, create_error, create_refusal
from dmlexplainer.analysis.table import Column, Table
from dmlexplainer.arrays import Array


@np.errstate(all="ignore")  # infinite values are refused when their column is parsed
def read_table(
    source: Any, config: EstimationConfig, limit: int = MAX_FILE_BYTES
) -> tuple[Table, EstimationConfig]:
    """Read the columns that `config` names.

    Args:
        source: A path, a file's bytes, a data frame, or a mapping of columns.
        config: The column names, their roles, and the options for reading them.
        limit: The maximum size of the source in bytes, after decompression.

    Returns:
        The table, and `config` with each column name spelled as the source spells it.

    Raises:
        Refusal: If the source cannot be read, or a cell cannot be parsed without guessing.
    """
    table_source = open_source(source, config.column_names, config.header_row, config.sheet, limit)
    config = config.resolve_column_names(table_source.resolve_column_name)
    hint_names = dependence_hints.find_hint_columns(table_source.column_names, config)
    loaded = table_source.read_columns(list(dict.fromkeys([*config.column_names, *hint_names])))
    hint_columns = [loaded[name] for name in hint_names]

    warnings = list(table_source.warnings)
    requested = {name: loaded[name] for name in config.column_names}
    raw = _clean_columns(requested, table_source.total_labels, config, warnings)
    parsed = {name: _parse_for_role(column, config, warnings) for name, column in raw.items()}
    for name in _list_outcome_names(config):
        parsed[name] = roles.convert_outcome(raw[name], parsed[name], warnings)
    contrasts = [
        contrast
        for name in config.treatments
        for contrast in build_contrasts(raw[name], parsed[name], config, warnings)
    ]
    warnings += dependence_hints.check_omitted_time(hint_columns, config)

    outcome = parsed[config.outcome].values
    used_mask = ~np.isnan(outcome) & ~np.isnan(contrasts[0].d)
    cluster = time = None
    if config.cluster:
        cluster = roles.convert_control(config.cluster, parse_category_column(raw[config.cluster]))
        _require_values(raw[config.cluster], cluster, used_mask)
    if config.time:
        time = roles.convert_time(raw[config.time], parsed[config.time])
        _require_values(raw[config.time], time, used_mask)

    # A control that is also the time or the cluster keeps the encoding of that role.
    index_columns = {column.name: column for column in (time, cluster) if column}
    columns = {
        name: index_columns.get(name) or roles.convert_control(name, parsed[name])
        for name in (*config.controls, *config.treatments)
    }
    table = Table(
        outcome=outcome,
        contrasts=contrasts,
        treatments=[columns[name] for name in config.treatments],
        controls=[columns[name] for name in config.controls],
        cluster=cluster,
        time=time,
        numeric_roles={option: parsed[name].values for option, name in config.numeric_roles.items()},
        segments=roles.convert_segments(config.by, parsed[config.by]) if config.by else None,
        column_summaries=[_summarize_column(name, column, config) for name, column in parsed.items()],
        warnings=warnings,
        independence_warnings=dependence_hints.check_independence(hint_columns, config),
    )
    return table, config


def _list_outcome_names(config: EstimationConfig) -> list[str]:
    """Return the outcome's name, and those of the columns that are parsed like it, such as the placebo."""
    return [config.outcome, *config.numeric_roles.values()]


def _clean_columns(
    columns: Mapping[str, RawColumn],
    total_labels: Mapping[int, str],
    config: EstimationConfig,
    warnings: list[Message],
) -> dict[str, RawColumn]:
    """Apply the steps of `cleaning` in order, appending their notices to `warnings`."""
    cleaned = _share_decimal_mark(columns)
    cleaned = drop_non_data_rows(cleaned, [config.outcome, *config.treatments], total_labels, warnings)
    measured_names = {*_list_outcome_names(config), *config.treatments}
    for name, column in cleaned.items():
        if name not in measured_names:
            cleaned[name] = fill_merged_cells(column, warnings)
    return {name: clear_missing_codes(column, config.missing, warnings) for name, column in cleaned.items()}


def _share_decimal_mark(columns: Mapping[str, RawColumn]) -> dict[str, RawColumn]:
    """Set the default decimal mark: the one on which the file format and all the columns agree, or none."""
    first_column = next(iter(columns.values()))
    if first_column.is_typed:
        return dict(columns)
    samples = (column.select_rows(slice(SAMPLE_SIZE)) for column in columns.values())
    marks = {first_column.decimal_mark, *(parse_amounts(sample).decimal_mark for sample in samples)} - {""}
    shared_mark = marks.pop() if len(marks) == 1 else ""
    return {name: replace(column, decimal_mark=shared_mark) for name, column in columns.items()}


def _parse_for_role(column: RawColumn, config: EstimationConfig, warnings: list[Message]) -> ParsedColumn:
    """Parse a column as its role requires, append its notice to `warnings`, and raise its error if any."""
    declared_kind = config.get_declared_kind(column.name)
    is_outcome = column.name in _list_outcome_names(config)
    is_treatment = column.name in config.treatments
    if is_outcome or column.name == config.time:  # these roles need numeric values, whatever the dtype
        column = replace(column, is_categorical=False)
        declared_kind = None if declared_kind == "category" else declared_kind
    elif column.name == config.cluster:
        declared_kind = "category"

    parsed = parse_column(column, declared_kind, is_measured=is_outcome or is_treatment)
    if parsed.error:
        raise parsed.error
    if (is_outcome or is_treatment) and column.row_count and np.isnan(parsed.values).all():
        template = "{column:quoted} is blank in every row."
        if column.row_term == "row":  # a workbook that a program wrote may have no cached formula values
            template += " If it holds formulas, open the workbook and save it again."
        raise create_refusal("blank_column", template, column=column.name)
    # A treatment's categories are encoded again as arms, where NA is missing, so their notice would be false.
    if parsed.notice and not (is_treatment and parsed.kind == "category"):
        warnings.append(parsed.notice)
    return parsed


def _require_values(raw: RawColumn, column: Column, required_mask: Array) -> None:
    """Raise a refusal if `column` is missing in any of the required rows."""
    missing_mask = required_mask & column.missing_mask
    if missing_mask.any():
        reason = create_error("missing_required_value", "but every row needs a value there")
        raise raw.create_cell_refusal(missing_mask, reason)


def _summarize_column(name: str, parsed: ParsedColumn, config: EstimationConfig) -> dict[str, Any]:
    """Return one entry of the result's `columns` field."""
    return {
        "name": name,
        "roles": config.get_roles(name),
        "kind": parsed.kind,
        "unit": parsed.unit,
        "missing": int(np.isnan(parsed.values).sum()),
        "values": parsed.summarize_values(),
    }
