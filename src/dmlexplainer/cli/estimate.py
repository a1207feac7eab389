"""The `estimate` command, whose analysis options are generated from `EstimationConfig`."""

import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dmlexplainer import analysis
from dmlexplainer.analysis.config import OPTIONS, parse_name_list
from dmlexplainer.analysis.option_spec import OptionSpec
from dmlexplainer.cli.options import JsonOption
from dmlexplainer.errors import Refusal


def _add_analysis_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace `**options` in the signature that Typer reads by the config's options, after the file."""
    file, *output_options, _ = inspect.signature(command).parameters.values()
    parameters = [file, *map(_create_parameter, OPTIONS.values()), *output_options]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return command


def _create_parameter(spec: OptionSpec) -> inspect.Parameter:
    """Return the annotated parameter from which Typer builds the option `spec`."""
    value_type: Any = list[str] if spec.is_repeatable else spec.value_type
    default = None if spec.has_many_values else spec.default
    return inspect.Parameter(
        spec.keyword,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if spec.is_required else default,
        annotation=Annotated[value_type, Option(metavar=spec.metavar, help=spec.help)],
    )


@_add_analysis_options
def estimate(
    file: Annotated[Path, Argument(help="A CSV, .xlsx, .parquet or .csv.gz file.")],
    *,
    as_json: JsonOption = False,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Also write the full report.")] = None,
    **options: Any,
) -> None:
    """Estimate an effect from your own table."""
    from dmlexplainer.analysis.report.terminal import (
        format_analysis,
    )  # deferred, for other commands' start-up

    if report and (report.suffix.lower() not in (".html", ".htm") or report.resolve() == file.resolve()):
        raise Refusal("--report must end in .html, and cannot be the data file.")
    for spec in OPTIONS.values():
        if spec.is_comma_separated and (value := options[spec.keyword]) is not None:
            options[spec.keyword] = parse_name_list("\n".join(value) if spec.is_repeatable else value)
    result = analysis.estimate(file, **options)
    print(json.dumps(result.to_dict(), indent=2) if as_json else format_analysis(result))
    if report:
        _write_report(result, file.name, report)


def _write_report(result: "analysis.Analysis", data_file_name: str, path: Path) -> None:
    # Deferred, since the builder is slow to import.
    from dmlexplainer.analysis.report.html import build_report
    from dmlexplainer.builder.atomic_write import write_file_atomically
    from dmlexplainer.builder.output.report import render_report_file
    from dmlexplainer.builder.processes import exit_on_termination_signals

    exit_on_termination_signals()
    write_file_atomically(path, render_report_file(build_report(result, data_file_name)).encode())
    print(f"Wrote {path}.", file=sys.stderr)
