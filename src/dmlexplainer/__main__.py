"""The entry point of `python -m dmlexplainer`."""

from dmlexplainer.cli import main

if __name__ == "__main__":
    main()
