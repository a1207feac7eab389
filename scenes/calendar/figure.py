"""What each set of fixed effects removes from spend, and the estimate that results.

Panels:
    weeks: The unobserved weekly demand, and the part that the model subtracts. Reads `weeks`.
    memory: The noise's autocorrelation by lag, with a handle that sets `memory`.
    cells: A heat map of the spend residual by region and week, above the model buttons. Reads `cells`.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters:
    subtracted: The index of the model in `MODEL_LABELS`.
    first, shown: The range of rows that `estimates` displays.
    close: From 0 to 1, zooms `estimates` in on the truth.
"""

from dmlexplainer.charts import (
    LEFT,
    RIGHT,
    SMALL_FONT_SIZE,
    Axis,
    Chart,
    Figure,
    dot_plot,
    either,
    extent,
    mix,
)
from dmlexplainer.scene import Choice

MODEL_LABELS = {0: "Nothing", 1: "Region, trend", 2: "And season", 3: "Each week"}
WEEK_DOMAIN = (0, 104)
PANEL_MARGIN = ((22, 2, 2, 2), (20, 2, 2, 2))
STRIP_HEIGHT = (112, 84)


def interpolate_model_column() -> str:
    """Return the table's column for the model that `subtracted` selects, interpolated between models."""
    expression = "$pooled"
    for index, name in enumerate(("trend", "season", "within")):
        expression = mix(expression, f"${name}", f"clamp(subtracted - {index}, 0, 1)")
    return expression


demand_chart = Chart(
    "weeks",
    "The demand that the regions share, which nobody records, and the part of it that is subtracted.",
    Axis(None, WEEK_DOMAIN),
    Axis(None, (-2.4, 2.4), hold=extent("weeks", "demand")),
    height=STRIP_HEIGHT,
    margin=PANEL_MARGIN,
)
demand_chart.add_heading(
    ("Demand, which nobody records", "Unrecorded demand"), color="muted", size=SMALL_FONT_SIZE
)
demand_chart.key({"Subtracted": "model", "Left in": "biased"})
demand_chart.area("weeks", "$week + 0.5", "$demand", interpolate_model_column(), color="biased", opacity=0.3)
demand_chart.line("weeks", "$week + 0.5", "$demand", color="muted", width=1, tip=None)
demand_chart.line("weeks", "$week + 0.5", interpolate_model_column(), color="model", tip=None)

autocorrelation_chart = Chart(
    "memory",
    "How alike a region's accidents are, by the number of weeks between them.",
    Axis("", (0.4, 10.6), ticks={1: "1", 5: "5", 9: "9 weeks apart"}),
    Axis(None, (0, 1)),
    height=STRIP_HEIGHT,
    margin=((22, 2, 22, 2), (20, 2, 22, 2)),
)
autocorrelation_chart.add_heading("How alike a region’s accidents are", color="muted", size=SMALL_FONT_SIZE)
lags = [{"lag": lag} for lag in range(1, 11)]
autocorrelation_chart.rect(
    lags, "$lag - 0.3", 0, "$lag + 0.3", "pow(memory, $lag)", color="exposed", opacity=0.6
)
autocorrelation_chart.point(1, "memory", 5, color="exposed", drag={"memory": "pointer.y"})
autocorrelation_chart.label("{format(memory, '.2f')}", 1.3, "memory", side="right", color="exposed")

heat_map = Chart(
    "cells",
    "Six regions' spend over 104 weeks, stronger where it is higher, as more and more is subtracted.",
    Axis(None, WEEK_DOMAIN),
    Axis(None, (8.3, 0)),
    height=(170, 125),
    margin=PANEL_MARGIN,
)
quantity_label = "{subtracted < 0.5 ? 'Spend' : 'Spend left'}"
heading = (
    f"{quantity_label} in six of the regions, week by week. Stronger colour is more",
    f"{quantity_label}, by region and week: strong is high",
)
heat_map.add_heading(heading, color="exposed", size=SMALL_FONT_SIZE)
cell_opacity = f"clamp(0.5 + {interpolate_model_column()} / (7 - subtracted), 0.02, 1)"
tooltip = f"Region {{$region + 1}}, week {{$week + 1}}: {{format({interpolate_model_column()}, '.1f')}}"
heat_map.rect(
    "cells",
    "$week",
    "$region",
    "$week + 1",
    "$region + 0.9",
    color="exposed",
    fillOpacity=cell_opacity,
    tip=tooltip,
)

# A row of buttons that set `subtracted`.
buttons = [
    {"i": index, "label": label, "set": f"subtracted={index}"} for index, label in MODEL_LABELS.items()
]
is_selected = "round(subtracted) == $i"
heat_map.rect(
    buttons,
    "26 * $i",
    6.55,
    "26 * $i + 25",
    8.2,
    color=either(is_selected, "model", "card"),
    corner=4,
    cursor="pointer",
)
heat_map.text(
    "{$label}",
    "26 * $i + 12.5",
    7.4,
    buttons,
    align="center",
    weight=600,
    size=SMALL_FONT_SIZE,
    color=either(is_selected, "paper", "muted"),
    cursor="pointer",
)

# In every step, the row of the selected model stays in view.
zoom = "close * max(0, subtracted - 2)"
first_row = "min(first, subtracted)"
domain = f"0.4 - 0.02 * {zoom}", f"1.55 - 0.93 * {zoom}"
estimate_chart = dot_plot(
    5,
    "Estimated return",
    domain,
    (225, 175),
    "max(shown - max(0, first - subtracted), subtracted + 1)",
    first=first_row,
)
estimate_chart.rect(
    None, LEFT, "subtracted", RIGHT, "subtracted + 1", color="model", opacity=f"0.07 * (1 - {zoom})"
)
MODEL_CHOICE = Choice("Subtract", 0, MODEL_LABELS)
FIGURE = Figure(
    [demand_chart, autocorrelation_chart],
    heat_map,
    estimate_chart,
    view={"subtracted": MODEL_CHOICE, "shown": 1, "first": 0, "close": 0},
)
