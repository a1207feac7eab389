"""The patches that the builder applies to Pyodide's and NumPy's files, to shorten the worker's start-up.

They depend on the internals of the pinned versions. After an upgrade, run their guard tests, in
tests/build/test_pyodide_patches.py, and measure them again with `python -m benchmarks.pyodide_patches`.
Delete any patch that saves less than 5% of the phase that it targets.
"""

from dmlexplainer.patches import event_loop, numpy_docstrings, numpy_random

PATCHES = (event_loop.PATCH, numpy_docstrings.PATCH, numpy_random.PATCH)
