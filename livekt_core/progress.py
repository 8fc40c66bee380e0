"""How long work says that it is getting on."""

from collections.abc import Callable

Progress = Callable[[float], object]  # called with the share of the work that is done
