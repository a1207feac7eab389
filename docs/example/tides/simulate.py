import numpy as np

from dmlexplainer.scene import Choice, Number, Result, number, seed, stream

SETTINGS = {
    "early": Number("Trend in January", 0.0, -3, 3, 0.1),
    "middle": Number("Trend in July", 1.0, -3, 3, 0.1),
    "late": Number("Trend in December", 0.5, -3, 3, 0.1),
    "noise": Choice("Noise", 0.5, {0.5: "Low", 2.0: "High"}),
    "seed": seed(1),
}


def simulate(early, middle, late, noise, seed):
    day = np.arange(365)
    trend = np.interp(day, [0, 182, 364], [early, middle, late])
    sales = trend + np.sin(2 * np.pi * day / 28) + noise * stream(seed).standard_normal(365)
    strength = np.abs(np.fft.rfft(sales))[1:41] / 182
    waves = {"cycles": np.arange(1, 41), "strength": strength, "slow": np.arange(1, 41) < 5}
    readouts = {"period": number(365 / (1 + strength.argmax()), "Length of the strongest cycle", 0)}
    return Result({"days": {"day": day, "sales": sales}, "waves": waves}, readouts, note="365 days")
