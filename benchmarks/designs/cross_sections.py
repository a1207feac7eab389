"""Designs with independent rows: nonlinear confounding, heterogeneous effects and difficult controls."""

import numpy as np
from scipy.special import expit

from benchmarks.designs.dataset import make_continuous_dataset, make_dataset
from benchmarks.designs.sampling import draw_bernoulli, format_labels, make_score_columns


def simulate_linear_confounding(rng):
    """A linear outcome model and a logistic propensity model are both correctly specified."""
    X = rng.standard_normal((5, 2000))
    d = draw_bernoulli(rng, expit(0.7 * X[0] + 0.5 * X[1]))
    return make_dataset(rng, make_score_columns(X), d, baseline=X[0] + X[1])


def simulate_single_threshold(rng):
    """The treatment and the outcome both jump at age 65."""
    age = rng.integers(18, 90, 3000)
    controls = {"age": age, "other": rng.standard_normal(3000)}
    return make_continuous_dataset(rng, controls, confounding=np.where(age < 65, 0, 2.0))


def simulate_additive_thresholds(rng):
    """The confounding is a sum of step functions of two controls."""
    X = rng.standard_normal((4, 1000))
    confounding = 1.5 * (X[0] > 0.5) - (X[1] > -0.3)
    return make_continuous_dataset(rng, make_score_columns(X), confounding, outcome_loading=2)


def simulate_threshold_interaction(rng):
    """Rows are targeted only if two controls both exceed their thresholds."""
    X = rng.standard_normal((4, 3000))
    is_targeted = np.minimum(X[0] - 0.5, X[1]) > 0
    d = draw_bernoulli(rng, np.where(is_targeted, 0.7, 0.2))
    return make_dataset(rng, make_score_columns(X), d, baseline=2.0 * is_targeted)


def simulate_three_way_interaction(rng):
    """The confounding is a product of three controls, with no lower-order terms."""
    X = rng.standard_normal((5, 3000))
    return make_continuous_dataset(rng, make_score_columns(X), confounding=X[0] * X[1] * X[2] / 2)


def simulate_friedman_function(rng):
    """The confounding is the first test function of Friedman (1991)."""
    X = rng.random((10, 2000))
    confounding = 2 * np.sin(np.pi * X[0] * X[1]) + (2 * X[2] - 1) ** 2 + 2 * X[3] + X[4]
    return make_continuous_dataset(rng, make_score_columns(X), confounding, outcome_loading=5)


def simulate_high_dimensional_controls(rng):
    """There are 250 controls for 500 rows, and each is a weak confounder."""
    X = rng.standard_normal((250, 500))
    return make_continuous_dataset(rng, make_score_columns(X), confounding=np.sqrt(250) * X.mean(axis=0))


def simulate_high_leverage_row(rng):
    """One customer is 200 times the median size."""
    size = np.append(200, rng.lognormal(0, 0.5, 999))
    return make_continuous_dataset(rng, {"size": size}, confounding=size / 10, outcome_loading=10)


def simulate_rounded_continuous_control(rng):
    """Rounded salaries repeat, but must not be given fixed effects."""
    grade = rng.integers(5, size=1000)
    salary = (40_000 * 1.25**grade * rng.lognormal(0, 0.1, 1000)).round(-2)
    controls = {"grade": format_labels("grade ", grade), "salary": salary, "commute": rng.poisson(30, 1000)}
    d = draw_bernoulli(rng, expit(0.4 * grade - 1.5))
    return make_dataset(rng, controls, d, baseline=np.log(salary), estimand="ate")


def simulate_confounder_missing_at_random(rng):
    """The only confounder is missing completely at random in a fifth of the rows."""
    need = rng.standard_normal(3000)
    controls = {"need": np.where(draw_bernoulli(rng, np.full(3000, 0.2)), np.nan, need)}
    d = draw_bernoulli(rng, expit(need))
    return make_dataset(rng, controls, d, baseline=2 * need, follow_up_options={"blanks": "unknown"})


def simulate_structurally_missing_control(rng):
    """New customers have no last order, and their treatment effect is larger."""
    is_new = draw_bernoulli(rng, np.full(3000, 0.4))
    last_order = rng.standard_normal(3000) * (1 - is_new)
    controls = {"last order": np.where(is_new, np.nan, last_order)}
    d = draw_bernoulli(rng, expit(0.7 * last_order))
    return make_dataset(
        rng, controls, d, baseline=last_order, effect=1 + 2 * is_new, follow_up_options={"blanks": "none"}
    )


def simulate_heterogeneous_att(rng):
    """The effect rises with the propensity score, and the estimand is the ATT."""
    interest = rng.standard_normal(3000)
    d = draw_bernoulli(rng, expit(0.8 * interest - 1.5))
    return make_dataset(rng, {"keen": interest}, d, baseline=interest, effect=1 + 1.5 * interest)


def simulate_heterogeneous_ate(rng):
    """The effect rises with the propensity score, and the estimand is the ATE."""
    interest = rng.standard_normal(3000)
    d = draw_bernoulli(rng, expit(0.8 * interest - 1))
    return make_dataset(rng, {"keen": interest}, d, baseline=interest, effect=1 + interest, estimand="ate")
