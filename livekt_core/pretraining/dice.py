"""The few distributions that the prior is written in."""

import numpy as np


class Dice:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def scale(self, low: float, high: float) -> float:
        """Even on a log scale."""
        return low * (high / low) ** self.rng.random()

    def count(self, low: int, high: int) -> int:
        return int(self.scale(low, high + 1))

    def normal(self, mean: float, spread: float) -> float:
        return self.rng.normal(mean, spread)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def sometimes(self, probability: float, low: float, high: float) -> float:
        return self.between(low, high) if self.chance(probability) else 0.0
