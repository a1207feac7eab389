"""Build the site with `python build.py`, or build and serve it with `python build.py serve`."""

import sys

from dmlexplainer.cli import main

if __name__ == "__main__":
    has_subcommand = len(sys.argv) > 1 and not sys.argv[1].startswith("-")
    if not has_subcommand:
        sys.argv.insert(1, "build")
    main()
