"""Cross-fitting of third-party estimators: unfitted, seeded copies and input conversion."""
