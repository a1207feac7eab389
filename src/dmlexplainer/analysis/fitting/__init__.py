"""Cross-fitting, repeated splits and variance estimation, shared by all models."""
