"""From an `Analysis` to its memo, its HTML report and its terminal output."""
