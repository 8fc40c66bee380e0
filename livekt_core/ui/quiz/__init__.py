"""The parts of This quiz."""
