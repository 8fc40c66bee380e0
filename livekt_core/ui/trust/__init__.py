"""The parts of Can I trust it? and Model and context."""
