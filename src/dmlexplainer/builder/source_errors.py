"""Reports an error in a scene's or a page's source as a one-line `Refusal` with its file and line number."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dmlexplainer.errors import Refusal, format_unknown_name

_MAX_REASON_LENGTH = 300


def create_located_refusal(file: Path, reason: str, source_text: str = "", start_line: int = 1) -> Refusal:
    """Create the refusal "FILE, line N: REASON", finding N by searching `file` for `source_text`.

    N is the first line from `start_line` on that has `source_text` as a whole word; or else the last such
    line before `start_line`; or else `start_line`.
    """
    pattern = re.compile(rf"(?<![A-Za-z_]){re.escape(source_text)}(?!(?<=\w)\w)")
    lines = file.read_text("utf-8-sig").split("\n")
    matching_lines = [number for number, line in enumerate(lines, 1) if source_text and pattern.search(line)]
    fallback_line = matching_lines[-1] if matching_lines else start_line
    line_number = next((number for number in matching_lines if number >= start_line), fallback_line)
    return Refusal(f"{file}, line {line_number}: {reason}")


@contextmanager
def attach_source_location(file: Path) -> Iterator[None]:
    """Convert any other exception in the block into a `Refusal` with its location in or beside `file`."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        reason = shorten_reason(_describe_error(error))
        raise Refusal(f"{_find_location(error, file)}: {type(error).__name__}: {reason}") from error


def shorten_reason(reason: str) -> str:
    """Collapse an error message to one line, and truncate it."""
    return " ".join(reason.split())[:_MAX_REASON_LENGTH]


def _find_location(error: Exception, file: Path) -> str:
    """Format the innermost location of `error` that is in the directory of `file`, or else `file` itself."""
    locations = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    # A syntax error, in Python or Jinja, has its location in attributes.
    locations.append((str(getattr(error, "filename", "")), getattr(error, "lineno", None)))
    for file_name, line_number in reversed(locations):
        if line_number and Path(file_name).parent == file.parent:
            return f"{file_name}, line {line_number}"
    return str(file)


def _describe_error(error: Exception) -> str:
    """Return the message of `error`. For an undefined name or attribute, suggest the closest defined one."""
    if isinstance(error, AttributeError | NameError) and error.name:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        defined_names = (
            dir(error.obj) if isinstance(error, AttributeError) else frame.f_globals | frame.f_locals
        )
        public_names = [name for name in defined_names if not name.startswith("_")]
        return format_unknown_name("name", error.name, public_names)
    return str(getattr(error, "msg", None) or getattr(error, "message", None) or error)
