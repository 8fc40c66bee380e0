"""Plain functions from a class log to the tables that a teacher reads."""
