"""From a fitted model to an `Effect`: the checks and diagnostics that all models share."""
