"""Empties the two NumPy modules that only attach docstrings to its compiled functions and types.

Measured gain: 5% to 10% of `import numpy` (about 0.50 s of CPU time under Node, against 0.55 s without it).
"""

from dmlexplainer.patches.patch import Patch

PATCH = Patch(
    name="numpy_docstrings",
    target="numpy",
    sources={"numpy/_core/_add_newdocs.py": "", "numpy/_core/_add_newdocs_scalars.py": ""},
)
