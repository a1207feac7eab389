"""Repairs of raw columns before parsing: non-data rows, merged cells and missing-value codes."""
