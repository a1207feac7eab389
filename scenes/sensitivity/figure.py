"""Three sensitivity analyses, each with a handle that sets the strength of a hypothetical confounder.

Panels:
    graph: The confounder, with edge widths that follow its strength.
    groups: Two grids of 100 dots, which show that strength as percentages.
    tipping: The interval, shifted by the selection bias `delta` and by benchmark biases.
    contours: The omitted-variable bias contours over `c_d` and `c_y`. Reads `contours` and `benchmarks`.
    pairs: Rosenbaum's worst-case p-value against `gamma`. Reads `gammas`.
    deck, bound, odds: The fragments of those names.

View parameters:
    compared: From 0 to 1, adds the observed covariates to `tipping` as benchmarks.
    dial: The analysis that `graph` and `groups` show: δ (0), the variance shares (1) or Γ (2).
"""

from dmlexplainer.charts import (
    LEFT,
    NO_MARGIN,
    RIGHT,
    SMALL_FONT_SIZE,
    TOP,
    Arrow,
    Axis,
    Chart,
    Figure,
    Node,
    Px,
    Words,
    draw_arrows,
    draw_graph,
    draw_reference_line,
    either,
    select_by_layout,
    to_pixels,
)

UPPER_HEIGHT = (170, 112)
LOWER_HEIGHT = (285, 215)
# δ is illustrated by a binary trait: its effect on purchases in percentage points, and the percentage of the
# comparable unexposed customers who have it.
TRAIT_EFFECT = 25
TRAIT_PREVALENCE = 10


def select_by_analysis(delta: object, shares: object, gamma: object) -> str:
    """Return an expression that picks one of three values, by the analysis that `dial` selects."""
    return f"[{delta}, {shares}, {gamma}][round(dial)]"


graph_chart = Chart(
    "graph",
    "A hidden factor causes both ads and purchases. It grows with its strength.",
    width=(290, 128),
    height=UPPER_HEIGHT,
    margin=NO_MARGIN,
)
# Each strength is scaled to the range 0 to 1.
DELTA_STRENGTH = "sqrt(delta / 14)"
GAMMA_STRENGTH = "sqrt((gamma - 1) / 1.5)"
graph_chart.define_signals(
    exposure_strength=select_by_analysis(DELTA_STRENGTH, "sqrt(c_d / 0.6)", GAMMA_STRENGTH),
    outcome_strength=select_by_analysis(DELTA_STRENGTH, "sqrt(c_y / 0.6)", GAMMA_STRENGTH),
)
halo_radius = (
    f"{select_by_layout(16, 12)} + {select_by_layout(34, 21)} * sqrt(exposure_strength * outcome_strength)"
)
graph_chart.dots(
    None,
    0.48,
    0.7,
    halo_radius,
    color="biased",
    opacity="min(0.25, exposure_strength * outcome_strength * 9)",
)
nodes = {
    "hidden": Node("Hidden", 0.48, 0.7, "biased"),
    "ads": Node("Ads", 0.15, 0.14, "exposed"),
    "buys": Node("Buys", 0.8, 0.14),
}
confounder_arrows = [
    Arrow(
        "hidden",
        target,
        "biased",
        f"min(1, 0.15 + 5 * {strength})",
        f"1 + {select_by_layout(5, 3)} * {strength}",
    )
    for target, strength in (("ads", "exposure_strength"), ("buys", "outcome_strength"))
]
draw_graph(graph_chart, nodes, [*confounder_arrows, Arrow("ads", "buys", "target", width=2)], padding=6)

dot_grid_chart = Chart(
    "groups",
    "Two grids of a hundred dots, in which the hidden factor's share is filled in.",
    Axis(None, (0, 2)),
    Axis(None, (10, 0)),
    width=(390, 200),
    height=UPPER_HEIGHT,
    margin=((40, 0, 2, 0), (36, 0, 2, 0)),
)

# Each grid's titles and filled percentages, for the three analyses.
DOT_GRIDS = [
    (
        ("'Exposed'", "'Targeting'", "'Twin who has it'"),
        (f"{TRAIT_PREVALENCE} + 100 * delta / {TRAIT_EFFECT}", "100 * c_d", "100 * gamma / (1 + gamma)"),
    ),
    (
        ("'Look-alikes'", "'Purchases'", "'Twin who has not'"),
        (TRAIT_PREVALENCE, "100 * c_y", "100 / (1 + gamma)"),
    ),
]
for grid_index, (titles, shares) in enumerate(DOT_GRIDS):
    percentage = select_by_analysis(*shares)
    group_color = ("exposed", "unexposed")[grid_index]
    grid_color = select_by_analysis(f"'{group_color}'", "'muted'", "'muted'")
    is_filled = f"$i < round({percentage})"
    dot_position = (
        f"{grid_index} + ($i % 10 + 0.5) * {select_by_layout(0.075, 0.088)}",
        "floor($i / 10) + 0.5",
    )
    dot_grid_chart.dots(
        [{"i": index} for index in range(100)],
        *dot_position,
        (5, 3),
        color=either(is_filled, either("dial > 1.5", "exposed", "biased"), grid_color),
        opacity=f"{is_filled} ? 1 : 0.3",
        tip=None,
    )
    dot_grid_chart.text(
        f"{{{select_by_analysis(*titles)}}}",
        grid_index,
        Px("9 - padding.top"),
        weight=600,
        color=grid_color,
        size=(14, SMALL_FONT_SIZE),
    )
    percentage_text = (
        f"{{format({percentage}, '.1~f')}}% {{"
        + select_by_analysis("'have it'", "'is hidden'", "'see the ad'")
        + "}"
    )
    dot_grid_chart.text(
        percentage_text,
        grid_index,
        Px("26 - padding.top"),
        weight=600,
        color=either("dial > 1.5", "exposed", "biased"),
        size=(14, SMALL_FONT_SIZE),
    )

bias_chart = Chart(
    "tipping",
    "The estimate and its interval slide towards zero as the hidden head start grows.",
    Axis(
        "Effect of the ads (pp)",
        (-11, 12),
        ticks=7,
        hold=["r.estimate_high", "r.estimate_low - r.recency_shift"],
    ),
    Axis(None, ("2 + 2 * compared", 0)),
    height=LOWER_HEIGHT,
    margin=((24, 12, 42, 150), (22, 8, 38, 6)),
)
bias_chart.band(LEFT, 0, color="card")
draw_reference_line(bias_chart, 0)
bias_chart.note("Ads would hurt", "top left", color="muted", weight=400, halo=False, where="!narrow")
bias_chart.label("No effect", 0, TOP, gap=4, color="muted", size=SMALL_FONT_SIZE)
bias_chart.upright("r.estimate", color="faint", dash=[2, 3], width=1)
bias_chart.label("Estimate {t.estimate}", "r.estimate", TOP, gap=4, color="muted", size=SMALL_FONT_SIZE)

# One row for each selection bias, with the interval shifted left by that bias.
BIAS_ROWS = [
    {"row": row, "label": label}
    for row, label in enumerate(("Your dial", "Tipping point", "Like intent", "Like recency"))
]
bias = "[delta, r.tipping_point, r.intent_shift, r.recency_shift][$row]"
row_y = Px(f"scale('y', $row + 0.5) + {select_by_layout(6, 9)}")
is_revealed = "$row < 1.2 + 2 * compared"
interval_color = either(f"r.estimate_low - {bias} > 1e-6", "target", "biased")
low, adjusted_estimate, high = (
    f"r.{name} - {bias}" for name in ("estimate_low", "estimate", "estimate_high")
)
arrow_y = Px(f"{row_y} - {select_by_layout(13, 9)}")
draw_arrows(
    bias_chart,
    BIAS_ROWS,
    Px(to_pixels("x", "r.estimate")),
    arrow_y,
    Px(to_pixels("x", adjusted_estimate)),
    arrow_y,
    color="muted",
    width=1,
    where=f"{is_revealed} && {bias} > 0.3",
)
bias_chart.rule(
    BIAS_ROWS,
    low,
    row_y,
    high,
    row_y,
    color=interval_color,
    width=4,
    strokeCap="round",
    where=is_revealed,
    clip=True,
)
tooltip = (
    f"{{format({adjusted_estimate}, '.1f')}} pp, from {{format({low}, '.1f')}} to {{format({high}, '.1f')}}"
)
bias_chart.point(
    adjusted_estimate, row_y, 6, BIAS_ROWS, color=interval_color, where=f"{is_revealed} && $row", tip=tooltip
)
bias_chart.point(
    adjusted_estimate,
    row_y,
    7,
    BIAS_ROWS,
    color=interval_color,
    where="!$row",
    drag={"delta": "r.estimate - pointer.x"},
)
bias_chart.label(
    f"Leaves {{format({adjusted_estimate}, '.1f')}}",
    high,
    row_y,
    BIAS_ROWS,
    "right",
    color=interval_color,
    size=SMALL_FONT_SIZE,
    where="!$row",
)
intent_share_label = "{t.share_of_intent} of intent’s"
bias_chart.label(
    intent_share_label,
    low,
    row_y,
    BIAS_ROWS,
    "left",
    9,
    color="biased",
    size=SMALL_FONT_SIZE,
    opacity="compared",
    where="$row == 1 && r.tipping_point > 0",
)
row_label = f"{{$label}}\nδ = {{format({bias}, '.1f')}} pp", f"{{$label}}: δ = {{format({bias}, '.1f')}}"
bias_chart.add_row_labels(
    row_label, (Px(f"{row_y} - 12"), Px(f"{row_y} - 19")), BIAS_ROWS, weight=600, where=is_revealed, halo=True
)

SHARE_TICKS = [0.01, 0.03, 0.1, 0.3, 1]
contour_chart = Chart(
    "contours",
    "Strengths of a hidden factor that could erase the effect, with those of factors like "
    "intent and recency.",
    Axis("Hidden share of targeting", (0.004, 1), ".0%", SHARE_TICKS, log=True),
    Axis("Hidden share of what is unexplained in purchases", (0.004, 1), ".0%", SHARE_TICKS, log=True),
    height=LOWER_HEIGHT,
    margin=((26, 14, 42, 44), (24, 10, 38, 38)),
)

# The three regions: significant, inconclusive, and possibly zero.
contour_chart.area("contours", "$c_d", 0.004, "$limit", color="target", opacity=0.16)
contour_chart.area("contours", "$c_d", "$limit", "$zero", color="biased", opacity=0.08)
contour_chart.area("contours", "$c_d", "$zero", 1, color="biased", opacity=0.22)
contour_chart.line("contours", "$c_d", "$zero", color="biased", where="$zero > 0.004 && $zero < 1")
is_significant = "r.interval_robustness > 0.004"
contour_chart.note("Still significant", "bottom left", halo=False, color="target", where=is_significant)
inconclusive_label_x = (
    "clamp(max(r.interval_robustness, 0.3 * r.robustness) * r.robustness / 0.009, 0.012, 0.4)"
)
contour_chart.text(
    "Inconclusive",
    inconclusive_label_x,
    0.0058,
    align="center",
    color="biased",
    weight=600,
    size=SMALL_FONT_SIZE,
)
contour_chart.note("Could be erased", halo=False)

# The robustness value on the diagonal, the benchmarks, and the handle.
robustness_value = "max(r.robustness, 0.004)"
contour_chart.dots(
    None, robustness_value, robustness_value, 4, color="biased", opacity=1, where="r.robustness > 0.004"
)
contour_chart.label(
    "{t.robustness} of both",
    robustness_value,
    robustness_value,
    side="above",
    halo=False,
    size=SMALL_FONT_SIZE,
)
contour_chart.dots("benchmarks", "$c_d", "$c_y", 5, color="model", shape="diamond", opacity=1)
contour_chart.label(
    "Like {lower($label)}{$c_d > 0.99 ? ' →' : ''}",
    "$c_d",
    "$c_y",
    "benchmarks",
    "left",
    9,
    color="model",
    halo=False,
    size=SMALL_FONT_SIZE,
)
contour_chart.point("c_d", "c_y", 7, width=2, drag={"c_d": "pointer.x", "c_y": "pointer.y"})

p_value_chart = Chart(
    "pairs",
    "The worst-case one-sided p-value rises with Rosenbaum's gamma.",
    Axis("Odds ratio of exposure within a pair, Γ", (1, 2.5)),
    Axis("Worst-case p-value, one-sided", (0, 1), ticks=[0.05, 0.5, 1], format=".2~f"),
    height=LOWER_HEIGHT,
)
p_value_chart.rect(None, 1, 0, 2.5, 0.05, color="target", opacity=0.18)
p_value_chart.label("Significant", RIGHT, 0.05, side="above", gap=3, color="target", size=SMALL_FONT_SIZE)
p_value_chart.line("gammas", "$gamma", "$p", color="model")
gamma_limit_label = "Significance lost\nat Γ = {t.gamma_limit}"
p_value_chart.callout(
    gamma_limit_label,
    "r.gamma_limit",
    0.05,
    gap=90,
    color="biased",
    size=SMALL_FONT_SIZE,
    where="r.gamma_limit > 1",
)
p_value_chart.point(
    "gamma",
    "r.p_value",
    7,
    color=either("r.p_value > 0.05", "biased", "ink"),
    width=2,
    drag={"gamma": "pointer.x"},
)

FIGURE = Figure(
    graph_chart,
    dot_grid_chart,
    [bias_chart, contour_chart, p_value_chart],
    [Words(name, (2, 2)) for name in ("deck", "bound", "odds")],
    view={"compared": 0, "dial": 0},
)
