"""Results that are still coming in, from a file or from Moodle."""
