"""Linear and spline fits of both nuisance functions, and the estimates that they give.

Panels:
    propensity, outcome: The true function and both fits, along recency. Each reads the table of its name.
    estimates: The Monte Carlo estimates. Reads `methods` and `estimates`.

View parameters:
    bent: From 0 to 1, interpolates from the linear fit to the spline fit.
    shown: The number of methods revealed.
"""

from dmlexplainer.charts import TRUTH, Axis, Chart, Figure, dot_plot, mix


def create_nuisance_chart(name: str, title: str) -> Chart:
    """Create the panel `name`, which reads the table `name` and has `title` on its y axis."""
    chart = Chart(
        name,
        f"{title} along recency. The truth is a U, beside a linear model and splines.",
        Axis("", (-3, 3), ticks={-3: "fresh", 3: "lapsed"}),
        Axis(title, (0, 1), "%", ticks=[0, 0.5, 1]),
        width=(340, 164),
        height=(215, 145),
        margin=((30, 16, 24, 42), (28, 6, 22, 38)),
    )
    chart.line(
        name, "$recency", "$linear", color="biased", label="Linear", at=0.5 if name == "propensity" else 0.9
    )
    spline_y = mix("$linear", "$flexible", "bent")
    chart.line(
        name,
        "$recency",
        spline_y,
        color="model",
        opacity="min(1, 4 * bent)",
        width=3,
        label="Splines",
        at=0.2,
    )
    chart.line(name, "$recency", "$truth", label="Truth", at=0.85, **TRUTH)
    return chart


estimate_chart = dot_plot(4, "Estimated effect (pp)", (0, 24), (290, 235), "shown", unit="campaign")
FIGURE = Figure(
    create_nuisance_chart("propensity", "Chance of seeing ads"),
    create_nuisance_chart("outcome", "Chance of buying anyway"),
    estimate_chart,
    view={"bent": 0, "shown": 1},
)
