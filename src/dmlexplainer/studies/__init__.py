"""Combinations of a world, learners and estimators that several scenes share, and their summaries."""
