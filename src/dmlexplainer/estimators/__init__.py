"""Effect estimators, one formula per file. They take arrays and learners, and import no world."""
