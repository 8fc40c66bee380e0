"""The parts of Class and All classes."""
