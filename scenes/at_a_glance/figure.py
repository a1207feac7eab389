"""The front page's animation of partialling out.

Panels:
    stages: Three buttons, with the slope in the raw data and after each subtraction. Reads `stages` and
        `path`.
    weeks: Revenue against spend, with the fitted and true lines. Reads `weeks`, `path` and `stages`.

View parameters:
    removed: The slider. Its first half residualises revenue, and its second half spend.
"""

from typing import Any

from dmlexplainer.charts import (
    DEMAND_COLOR,
    NO_MARGIN,
    SMALL_FONT_SIZE,
    TRUTH,
    Axis,
    Chart,
    Figure,
    draw_demand_legend,
    either,
    mix,
    sloped,
)
from dmlexplainer.scene import Number

# `progress` runs from 0 to 2, and pauses at 1, where only revenue is residualised.
PATH_SIGNALS = {
    "progress": "clamp(removed / 0.42, 0, 1) + clamp((removed - 0.58) / 0.42, 0, 1)",
    "slope": "data('path')[round(50 * progress)].slope",
}

stage_chart = Chart(
    "stages",
    "The fitted return in the raw data, less the revenue that demand predicts, and less the "
    "spend that it predicts.",
    Axis(None, (0, 3)),
    height=(68, 68),
    margin=NO_MARGIN,
)
stage_chart.define_signals(**PATH_SIGNALS)
is_current = "$stage == ceil(progress)"
is_moving = "($stage == ceil(progress) && progress != $stage)"
stage_color = either(f"$covers && !{is_moving}", "target", "biased")
button_style: dict[str, Any] = {"cursor": "pointer"}

# Each button's background, and the progress bar along its top.
stage_chart.rect(
    "stages", "$stage", 0.04, "$stage + 0.98", 0.96, color=either(is_current, "card", "paper"), **button_style
)
stage_chart.rect("stages", "$stage", 0.92, "$stage + 0.98", 0.96, color="grid")
stage_chart.rect(
    "stages",
    "$stage",
    0.92,
    "$stage + 0.98 * clamp(progress + 1 - $stage, 0, 1)",
    0.96,
    color=stage_color,
    where=is_current,
)

# Each button's text. The captions are for the wide and the narrow layout.
CAPTIONS = (
    "{['The raw data', '1. Subtract predicted revenue', '2. Subtract predicted spend'][$stage]}",
    "{['The raw', '1. Less predicted', '2. Less predicted'][$stage]}\n{['data', 'revenue', "
    "'spend too'][$stage]}",
)
stage_chart.text(
    CAPTIONS,
    "$stage + 0.05",
    (0.68, 0.76),
    "stages",
    color=either(is_current, "ink", "muted"),
    size=(15, SMALL_FONT_SIZE),
    **button_style,
)
button_style |= {"color": either(is_current, stage_color, "muted")}
slope_text = f"{{format({is_moving} ? slope : $slope, '$.2f')}}"
stage_chart.text(
    slope_text, "$stage + 0.05", (0.3, 0.22), "stages", weight=600, size=(24, 16), **button_style
)
error_text = (
    f"{{{is_moving} ? '' : $stage == 2 ? '± ' + t.margin : $slope > r.truth ? 'too high' : 'too low'}}"
)
stage_chart.text(
    error_text,
    ("$stage + 0.35", "$stage + 0.44"),
    (0.27, 0.21),
    "stages",
    size=(15, SMALL_FONT_SIZE),
    **button_style,
)

scatter_chart = Chart(
    "weeks",
    "Weekly revenue against ad spend, coloured by demand. As both predictions are subtracted, "
    "the colours mix and the fitted line settles on the truth.",
    Axis(
        "Ad spend{progress > 1 ? ', less what demand predicts' : ''} →",
        ("-4.6 * zoom", "4.6 * zoom"),
        ticks=[],
    ),
    Axis(
        "Revenue{!progress ? '' : narrow ? ', less prediction' : ', less what demand predicts'}",
        ("-6.8 * zoom", "6.2 * zoom"),
        ticks=[],
    ),
    height=(420, 255),
    margin=((30, 2, 22, 2), (26, 2, 22, 2)),
)
scatter_chart.define_signals(**PATH_SIGNALS, zoom="1 - 0.38 * max(0, progress - 1)")
x = mix("$spend", "$spend_left", "max(0, progress - 1)")
y = mix("$revenue", "$revenue_left", "min(1, progress)")
scatter_chart.dots("weeks", x, y, (4.2, 2.6), color=DEMAND_COLOR, opacity=0.8)
draw_demand_legend(scatter_chart)
scatter_chart.note("Each dot: a week in a simulated shop", "bottom right", color="muted", weight=400)

# The raw slope stays as a reference once the fitted line has moved.
sloped(scatter_chart, "r.raw", color="biased", width=1.5, opacity="0.45 * clamp(4 * progress - 1, 0, 1)")
scatter_chart.label(
    "Raw: {t.raw}", "3.4 * zoom", "3.4 * zoom * r.raw", side="left", color="biased", where="progress > 0.4"
)
line_color = either("progress == 2 && data('stages')[2].covers", "target", "biased")
line_label = "Fitted: {format(slope, '$.2f')} per $1", "{format(slope, '$.2f')}"
sloped(scatter_chart, "slope", color=line_color, width=4.5, label=line_label)
sloped(scatter_chart, "r.truth", label="Truth: {t.truth}", at=0, **TRUTH)

FIGURE = Figure(
    stage_chart, scatter_chart, view={"removed": Number("Drag to take demand out", 0, 0, 1, 0.01, "{}%", 100)}
)
