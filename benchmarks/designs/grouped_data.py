"""Designs whose rows belong to groups: fixed effects, and treatments assigned by cluster."""

from scipy.special import expit

from benchmarks.designs.dataset import make_continuous_dataset, make_dataset
from benchmarks.designs.sampling import draw_bernoulli, format_labels, make_panel_index, make_score_columns


def simulate_numeric_region_codes(rng):
    """Regions are coded 1 to 20, and their effects are unrelated to the order of the codes."""
    region = rng.integers(1, 21, 3000)
    return make_continuous_dataset(rng, {"region": region}, confounding=rng.standard_normal(21)[region])


def simulate_category_interaction(rng):
    """Each combination of region and product has its own fixed effect."""
    region, product = rng.integers([[8], [10]], size=(2, 5000))
    confounding = rng.normal(0, 0.7, (8, 10))[region, product]
    controls = {"region": format_labels("region ", region), "product": format_labels("product ", product)}
    return make_continuous_dataset(rng, controls, confounding)


def simulate_small_groups(rng):
    """A binary treatment is confounded by 300 stores with about ten customers each."""
    store = rng.integers(300, size=3000)
    store_effect = rng.standard_normal(300)[store]
    d = draw_bernoulli(rng, expit(store_effect))
    return make_dataset(rng, {"store": format_labels("store ", store)}, d, baseline=2 * store_effect)


def simulate_heterogeneous_group_effects(rng):
    """The treatment effect differs between 300 stores with twelve customers each."""
    store, _ = make_panel_index(300, 12)
    store_effect = rng.standard_normal(300)[store]
    d = draw_bernoulli(rng, expit(store_effect / 2))
    controls = {"store": format_labels("store ", store)}
    return make_dataset(rng, controls, d, baseline=2 * store_effect, effect=1 + store_effect)


def simulate_individual_fixed_effects(rng):
    """Each of 600 people has three rows and a fixed effect."""
    person, _ = make_panel_index(600, 3)
    confounding = rng.standard_normal(600)[person]
    return make_continuous_dataset(rng, {"person": person}, confounding, outcome_loading=2, cluster="person")


def simulate_cluster_level_treatment(rng):
    """A binary treatment is assigned to 40 whole schools, whose pupils share an error term."""
    school, _ = make_panel_index(40, 30)
    traits = rng.standard_normal((3, 40))
    school_noise = rng.standard_normal(40)
    enrolment = rng.integers(200, 900, 40)
    controls = make_score_columns(traits[:, school]) | {"roll": enrolment[school], "school": school}
    d = draw_bernoulli(rng, expit(traits[0] / 2))[school]
    noise = school_noise[school] + rng.standard_normal(len(school))
    return make_dataset(
        rng, controls, d, traits[0, school], noise=noise, excluded_columns=["school"], cluster="school"
    )


def simulate_cluster_level_dose(rng):
    """Each of 20 cities sets one price, and its rows share an error term."""
    city, _ = make_panel_index(20, 30)
    traits = rng.standard_normal((3, 20))[:, city]
    price_noise, city_noise = rng.standard_normal((2, 20))[:, city]
    controls = make_score_columns(traits) | {"city": city}
    d = traits[0] / 2 + price_noise
    noise = city_noise + rng.standard_normal(600)
    return make_dataset(rng, controls, d, traits[0], noise=noise, excluded_columns=["city"], cluster="city")
