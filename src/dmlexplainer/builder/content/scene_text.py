"""Renders the body of a scene.md, which has one Jinja `step` block per step, as HTML with live numbers.

The functions that its Jinja can call are `step`, `live`, `preset`, `play` and `lab`: see docs/scenes.md.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup, escape

from dmlexplainer.builder.content.markdown import render_inline_markdown, render_markdown
from dmlexplainer.builder.content.templating import render_jinja
from dmlexplainer.builder.content.text_expressions import TextExpressions
from dmlexplainer.builder.paths import TEMPLATES_DIRECTORY
from dmlexplainer.errors import format_unknown_name
from dmlexplainer.scene.readouts import Readout
from dmlexplainer.studies.lab.curves import KNOT_SETTINGS, PRESET_SHAPES

# A Markdown attribute cannot contain braces, so those in an `else` are escaped while the Markdown is parsed.
_ELSE_ATTRIBUTE = re.compile(r'\belse="[^"]*"')
_ESCAPE_BRACES = str.maketrans("{}", "⟦⟧")
_UNESCAPE_BRACES = str.maketrans("⟦⟧", "{}")

_NON_PROSE_ELEMENT = re.compile(r'(?s)<(pre|code|math).*?</\1>|<div class="equation">.*?</div>')
_READOUT_PLACEHOLDER = re.compile(r"(?s)<(?:code|math).*?</(?:code|math)>|\{(?P<name>\w+)\}")
"""Matches `{name}`. The first alternative consumes code and formulas, in which braces are literal."""


@dataclass(frozen=True)
class Step:
    """One step of a scene.

    Attributes:
        title: The figure's title during this step.
        body: The step's text.
        view: The view parameters that it sets, and under "show" the names of the panels that it asks for.
        controls: The names of the controls that it features.
        reveals_answer: Whether it answers the scene's guess.
    """

    title: Markup
    body: Markup
    view: Mapping[str, Any]
    controls: list[str]
    reveals_answer: bool

    @property
    def has_guess(self) -> bool:
        return "guess" in self.controls


class LiveReadout(Readout):
    """A readout that renders as an element that the page keeps up to date. Its `label` is its name."""

    def __html__(self) -> str:
        return f'<span data-live="{self.label}">{escape(self.text)}</span>'


class ReadoutNamespace(dict[str, Readout]):
    """Readouts for Jinja. An unknown name raises `NameError`, since Jinja would swallow a `KeyError`."""

    def __missing__(self, name: str) -> Readout:
        raise NameError(format_unknown_name("readout", name, self))


class SceneTextRenderer:
    """Renders one scene's text, checks the names in it, and registers its expressions in `expressions`."""

    def __init__(self, expressions: TextExpressions, readouts: Mapping[str, Readout]) -> None:
        self.expressions = expressions
        self.checker = expressions.checker
        self.readouts = ReadoutNamespace(
            {name: LiveReadout(readout, name, readout.text) for name, readout in readouts.items()}
        )

    def render_inline(self, text: str, run_name: str = "") -> Markup:
        """Render a title or a caption, in which `{name}` is that readout.

        Args:
            text: One line of Markdown.
            run_name: The run in which its conditions must hold. If empty, the page evaluates them live.
        """
        return self._postprocess_html(render_inline_markdown(_escape_else_braces(text)), run_name)

    def render_block(self, text: str) -> Markup:
        """Render paragraphs of Markdown, in which `{name}` is that readout."""
        return self._postprocess_html(render_markdown(_escape_else_braces(text)), "")

    def render_steps(self, source: str) -> tuple[list[Step], Markup]:
        """Render the body of scene.md. Return its steps, and the free-play text outside them."""
        steps: list[Step] = []

        def add_step(
            title: str, caller: Callable[[], str], controls: str = "", answers: bool = False, **view: Any
        ) -> str:
            steps.append(
                Step(
                    self.render_inline(title),
                    self.render_block(str(caller())),
                    view,
                    controls.split(),
                    answers,
                )
            )
            return ""

        free_play_source = render_jinja(
            self.checker.file,
            source,
            r=self.readouts,
            step=add_step,
            live=self._render_live_expression,
            preset=_render_preset_button,
            play=_render_play_button,
            lab=render_lab_link,
            shapes=PRESET_SHAPES,
        )
        return steps, self.render_block(free_play_source)

    def _render_live_expression(self, expression: str, format: str = ",~f") -> Markup:
        index = self.expressions.register_expression(expression, format or "~")
        return Markup(f'<span data-expression="{index}"></span>')

    def _postprocess_html(self, html: str, run_name: str) -> Markup:
        self._check_markup(html)
        html = self.expressions.rewrite_conditions(html, _render_else_text, run_name)
        return Markup(_READOUT_PLACEHOLDER.sub(self._substitute_readout, html))

    def _check_markup(self, html: str) -> None:
        """Raise `Refusal` for an unknown colour, an unparsed condition, or an unknown TeX command."""
        prose = _NON_PROSE_ELEMENT.sub("", html)
        for colour in re.findall(r'<span class="([\w-]+)"', prose):
            self.checker.check_name("colour", colour)
        if unparsed_condition := re.search(r"\{(?:if|else|at)=", prose):
            raise self.checker.create_refusal(
                'write a condition as [words]{if="…"}.', unparsed_condition[0][:4]
            )
        if unknown_command := re.search(r"<mi>(\\[a-zA-Z]+)</mi>", html):
            raise self.checker.create_refusal(
                f"There is no TeX command “{unknown_command[1]}”.", unknown_command[1]
            )

    def _substitute_readout(self, match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        self.checker.check_name("readout", match["name"])
        return str(escape(self.readouts[match["name"]]))


def encode_query(settings: Mapping[str, Any]) -> str:
    """Encode `settings` as a URL query, with booleans as "true" and "false"."""
    return urlencode(
        {name: str(value).lower() if isinstance(value, bool) else value for name, value in settings.items()}
    )


def read_lab_code(file_name: str) -> str:
    """Read a program in templates/lab/."""
    return (TEMPLATES_DIRECTORY / "lab" / file_name).read_text("utf-8")


def render_lab_link(label: str, code: str = "", problem: int | None = None, **settings: Any) -> Markup:
    """Render a link that opens the lab at `settings`.

    Args:
        label: The link's text.
        code: The name of the file in templates/lab/ to put in the editor.
        problem: The number of the problem whose draft to open.
        settings: The lab's settings. A curve's knots are omitted from the URL if they have their defaults.
    """
    query_settings = {
        name: value
        for name, value in settings.items()
        if name not in KNOT_SETTINGS or value != KNOT_SETTINGS[name].default
    }
    url = f"lab.html?{encode_query(query_settings)}".rstrip("?")
    if code or problem:
        fragment = {"code": read_lab_code(code) if code else "", **({"problem": problem} if problem else {})}
        url += f"#{encode_query(fragment)}"
    return Markup('<a class="to-lab" href="{}">{}</a>').format(url, label)


def _render_preset_button(label: str, **settings: Any) -> Markup:
    return Markup('<button type="button" data-set="{}">{}</button>').format(encode_query(settings), label)


def _render_play_button(parameter: str, seconds: float = 9) -> Markup:
    button = Markup('<button type="button" data-play="{}" data-seconds="{}">Play</button>')
    return button.format(parameter, seconds)


def _escape_else_braces(text: str) -> str:
    return _ELSE_ATTRIBUTE.sub(lambda match: match[0].translate(_ESCAPE_BRACES), text)


def _render_else_text(text: str) -> Markup:
    return render_inline_markdown(text.translate(_UNESCAPE_BRACES))
