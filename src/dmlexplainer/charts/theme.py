"""Registers the Altair theme of all charts.

Colours are the CSS variables of site/css/palette.css, so a chart follows the page's light or dark mode.
"""

from typing import Any

import altair as alt

_FONT_FAMILY = "Explainer Sans, sans-serif"
SMALL_FONT_SIZE = 13
BASE_FONT_SIZE = 14
_CATEGORY_COLORS = ("model", "biased", "target", "exposed", "unexposed", "guess", "muted", "demand-2")
_GUIDE_TEXT_STYLE = {
    "labelColor": "var(--muted)",
    "titleColor": "var(--muted)",
    "labelFontSize": SMALL_FONT_SIZE,
    "titleFontSize": SMALL_FONT_SIZE,
    "titleFontWeight": 400,
}
"""Shared by axes, legends and facet headers."""


@alt.theme.register("dmlexplainer", enable=True)
def build_theme() -> Any:
    return {
        "config": {
            "font": _FONT_FAMILY,
            "background": "transparent",
            "aria": False,
            "view": {"stroke": None},
            "mark": {"color": "var(--model)"},
            "text": {"color": "var(--ink)", "fontSize": BASE_FONT_SIZE},
            "axis": {
                "domainColor": "var(--faint)",
                "tickColor": "var(--faint)",
                "gridColor": "var(--grid)",
                **_GUIDE_TEXT_STYLE,
                "labelPadding": 4,
                "tickSize": 4,
                "labelFlush": True,
                "labelOverlap": True,
            },
            "title": {
                "color": "var(--ink)",
                "subtitleColor": "var(--muted)",
                "fontSize": BASE_FONT_SIZE,
                "anchor": "start",
            },
            "legend": _GUIDE_TEXT_STYLE,
            "header": _GUIDE_TEXT_STYLE,
            "range": {"category": [f"var(--{name})" for name in _CATEGORY_COLORS]},
            "axisY": {"domain": False, "ticks": False, "labelPadding": 6, "labelFlush": False},
        }
    }
