"""The entry point of the browser's web worker, under Pyodide."""
