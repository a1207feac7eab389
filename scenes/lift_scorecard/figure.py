"""One campaign's estimates with their 95% intervals, as effects and as lifts.

Panels:
    intervals: Each method's ATT. Reads `intervals`.
    lifts: The dashboard's lift and the doubly robust one. Reads `lifts`.

View parameters:
    shown: The number of methods revealed in `intervals`.
    yours: From 0 to 1, reveals the doubly robust lift.
"""

from dmlexplainer.charts import Figure, interval_plot

effect_chart = interval_plot(6, "Estimated effect (pp), with 95% interval", (0, 28), (340, 255), "shown")
lift_chart = interval_plot(
    2,
    "Lift over no ads",
    (0, 2.5),
    (160, 125),
    "1 + yours",
    name="lifts",
    truth_label="Truth {t.true_lift}",
    format="+%",
    truth="r.true_lift",
)
FIGURE = Figure(effect_chart, lift_chart, view={"shown": 3, "yours": 0})
