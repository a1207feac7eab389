"""The exact asymptotic bias of two estimators in the spend world, given nuisance models with known errors.

Nothing is fitted. The plug-in estimator uses a model ĝ of baseline revenue g. The partialling-out (DML)
estimator uses ℓ̂ for ℓ = E[Y | X] = θm + g, and m̂ for m = E[D | X]. A model with relative error t is
(1 − t) times the true function.
"""

from typing import Any, NamedTuple

from dmlexplainer.arrays import Array
from dmlexplainer.estimators.partially_linear import compute_mean_product
from dmlexplainer.worlds import spend

SPEND_NOISE_VARIANCE = spend.SPEND_NOISE_SD**2
EXPECTED_SPEND = spend.compute_true_curves(spend.DEMAND_GRID)[0]
"""m on the grid of demand."""
SPEND_VARIANCE = SPEND_NOISE_VARIANCE + compute_mean_product(EXPECTED_SPEND, EXPECTED_SPEND)


class NuisanceErrors(NamedTuple):
    """The functions of demand that the models' errors leave in the residuals.

    Attributes:
        plug_in: g − ĝ.
        revenue: (ℓ − ℓ̂) − θ(m − m̂).
        spend: m − m̂.
    """

    plug_in: Array
    revenue: Array
    spend: Array


def compute_nuisance_errors(
    demand: Array, revenue_error: Array | float, spend_error: Array | float
) -> NuisanceErrors:
    """Evaluate the errors at `demand`, for the relative errors of ĝ and ℓ̂, and of m̂. All broadcast."""
    m, g = spend.compute_true_curves(demand)
    return NuisanceErrors(
        plug_in=revenue_error * g,
        revenue=revenue_error * (spend.THETA * m + g) - spend.THETA * spend_error * m,
        spend=spend_error * m,
    )


def compute_exact_biases(revenue_error: Array, spend_error: Array) -> tuple[Any, Any]:
    """Compute the biases of the plug-in estimator and of DML, for the given relative errors.

    Each is the population slope of the error left in revenue: on spend for the plug-in, and on the residual
    of spend for DML. The arguments broadcast against `DEMAND_GRID`, whose axis, the last, is averaged out.
    """
    errors = compute_nuisance_errors(spend.DEMAND_GRID, revenue_error, spend_error)
    plug_in_bias = compute_mean_product(errors.plug_in, EXPECTED_SPEND) / SPEND_VARIANCE
    residual_variance = SPEND_NOISE_VARIANCE + compute_mean_product(errors.spend, errors.spend)
    dml_bias = compute_mean_product(errors.revenue, errors.spend) / residual_variance
    return plug_in_bias, dml_bias
