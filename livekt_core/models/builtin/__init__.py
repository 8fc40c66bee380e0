"""LiveKT's own tabular foundation model: ids -> codes -> memory -> network. Start at network.py."""

from livekt_core.models.builtin.model import WEIGHTS, BuiltinModel, load_network

__all__ = ["WEIGHTS", "BuiltinModel", "load_network"]
