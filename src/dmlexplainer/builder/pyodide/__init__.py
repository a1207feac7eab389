"""Packages Pyodide, NumPy and our own modules for the browser."""
