"""Computations that pause after each nuisance fit, so that their caller can report progress.

They are generators because the browser's worker has one thread, and steps Python between its own messages.
"""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")
Step = TypeVar("Step")
Steps = Generator[None, None, T]
"""A computation that returns a `T`. Call one from another with `result = yield from ...`."""


def run_steps(steps: Generator[Step, None, T], on_step: Callable[[Step], object] | None = None) -> T:
    """Exhaust `steps`, passing each yielded value to `on_step`, and return its result."""
    while True:
        try:
            step = next(steps)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        if on_step:
            on_step(step)
