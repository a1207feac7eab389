"""Markov equivalence: the six complete causal graphs on three variables fit one dataset equally well.

Data: 500 weeks from the linear Gaussian model in `worlds.spend`, where demand X causes spend D and revenue Y,
and D causes Y.

Estimators: the Gaussian maximum likelihood of each graph, and OLS of Y on D with and without X.

Tables:
    weeks: Each week's variables, and the residuals `spend_left` and `revenue_left` on demand.

Readouts:
    adjusted, unadjusted: The slope of revenue on spend, with and without demand as a control.
    fit_1 to fit_6: Each graph's log-likelihood.
"""

from dmlexplainer.estimators.linear_gaussian import (
    CAUSAL_ORDERINGS,
    compute_log_likelihood,
    compute_ols_residuals,
)
from dmlexplainer.estimators.partially_linear import estimate_ols_slope, residual_slope
from dmlexplainer.scene import Result, number, seed, stream
from dmlexplainer.worlds import spend

SETTINGS = {"seed": seed(82)}


def simulate(seed: int) -> Result:
    """Fit both slopes and all six graphs to one dataset."""
    weeks = spend.draw_linear(stream(seed))
    x, d, y = weeks.demand, weeks.spend, weeks.revenue
    d_residual, y_residual = compute_ols_residuals(d, [x]), compute_ols_residuals(y, [x])
    readouts = {
        "adjusted": number(
            residual_slope(d_residual, y_residual).value, "Effect if demand is a common cause"
        ),
        "unadjusted": number(estimate_ols_slope(d, y).value, "Effect if spend comes first"),
    }
    variables = {"X": x, "D": d, "Y": y}
    for graph_number, causal_order in enumerate(CAUSAL_ORDERINGS, 1):
        graph_log_likelihood = compute_log_likelihood([variables[name] for name in causal_order])
        readouts[f"fit_{graph_number}"] = number(
            graph_log_likelihood, f"Log-likelihood of graph {graph_number}", 1
        )
    table = {"demand": x, "spend": d, "revenue": y, "spend_left": d_residual, "revenue_left": y_residual}
    return Result({"weeks": table}, readouts, note="500 weeks")
