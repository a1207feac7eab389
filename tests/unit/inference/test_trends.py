"""The selection of a cosine trend."""

import numpy as np
from scipy.signal import lfilter

from dmlexplainer.inference.trends import select_cosine_count
from dmlexplainer.scene import stream


def test_select_cosine_count_separates_drift_from_autocorrelated_noise():
    noise = lfilter([1], [1, -0.5], stream(0).standard_normal((50, 200)))
    drift = 3 * np.cos(np.pi * np.arange(200) / 50)
    assert np.mean([select_cosine_count(series) > 0 for series in noise]) < 0.2
    assert min(select_cosine_count(series + drift) for series in noise) >= 4
