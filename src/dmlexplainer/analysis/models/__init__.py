"""One class for each model. `base.py` defines their interface, and `registry.py` selects one."""
