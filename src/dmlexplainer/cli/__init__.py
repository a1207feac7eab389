"""The `dmlexplainer` command. Each subcommand defers its slow imports, so that all of them start quickly."""

import codecs
import io
import sys
import unicodedata

import typer
from anyascii import anyascii

from dmlexplainer.cli import estimate, scenes, site
from dmlexplainer.errors import OUT_OF_MEMORY_MESSAGE, Refusal

app = typer.Typer(
    help="Build and run the Double Machine Learning explainer, or estimate an effect from your own file.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("build")(site.build_static_site)
app.command("serve")(site.serve_site)
app.command("export")(site.export_single_file)
app.command("scenes")(scenes.list_scenes)
app.command("run")(scenes.run_scene)
app.command("estimate")(estimate.estimate)


def main() -> None:
    """Run the command in `sys.argv`. An expected failure prints one line, and exits with status 1."""
    codecs.register_error("transliterate", _transliterate_character)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="transliterate")
    try:
        app(prog_name="dmlexplainer")
    except (Refusal, OSError) as error:  # an OSError can be a full temporary directory, for example
        _exit_with_error(str(error))
    except MemoryError:
        _exit_with_error(OUT_OF_MEMORY_MESSAGE)


def _exit_with_error(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(1)


def _transliterate_character(error: UnicodeError) -> tuple[str, int]:
    """A codec error handler that replaces one character that the output's encoding lacks.

    Symbols and Greek letters are transliterated to ASCII, since a "?" for a minus sign would mislead. Any
    other letter is part of a name that the user chose, so it is escaped instead.
    """
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    is_non_greek_letter = character.isalpha() and "GREEK" not in unicodedata.name(character, "")
    replacement = ascii(character)[1:-1] if is_non_greek_letter else anyascii(character)
    return replacement, error.start + 1
