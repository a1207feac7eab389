"""Which customers each targeting policy reaches, and how many of its sales are incremental.

Panels:
    customers: Treatment effect against baseline probability, with the audience marked. Reads `customers`.
    grades: One bar per policy, of its purchase rate and cost. Reads `grades`.

View parameters:
    audience: The policy that is highlighted.
    guess: The reader's prediction of the policy that causes the fewest sales.
    shown: The number of bars revealed.
    split: From 0 to 1, divides each bar into baseline and incremental sales.
"""

from dmlexplainer.charts import RIGHT, SMALL_FONT_SIZE, Axis, Chart, Figure, Guess, either, mix
from dmlexplainer.scene import Choice

POLICY_LABELS = {"random": "Random", "likely": "Likely buyers", "uplift": "Learned uplift"}

customer_chart = Chart(
    "customers",
    "Customers by their chance of buying anyway and by what ads add, with those reached picked out.",
    Axis("Chance of buying anyway", (0, 0.92), "%"),
    Axis("What ads add to that chance", (-0.01, 0.4), "%", [0, 0.2, 0.4]),
    height=(290, 185),
)
is_reached = "datum[audience]"
dot_radius = f"{is_reached} ? 3.2 : 2.2", f"{is_reached} ? 2.3 : 1.6"
dot_color = either(is_reached, "exposed", "faint")
customer_chart.dots(
    "customers", "$anyway", "$gain", dot_radius, color=dot_color, opacity=f"{is_reached} ? 0.9 : 0.5"
)
customer_chart.note("Reached", color="exposed")

policy_chart = Chart(
    "grades",
    "Each audience's purchase rate, split into sales that would have happened anyway and those caused.",
    Axis(None, (0, 0.85), hold=["r.likely_rate + 0.27"]),
    Axis(None, (3, 0)),
    height=(210, 190),
    margin=((24, 2, 2, 2), (20, 2, 0, 2)),
)
row_progress = "clamp(shown - $row, 0, 1)"
label_y, bar_top, bar_middle, bar_bottom = (f"$row + {offset}" for offset in (0.24, 0.46, 0.67, 0.86))
policy_chart.add_heading(
    "{split < 0.5 ? 'On the dashboard: share who bought' : 'Would have bought anyway'}",
    size=SMALL_FONT_SIZE,
    color="muted",
)
policy_chart.key({"Caused by ads": "target"}, opacity="split")
policy_chart.rect(
    "grades",
    0,
    bar_top,
    f"$rate * {row_progress}",
    bar_bottom,
    color=either("split > 0.5", "grid", "exposed"),
)
policy_chart.rect("grades", mix("$rate", "$anyway", "split"), bar_top, "$rate", bar_bottom, color="target")
policy_chart.text(
    "{$label}", 0, label_y, "grades", weight=600, color=either("$name == audience", "exposed", "ink")
)
policy_chart.text(
    "your guess",
    0.26,
    label_y,
    "grades",
    color="guess",
    size=SMALL_FONT_SIZE,
    where="narrow ? false : $name == guess",
)
policy_chart.text(
    "{t[$name + '_anyway']}", 0.007, bar_middle, "grades", size=SMALL_FONT_SIZE, opacity="split"
)
rate_text = (
    "{split < 0.5 ? t[$name + '_rate'] : t[$name + '_caused'] + (narrow ? '' : ' sales') + ' per 1,000'}"
)
rate_color = either("split > 0.5", "target", "exposed")
policy_chart.label(
    rate_text,
    "$rate",
    bar_middle,
    "grades",
    "right",
    size=SMALL_FONT_SIZE,
    color=rate_color,
    opacity=row_progress,
)
cost_text = (
    "{split < 0.5 ? t[$name + '_per_order'] + ' per order' : t[$name + '_per_caused'] + ' per caused sale'}"
)
policy_chart.text(
    cost_text, RIGHT, label_y, "grades", align="right", size=(15, SMALL_FONT_SIZE), opacity=row_progress
)

MIN_INCREMENTAL_SALES = "min(r.random_caused, r.likely_caused, r.uplift_caused)"
GUESS = Guess(
    "Your guess: which causes the fewest sales?",
    POLICY_LABELS,
    answer="["
    + ", ".join(f"r.{policy}_caused == {MIN_INCREMENTAL_SALES} && '{policy}'" for policy in POLICY_LABELS)
    + "]",
    because="Per 1,000 reached: {likely_caused} for likely buyers, {random_caused} at random, "
    "{uplift_caused} by uplift.",
)
FIGURE = Figure(
    customer_chart,
    policy_chart,
    view={"audience": Choice("Audience", "random", POLICY_LABELS), "guess": GUESS, "shown": 1, "split": 0},
)
