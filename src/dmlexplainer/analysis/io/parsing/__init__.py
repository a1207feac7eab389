"""Conversion of raw cells to numbers. `type_inference.parse_column` chooses among the parsers."""
