"""The location of the project's content files, and the figure widths that charts and builder share."""

from functools import cache
from pathlib import Path

FIGURE_WIDTHS = 680, 328
"""The widths, in pixels, of a figure's wide and narrow layouts. The page scales whichever fits."""


@cache
def get_content_directory() -> Path:
    """Return the parent of scenes/, templates/, notebooks/ and site/: the checkout, or a wheel's copy."""
    package_directory = Path(__file__).resolve().parent
    repository_root = package_directory.parents[1]
    is_checkout = (repository_root / "site" / "package.json").is_file()
    return repository_root if is_checkout else package_directory / "bundled"
