import altair as alt

from dmlexplainer.charts import Axis, Chart, Figure, Tiles

year = Chart(
    "year", "Daily sales around a trend.", Axis("Day", (0, 365)), Axis("Sales", (-5, 5)), height=(250, 170)
)
year.dots("days", "$day", "$sales", color="faint")
year.curve(
    {0: "early", 182: "middle", 364: "late"}, color="model", interpolate="linear", label="Trend", at=0.25
)
year.bracket("One cycle", 28, 56, 3.5, opacity="named")

waves = (
    alt.Chart(alt.NamedData("waves"), name="waves", description="How strong each cycle is.", height=190)
    .mark_bar()
    .encode(
        x=alt.X("cycles:O", axis=alt.Axis(labelAngle=0, values=[1, 10, 20, 30, 40])),
        y="strength:Q",
        color="slow:N",
    )
)

FIGURE = Figure(
    year, waves, Tiles("found", {"period": ("days in the strongest cycle", "model")}), view={"named": 0}
)
