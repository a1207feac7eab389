"""Partial identification of the ATT on a binary outcome (Manski 1990; Manski and Pepper 2000)."""


def compute_manski_bounds(treated_mean: float, adjusted_att: float) -> list[tuple[float, float]]:
    """Return (lower, upper) bounds on the ATT under four increasingly strong sets of assumptions.

    1. None: without treatment, the treated rows' mean could be anywhere from 0 to 1.
    2. Monotone treatment response: treatment never lowers the outcome.
    3. Also monotone treatment selection: given X, the treated would have done at least as well untreated.
    4. Unconfoundedness given X.

    A negative `adjusted_att` contradicts 2 and 3 together, and the third interval is then the point zero.

    Args:
        treated_mean: The treated rows' mean outcome.
        adjusted_att: The estimate that adjusts for X.
    """
    return [
        (treated_mean - 1, treated_mean),
        (0, treated_mean),
        (0, max(adjusted_att, 0)),
        (adjusted_att, adjusted_att),
    ]
