"""Every patch of the internals of Pyodide's or NumPy's Python code. Check them at each upgrade.

`startup` lists those that the builder applies to the browser's files. `numpy_entropy` is applied at run time.
"""
