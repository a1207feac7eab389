"""Makes an unseeded `np.random.default_rng()` reproducible, for which NumPy has no public API.

It is needed for correctness, not speed: a link to the lab must give everyone the same numbers.
tests/unit/scenes/test_lab_code.py fails if NumPy stops taking its entropy from `bit_generator.randbits`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


@contextmanager
def replace_numpy_entropy(get_random_bits: Callable[[int], int]) -> Iterator[None]:
    """Within the block, seed every unseeded NumPy generator with `get_random_bits(bit_count)`."""
    bit_generator_module: Any = np.random.bit_generator
    original_source = bit_generator_module.randbits
    bit_generator_module.randbits = get_random_bits
    try:
        yield
    finally:
        bit_generator_module.randbits = original_source
