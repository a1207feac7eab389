"""Checks on a scene in a `Tab`, for the tests that run in all three browser engines."""

import io

import numpy as np
from PIL import Image

from support.pages import SET_CONTROL, compute_native_readouts


def wait_for_readouts(tab, slug):
    scene = f"dml-scene[name={slug}]"
    tab.wait_for_selector(f"{scene}:is([data-state=error], [data-state=live]:not([data-stale], [data-busy]))")
    assert "simulated in your browser" in tab.get_text(f"{scene} .status")
    pairs = "s => [...document.querySelectorAll(s)].map(o => [o.dataset.readout, o.dataset.value])"
    return {name: float(value) for name, value in tab.evaluate(pairs, f"{scene} output")}


def assert_matches_native(tab, slug, **settings):
    """Apply `settings`, and assert that the live scene's readouts equal CPython's."""
    scene = f"document.querySelector('dml-scene[name={slug}]')"
    tab.evaluate(f"() => {scene}.scrollIntoView()")
    for change in settings.items():
        tab.evaluate(f"change => ({SET_CONTROL})({scene}, change)", change)
    assert wait_for_readouts(tab, slug) == compute_native_readouts(slug, settings), slug


def compute_foreground_fraction(png):
    """Return the fraction of the image's pixels whose brightness differs clearly from the background's."""
    grey = np.asarray(Image.open(io.BytesIO(png)).convert("L"), float)
    return np.mean(abs(grey - np.median(grey)) > 60)
