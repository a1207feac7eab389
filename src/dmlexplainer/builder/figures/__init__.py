"""Compiles figures to Vega and renders them as static SVG."""
