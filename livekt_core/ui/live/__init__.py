"""The parts of Live."""
