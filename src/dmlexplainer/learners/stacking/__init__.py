"""The stacked learner that `estimate` uses for its nuisance functions."""
