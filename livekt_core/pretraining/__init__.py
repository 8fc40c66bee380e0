"""Simulated classes, and the training that turns them into the built-in model's weights."""
