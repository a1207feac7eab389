"""From a `Table` and a config to a `Design`: all validation and detection that precedes fitting."""
