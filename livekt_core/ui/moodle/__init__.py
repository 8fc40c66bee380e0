"""Connecting to Moodle, keeping classes in step with it, and following a quiz."""
