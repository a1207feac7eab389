"""The scenes' closed-form and quadrature biases, against the reference values in docs/worlds.md."""

import numpy as np
import pytest

from dmlexplainer.estimators.partially_linear import residual_slope
from dmlexplainer.scene import run, stream
from dmlexplainer.scene.simulation import find_scene_directory, load_module
from dmlexplainer.worlds import spend


@pytest.fixture
def bias_maps():
    """The simulate.py module of the scene bias-maps."""
    return load_module(find_scene_directory("bias-maps") / "simulate.py")


def test_bias_maps_match_reference_values(bias_maps):
    propensity_errors, outcome_errors = np.array([0, 0.25, 0.5, 0.75, 1]), np.array([0, 0.25, 0.5, 1])
    biases = bias_maps.compute_biases(1.0, propensity_errors, outcome_errors)
    expected_dr_biases = [
        [0, 0, 0, 0, 0],
        [0, 1.08, 1.83, 2.34, 2.69],
        [0, 2.37, 3.94, 5.00, 5.72],
        [0, 4.65, 7.65, 9.62, 10.96],
    ]
    assert biases["dr"] == pytest.approx(np.array(expected_dr_biases), abs=0.05)
    assert biases["ipw"][0] == pytest.approx([0, 4.96, 8.20, 10.32, 11.72], abs=0.05)
    assert biases["outcome"][:, 0] == pytest.approx([0, 2.72, 5.76, 11.02], abs=0.05)


@pytest.mark.parametrize("method", ["ipw", "outcome", "dr"])
def test_contour_points_have_the_bias_of_their_level(bias_maps, method):
    table = run("bias-maps", runs=10).tables["contours"]
    a, b = table[f"a_{method}"], table[f"b_{method}"]
    # Levels that the bias never reaches collapse to the corner (1, 1).
    is_on_contour = ~table["closing"] & (a + b < 2)
    biases = bias_maps.compute_biases(1.0, a[is_on_contour], b[is_on_contour])[method].diagonal()
    assert len(biases) > 100
    assert biases == pytest.approx(table["bias"][is_on_contour], abs=0.05)


@pytest.mark.parametrize(
    ("error", "plug_in_bias", "dml_bias"),
    [
        (0, 0, 0),
        (0.025, 0.023, 0.002),
        (0.05, 0.045, 0.010),
        (0.1, 0.091, 0.038),
        (0.2, 0.181, 0.138),
        (0.3, 0.272, 0.271),
        (0.5, 0.454, 0.535),
    ],
)
def test_orthogonality_biases_match_reference_values(error, plug_in_bias, dml_bias):
    readouts = run("orthogonality", error=error).readouts
    assert readouts["plug_in_bias"] == pytest.approx(plug_in_bias, abs=0.001)
    assert readouts["dml_bias"] == pytest.approx(dml_bias, abs=0.001)


def test_orthogonality_biases_match_a_large_sample_for_a_nonuniform_error():
    multiples = {"revenue_low": -1, "revenue_high": 2, "spend_low": 0.5, "spend_high": 1.5}
    readouts = run("orthogonality", error=0.3, **multiples).readouts

    weeks = spend.draw_weeks([stream(1)], 400_000)[0]
    d, y = weeks.spend, weeks.revenue
    m, g = spend.compute_true_curves(weeks.demand)
    revenue_factor = 1 - 0.3 * np.interp(weeks.demand, [-0.8, 0.8], [-1, 2])
    spend_factor = 1 - 0.3 * np.interp(weeks.demand, [-0.8, 0.8], [0.5, 1.5])
    estimates = {
        "plug_in_bias": residual_slope(d, y - revenue_factor * g),
        "dml_bias": residual_slope(d - spend_factor * m, y - revenue_factor * (0.5 * m + g)),
    }
    for name, estimate in estimates.items():
        assert estimate.value - 0.5 == pytest.approx(readouts[name], abs=4 * estimate.se)
