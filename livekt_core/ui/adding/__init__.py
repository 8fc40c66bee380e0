"""The parts of the Add results page."""
