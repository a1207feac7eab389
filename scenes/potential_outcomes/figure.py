"""Customers as discs, whose left and right halves are the potential outcomes with and without ads.

Panels:
    key: The legend of the three response types.
    customers: The discs, in one of three layouts. Reads `customers` and `groups`.
    known, raw, fair: The true effect, the unadjusted comparison, and the stratified comparison.

View parameters, each from 0 to 1:
    seen: Fades each disc's unobserved half, and separates the exposed from the unexposed.
    grouped: Arranges the discs in one row per stratum.
    filled: Fills the exposed discs' unobserved halves with their stratum's unexposed purchase rate.
"""

from dmlexplainer.charts import (
    HEADER_Y,
    LEFT,
    NO_MARGIN,
    RIGHT,
    SMALL_FONT_SIZE,
    Axis,
    Chart,
    Figure,
    Tiles,
    draw_outcome_discs,
    extent,
    mix,
)

legend_chart = Chart(
    "key",
    "A disc's left half is the outcome with ads and its right half the outcome without. "
    "Filled means a purchase.",
    height=(42, 40),
    margin=NO_MARGIN,
)
response_types = [
    {"x": 0.04, "with_ads": 0, "without_ads": 0, "a": "Never", "b": "buys"},
    {"x": 0.33, "with_ads": 1, "without_ads": 0, "a": "Buys only", "b": "with ads"},
    {"x": 0.69, "with_ads": 1, "without_ads": 1, "a": "Buys", "b": "either way"},
]
draw_outcome_discs(legend_chart, response_types, "$x", 0.5, (13, 10), tip=None)
legend_chart.text("{$a}\n{$b}", ("$x + 0.03", "$x + 0.05"), 0.68, response_types, size=SMALL_FONT_SIZE)

customer_chart = Chart(
    "customers",
    "A hundred split discs, each for fifty customers. One half of each fades. In rows of look-alikes, "
    "the unexposed then supply the missing rate.",
    Axis(None, (0, 1)),
    Axis(None, (5, 0)),
    height=(410, 290),
    margin=((22, 0, 0, 0), (20, 0, 0, 0)),
)
# In the stratified layout, the exposed take four columns, the rate two, and the unexposed the rest.
customer_chart.define_signals(columns=f"6.3 + max(15, ceil(({extent('customers', 'place')[1]} + 1) / 2))")
customer_chart.define_signals(radius=mix("narrow ? 10 : 20", "min(13, 0.46 * width / columns)", "grouped"))

# Each disc's (x, y) in the three layouts.
shuffled_position = (
    "($shuffled % 14 + 0.5) / 14",
    "(floor($shuffled / 14) + 0.5) * 5 / ceil(length(data('customers')) / 14)",
)
arm_position = "(floor($sorted / 8) + ($exposed ? 0.5 : 5.9)) / 14.6", "($sorted % 8 + 0.5) * 5 / 8"
stratum_position = (
    "(floor($place / 2) + ($exposed ? 0.8 : 6.6)) / columns",
    "$row + 0.42 + 0.35 * ($place % 2)",
)
x, y = (
    mix(mix(initial, by_arm, "seen"), by_stratum, "grouped")
    for initial, by_arm, by_stratum in zip(shuffled_position, arm_position, stratum_position, strict=True)
)

# The strata's backgrounds, a ring around each persuadable disc, and the discs.
customer_chart.rect(
    "groups", LEFT, "$row + 0.01", RIGHT, "$row + 0.97", color="card", corner=6, opacity="grouped"
)
is_persuadable = "$with_ads && !$without_ads"
customer_chart.dots(
    "customers",
    x,
    y,
    "radius + 3",
    color="fine",
    stroke="target",
    opacity="1 - seen",
    where=is_persuadable,
    tip=None,
)
with_ads_text = "{seen > 0.5 && !$exposed ? 'never seen' : $with_ads ? 'buys' : 'does not buy'}"
without_ads_text = "{seen > 0.5 && $exposed ? 'never seen' : $without_ads ? 'buys' : 'does not buy'}"
tooltip = f"With ads: {with_ads_text}\nWithout: {without_ads_text}"
half_opacities = "$exposed ? 1 : 1 - seen", "$exposed ? 1 - seen : 1"
draw_outcome_discs(
    customer_chart, "customers", x, y, "radius", half_opacities, "$exposed * $borrowed * filled", tip=tooltip
)

# Each stratum's labels, and the headers of each layout.
stratum_label = (
    "{['Least likely to buy: ', '', '', '', 'Most likely: '][$row]}{format($shown, '.0%')} saw ads"
)
customer_chart.text(
    stratum_label,
    "0.35 / columns",
    "$row + 0.13",
    "groups",
    color="muted",
    size=SMALL_FONT_SIZE,
    opacity="grouped",
)
rate_label = "{filled > 0.5 && !narrow ? '← ' : ''}{format($rate, '.0%')}"
customer_chart.text(
    rate_label,
    "5.9 / columns",
    "$row + 0.6",
    "groups",
    align="right",
    weight=600,
    color="model",
    size=(16, SMALL_FONT_SIZE),
    opacity="grouped",
)
for header, header_x, color, opacity in (
    ("Left: with ads", 0.14, "exposed", "1 - 3 * seen"),
    ("Right: without", 0.47, "unexposed", "1 - 3 * seen"),
    (("Ringed: ads make the difference", "Ringed: swayed"), 0.83, "target", "1 - 3 * seen"),
    ("Saw the ads", mix(0.14, "narrow ? 0.11 : 0.07", "grouped"), "exposed", "3 * seen - 2"),
    ("Did not", mix(0.66, 0.36, "grouped"), "unexposed", "3 * seen - 2 - 2 * grouped"),
    ("Saw none, and the share who bought", (0.39, 0.62), "unexposed", "2 * grouped - 1"),
):
    customer_chart.text(
        header,
        header_x,
        HEADER_Y,
        align="center",
        color=color,
        weight=600,
        size=(14, SMALL_FONT_SIZE),
        opacity=f"max(0, {opacity})",
    )

EXPOSED_RATE_TILE = {"exposed_rate": ("of the exposed bought", "exposed")}
truth_tiles = Tiles("known", {"truth": ("more of the exposed buy because of the ads", "truth")})
unadjusted_tiles = Tiles(
    "raw",
    EXPOSED_RATE_TILE | {"unexposed_rate": ("of the others", "unexposed"), "raw_gap": ("raw gap", "biased")},
)
stratified_tiles = Tiles(
    "fair",
    EXPOSED_RATE_TILE
    | {"borrowed_rate": ("of their look-alikes", "model"), "estimate": ("fair gap", "target")},
)
FIGURE = Figure(
    legend_chart,
    customer_chart,
    [truth_tiles, unadjusted_tiles, stratified_tiles],
    view={"seen": 0, "grouped": 0, "filled": 0},
)
