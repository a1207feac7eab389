"""Standard errors, sensitivity analysis, balance, power and specification tests, given estimates."""
