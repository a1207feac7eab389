"""Data-generating processes with known causal effects. docs/worlds.md gives their equations."""
