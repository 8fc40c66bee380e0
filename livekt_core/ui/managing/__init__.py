"""The parts of the Manage class page."""
