"""The parts of damped Newton's method that every logistic fit shares: iteration, line search and loss.

Each caller supplies the step itself, since the linear system differs: a batch of small dense ones in
`logistic_solver`, fixed effects with non-negative weights in `stacking.target`, and a ridge whose penalties
change between steps in `stacking.block_ridge`.
"""

from collections.abc import Callable

import numpy as np

from dmlexplainer.arrays import Array


def run_newton(take_step: Callable[[], float], max_iterations: int, tolerance: float) -> None:
    """Call `take_step` until it returns at most `tolerance`, or `max_iterations` times.

    `take_step` updates the caller's fit, and returns the decrease in loss: either the one just achieved, or
    the one expected of the next step. After `max_iterations`, as with separable rows, the last fit stands.
    """
    for _ in range(max_iterations):
        if take_step() <= tolerance:
            return


def search_step_size(compute_loss: Callable[[float], float], trial_count: int) -> float:
    """Backtracking line search: return the first of 1, ½, ¼, … that does not raise the loss.

    Args:
        compute_loss: The loss as a function of the step size, where 0 is the current fit.
        trial_count: The number of sizes to try. If all of them raise the loss, the result is 0.
    """
    initial_loss = compute_loss(0.0)
    sizes = (0.5**trial for trial in range(trial_count))
    return next((size for size in sizes if compute_loss(size) <= initial_loss), 0.0)


def compute_logistic_losses(y: Array, scores: Array) -> Array:
    """Return each row's negative log-likelihood, log(1 + eˢ) − y·s, for logits s, without overflow."""
    softplus = np.maximum(scores, 0) + np.log(1 + np.exp(-np.abs(scores)))
    return np.asarray(softplus - y * scores)
