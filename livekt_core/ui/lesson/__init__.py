"""The parts of Topics and Next lesson."""
