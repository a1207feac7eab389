"""The options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dmlexplainer.errors import Refusal

JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]
ScenesOption = Annotated[
    Path | None, Option("--scenes", metavar="DIR", help="A directory of your own scenes to add.")
]
SetOption = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting. Repeatable.")
]

_MAX_QUOTED_LENGTH = 40


def parse_assignments(assignments: list[str] | None) -> dict[str, str]:
    """Parse the NAME=VALUE arguments of `--set`. Raise `Refusal` for one that has no "="."""
    values = {}
    for assignment in assignments or ():
        name, separator, value = assignment.partition("=")
        if not separator:
            raise Refusal(
                f"--set takes NAME=VALUE, as in --set seed=7, and not {assignment[:_MAX_QUOTED_LENGTH]!r}."
            )
        values[name.strip()] = value.strip()
    return values
