"""From a Moodle site to records. Start at syncing.py."""
