"""How nuisance error, standard error and bias scale with the sample size, on logarithmic axes.

Panels:
    race: The standard error, the nuisance error and its square, with a handle that sets `rate`.
    sizes: Each estimator's bias in standard errors. Reads `sizes` and `simulated`.

View parameters, each from 0 to 1:
    twice: Reveals the squared error and the bias of DML.
    fan: Reveals the bias of DML at three other rates.
"""

from typing import Any

from dmlexplainer.charts import HEADER_Y, SMALL_FONT_SIZE, TRUTH, Axis, Chart, Figure, Px

SAMPLE_SIZE_TICKS: dict[float, str] = {500: "500", 5000: "5k", 50_000: "50k", 500_000: "500k"}
MAX_SAMPLE_SIZE = 500_000
LAST_ROW = "data('sizes')[30]"
BIAS_MARGIN = (26, 118, 42, 46), (24, 92, 38, 42)

rate_chart = Chart(
    "race",
    "As the weeks grow a thousandfold: how the models' error, its square and the standard error shrink.",
    Axis("", (500, MAX_SAMPLE_SIZE), ticks=SAMPLE_SIZE_TICKS, log=True),
    Axis(
        "Size, against that at 500 weeks", (0.0008, 1), ticks={1: "1", 0.1: "1/10", 0.01: "1/100"}, log=True
    ),
    height=(240, 175),
    margin=((26, 118, 22, 46), (24, 92, 20, 42)),
)
end_points = [{"n": 500, "share": 1}, {"n": MAX_SAMPLE_SIZE, "share": 1000}]
rate_chart.area(end_points, "$n", 0.0008, "pow($share, -0.5)", color="fine", opacity=0.6)
rate_chart.note(
    ("Shrinks faster than the interval", "Beats the interval"),
    "bottom left",
    color="target",
    weight=400,
    halo=False,
)
# Each line is labelled where it leaves the plot, since the three are furthest apart there.
for exponent, label, style in (
    ("0.5", "Standard error", TRUTH),
    ("rate", "Models’ error", {"color": "biased", "width": 3}),
    ("2 * rate", "Error squared", {"color": "target", "width": 3, "opacity": "twice"}),
):
    rate_chart.line(end_points, "$n", f"pow($share, -{exponent})", clip=True, tip=None, **style)
    label_size_ratio = f"pow(1000, min(1, 1.03 / ({exponent})))"
    label_style: dict[str, Any] = {name: style[name] for name in ("color", "opacity") if name in style}
    rate_chart.label(
        label,
        f"500 * {label_size_ratio}",
        f"pow({label_size_ratio}, -{exponent})",
        side="right",
        gap=9,
        size=(14, SMALL_FONT_SIZE),
        **label_style,
    )
rate_chart.point(
    0.8 * MAX_SAMPLE_SIZE, "pow(800, -rate)", color="biased", drag={"rate": "-log(pointer.y) / log(800)"}
)
rate_chart.label(
    "Rate {format(rate, '.2f')}", 0.8 * MAX_SAMPLE_SIZE, "pow(800, -rate)", gap=15, color="biased", weight=400
)

BIAS_TICKS = {0.1: "0.1", 0.5: "0.5", 2: "2", 10: "10"}
bias_chart = Chart(
    "sizes",
    "Each estimator's bias in standard errors as the weeks grow, with the coverage that it leaves.",
    Axis("Weeks of data", (500, MAX_SAMPLE_SIZE), ticks=SAMPLE_SIZE_TICKS, log=True),
    Axis("Bias, in standard errors", (0.06, 60), ticks=BIAS_TICKS, log=True),
    height=(270, 205),
    margin=BIAS_MARGIN,
)
bias_chart.rect(None, 500, 0.06, MAX_SAMPLE_SIZE, 0.5, color="fine", opacity=0.6)
bias_chart.note("Covers 92% or more", "bottom left", color="target", weight=400, halo=False)

# DML at the comparison rates, given in hundredths.
for rate_hundredths in (15, 25, 50):
    style = {
        "color": "target",
        "opacity": ("0.75 * fan", 0 if rate_hundredths == 50 else "0.75 * fan"),
        "width": 2 if rate_hundredths == 25 else 1,
        "dash": [2, 3],
        "clip": True,
    }
    bias_chart.line(
        "sizes",
        "$n",
        f"$at_{rate_hundredths}",
        label=f"Rate 0.{rate_hundredths}" + ": level" * (rate_hundredths == 25),
        at=0.7,
        tip=None,
        **style,
    )

# Each estimator at the current rate: the exact curve, the simulated means, and the values at both ends.
for name, label, color, opacity in (
    ("plug_in", "Plug-in", "biased", "1"),
    ("dml", "Subtract twice", "target", "twice"),
):
    bias_chart.line(
        "sizes",
        "$n",
        f"${name}",
        color=color,
        width=3.5,
        opacity=opacity,
        clip=True,
        label=label,
        at=0.4,
        label_opacity=opacity,
    )
    simulated_y = f"clamp(${name}, 0.06, 60)"
    tooltip = f"Simulated, {{format($n, ',')}} weeks: {{format(${name}, '.2f')}}"
    bias_chart.point(
        "$n",
        simulated_y,
        4,
        "simulated",
        color="paper",
        stroke=color,
        width=2,
        opacity=opacity,
        tip=tooltip,
        where=f"${name} > 0.06",
    )
    last_y = f"clamp({LAST_ROW}.{name}, 0.08, 50)"
    bias_chart.label(
        (f"{{t.{name}_large}}: covers {{t.{name}_large_coverage}}", f"Covers {{t.{name}_large_coverage}}"),
        MAX_SAMPLE_SIZE,
        last_y,
        side="right",
        color=color,
        size=SMALL_FONT_SIZE,
        opacity=opacity,
    )
    bias_chart.label(
        f"{{t.{name}_small}}", 500, f"r.{name}_small", color=color, size=SMALL_FONT_SIZE, opacity=opacity
    )
bias_chart.text(
    "Rings: simulated",
    Px("width + padding.right"),
    HEADER_Y,
    align="right",
    color="muted",
    size=SMALL_FONT_SIZE,
)

FIGURE = Figure(rate_chart, bias_chart, view={"twice": 0, "fan": 0})
