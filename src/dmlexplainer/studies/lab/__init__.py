"""The logic of the lab scene: generating estimator code, running a user's code, and grading the estimates."""
