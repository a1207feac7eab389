"""One reader per file format. `source` defines their interface, and `registry` selects one."""
