"""Simulated classes, and the training that turns them into the built-in model's weights."""

from pathlib import Path

from livekt_core.models.builtin.compiling import drop_stale_kernels

drop_stale_kernels(Path(__file__).parent)
