"""The overlap of the two groups' propensity scores, and the effect of trimming.

Panels:
    mirror: A mirrored histogram of propensities, with a line that sets `cut`. Reads `bins`.
    whole, kept: The weight diagnostics, before and after trimming.
    intervals: The estimates, before and after trimming. Reads `intervals`.

View parameters, each from 0 to 1:
    weighed: Outlines the histogram of the reweighted controls.
    trim: Fades the bins above `cut`, and moves the truth to the trimmed estimand.
"""

from dmlexplainer.charts import (
    HISTOGRAM_BAR_EDGES,
    SMALL_FONT_SIZE,
    TOP,
    Figure,
    Tiles,
    create_overlap_plot,
    interval_plot,
    mix,
)

bin_opacity = "$start > cut - 0.01 ? 1 - 0.75 * trim : 1"
histogram_chart = create_overlap_plot(
    "mirror", "Propensity: chance of being shown ads", ("Exposed", "Unexposed"), (290, 195), bin_opacity
)

# The histogram's heights are square roots, and the controls are drawn below the axis.
weighted_box = (
    HISTOGRAM_BAR_EDGES[0],
    0,
    HISTOGRAM_BAR_EDGES[1],
    f"-sqrt({mix('$untreated', '$weighted', 'weighed')})",
)
histogram_chart.rect(
    "bins",
    *weighted_box,
    fillOpacity=0,
    stroke="ink",
    width=1,
    opacity=f"weighed * ({bin_opacity})",
    clip=True,
)
histogram_chart.upright("cut", color="biased", opacity="trim", drag={"cut": "pointer.x"}, grip=0.1)
histogram_chart.note(
    "Outline: after weighting",
    "bottom right",
    weight=400,
    size=SMALL_FONT_SIZE,
    opacity="weighed * (1 - narrow * trim)",
)

truth = mix("r.truth", "r.kept_truth", "trim")
truth_label = "Truth {trim > 0.5 ? t.kept_truth : t.truth}"
interval_chart = interval_plot(
    2, "Estimated effect (pp)", (0, 14), (150, 130), "1 + trim", truth=truth, truth_label=truth_label
)

# After trimming, a faint line keeps the original estimand in view.
interval_chart.upright("r.truth", color="faint", dash=[2, 3], width=1, opacity="trim")
interval_chart.label(
    "For all: {t.truth}",
    "r.truth",
    TOP,
    gap=4,
    color="muted",
    opacity="trim * (abs(r.truth - r.kept_truth) > 0.05)",
)

WEIGHT_TILES = {"effective": ("effective unexposed", "ink"), "largest": ("largest weight", "ink")}
untrimmed_tiles = Tiles("whole", {"controls": ("unexposed", "unexposed"), **WEIGHT_TILES})
trimmed_tiles = Tiles(
    "kept",
    {
        "kept_share": ("of exposed kept", "exposed"),
        **{f"kept_{readout}": tile for readout, tile in WEIGHT_TILES.items()},
    },
)
FIGURE = Figure(
    histogram_chart, [untrimmed_tiles, trimmed_tiles], interval_chart, view={"weighed": 0, "trim": 0}
)
