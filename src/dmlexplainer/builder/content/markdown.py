"""The project's Markdown dialect: CommonMark with TeX, labelled equations, containers and glossary links.

\\(TeX\\)             inline MathML
```equation         a display equation, one term per line, as `TeX | label | colour`
::: fold Summary    a <details> element; any other word after ::: is the class of a <div>
[word](?)           a link to that word's glossary entry; `[text](?entry)` names the entry
"""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.texmath import texmath_plugin

_MATH_WITH_PUNCTUATION = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:]")
_BAR_OR_ACCENT = re.compile(r'<mo(?: stretchy="true")?>(&#x000(?:7C|5E|AF);)</mo>')
_MACRON, _OVERLINE = "&#x000AF;", "&#x0203E;"


def render_markdown(text: str) -> Markup:
    """Render block-level Markdown as HTML."""
    html = _get_parser().render(text)
    # A line may break after any formula, so the punctuation that follows one is wrapped together with it.
    return Markup(_MATH_WITH_PUNCTUATION.sub(r"<span data-nowrap>\g<0></span>", html))


def render_inline_markdown(text: str) -> Markup:
    """Render one line of Markdown as HTML, with no enclosing paragraph."""
    return Markup(_get_parser().renderInline(text))


def highlight_code(code: str, language: str) -> str:
    """Render `code` as a <pre> element, highlighted by the Pygments lexer named `language`."""
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name

    highlighted = highlight(code, get_lexer_by_name(language or "text"), HtmlFormatter(nowrap=True))
    return f'<pre tabindex="0"><code>{highlighted}</code></pre>'


@cache
def _get_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
    parser.use(texmath_plugin, delimiters="brackets").use(attrs_plugin, spans=True).use(deflist_plugin)
    parser.use(anchors_plugin, min_level=2, max_level=2, slug_func=_slugify_text)
    parser.use(container_plugin, "fold", render=_render_disclosure)
    parser.use(container_plugin, "box", validate=_is_box, render=_render_box)
    parser.add_render_rule("math_inline", _render_inline_math)
    parser.add_render_rule("fence", _render_fence)
    parser.add_render_rule("link_open", _render_link_open)
    return parser


def _slugify_text(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower().replace("’", "")).strip("-")


def _convert_tex(tex: str, is_display_style: bool = False) -> str:
    """Convert TeX to MathML that renders alike in Chromium, Firefox and WebKit."""
    mathml = re.sub(r' (xmlns|display)="[^"]*"', "", convert(tex.strip()))
    # Bars stretch only with \left and \right. Accents never do: WebKit would enlarge a hat and lose a bar.
    mathml = _BAR_OR_ACCENT.sub(r'<mo stretchy="false">\1</mo>', mathml)
    # An overline is wide enough to see, and only marks without `accent` are positioned alike in all engines.
    mathml = mathml.replace(_MACRON, _OVERLINE).replace(' accent="true"', "")
    return mathml.replace("<math", '<math displaystyle="true"', 1) if is_display_style else mathml


def _render_equation(source: str) -> str:
    """Render lines of `TeX | label | colour` as separate terms, which can wrap on a narrow screen."""
    terms = []
    for line in source.strip().splitlines():
        tex, label, colour = [*line.split(" | "), "", ""][:3]
        mathml = _convert_tex(tex, is_display_style=True)
        label_html = f"<small>{escape(label)}</small>" if label else ""
        terms.append(f'<span class="{escape(colour)}"><span>{mathml}</span>{label_html}</span>')
    return f'<div class="equation">{"".join(terms)}</div>'


def _is_box(container_info: str, *_: Any) -> bool:
    return not container_info.strip().startswith("fold")


# The remaining functions are markdown-it render rules, called as (renderer, tokens, index, options, env).


def _render_inline_math(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return _convert_tex(tokens[index].content)


def _render_fence(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    if token.info == "equation":
        return _render_equation(token.content)
    return highlight_code(token.content, token.info)


def _render_box(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    is_opening_tag = token.nesting == 1
    return f'<div class="{escape(token.info.strip())}">' if is_opening_tag else "</div>"


def _render_disclosure(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    is_opening_tag = token.nesting == 1
    if not is_opening_tag:
        return "</details>"
    summary = token.info.split(None, 1)[1]
    return f'<details class="disclosure"><summary>{render_inline_markdown(summary)}</summary>'


def _render_link_open(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    href = str(token.attrGet("href"))
    if href.startswith("?"):
        entry_id = href[1:] or _slugify_text(tokens[index + 1].content)
        token.attrs = {"href": f"glossary.html#{entry_id}", "class": "term"}
    return str(renderer.renderToken(tokens, index, options, env))
