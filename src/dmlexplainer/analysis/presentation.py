"""What a model contributes to the report, so that the report needs no knowledge of any model."""

from dataclasses import dataclass

from dmlexplainer.scene import Table


@dataclass(frozen=True)
class Plot:
    """The model's own section of the evidence.

    Attributes:
        chart: The name of the report chart that draws `table`, one of those in charts/report.py.
        title: The section's heading.
        scene: The slug of the scene that explains the plot.
        caption: The paragraph below it.
        table: Its data, in the result's units.
        outcome_columns: The columns of `table` that are converted to the outcome's display units.
        treatment_columns: Those that are converted to the treatment's.
    """

    chart: str
    title: str
    scene: str
    caption: str
    table: Table
    outcome_columns: tuple[str, ...] = ()
    treatment_columns: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Presentation:
    """A fitted model's wording and plot. The templates contain no text from the user's file.

    Attributes:
        method_description: The sentences that describe the estimator.
        estimand_label: Completes "The estimate is the …".
        claim_template: The memo's first sentence, up to its interval. It can use {treatment}, the treatment's
            or arm's name; {increment}, the same as in "each extra $1 of “spend”"; {change}, as in "raised
            “sales” by $3"; and {on_average}, which is empty for a rate.
        assumption_template: Completes "That …" with the identifying assumption. It can use {treatment} and
            {outcome}.
        total_lead: The words before the total, if the model has one.
        raw_label: The name of the estimate without controls.
        balance_measure: Completes "Each control’s …" with the measure of imbalance.
        no_placebo_text: The placebo section's text if no placebo was named.
        comparison_scene: The slug of the scene that explains the comparison with simpler estimates.
        method_scene: That of the scene that explains the estimator.
        placebo_scene: That of the scene that explains the placebo.
        plot: The model's own section.
    """

    method_description: str
    estimand_label: str
    claim_template: str
    assumption_template: str = "the controls hold everything that moved both {treatment} and {outcome}"
    total_lead: str = ""
    raw_label: str
    balance_measure: str
    no_placebo_text: str = (
        "None was run. If you have the outcome from before the treatment, name it as the placebo."
    )
    comparison_scene: str
    method_scene: str
    placebo_scene: str = "triangulation"
    plot: Plot
