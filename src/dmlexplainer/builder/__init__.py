"""Turns scenes and templates into the static site. It is never sent to the browser.

Each subpackage imports only those listed after it: `output`, `content`, `figures` and `pyodide`, and `cache`.
The modules at this level are utilities for the file system, child processes and the Node toolchain.
"""
