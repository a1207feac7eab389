"""Notebook display of results, by dependency inversion.

Results are defined in the lowest layers, while drawing them needs the builder. So results depend only on the
`Renderer` protocol here, and the package root registers a function that loads its implementation.
"""

from collections.abc import Callable
from typing import Any, Protocol


class Renderer(Protocol):
    """Draws results for a notebook."""

    def render_chart(self, result: "Displayable", step: int | None = None) -> Any:
        """Draw the figure of `result`. For a scene, `step` counts from 1 and defaults to the last."""

    def render_html(self, result: "Displayable") -> str:
        """Return HTML with the figure of `result` and a text summary."""


_renderer_loader: Callable[[], Renderer]


def register_renderer_loader(loader: Callable[[], Renderer]) -> None:
    """Set the function that `load_renderer` calls. It does not run until a result is displayed."""
    global _renderer_loader
    _renderer_loader = loader


def load_renderer() -> Renderer:
    """Return the registered renderer, importing it on first use."""
    return _renderer_loader()


class Displayable:
    """A mixin for results that a notebook displays as a figure and a text summary."""

    def chart(self) -> Any:
        """Return the result's figure, which displays in a notebook, and has `svg` and `save(path)`."""
        return load_renderer().render_chart(self)

    def _repr_html_(self) -> str:
        return str(load_renderer().render_html(self))
