"""How alike two sets of marks are. This can raise a question, but never settles one."""

import math
from typing import NamedTuple

import numpy as np

from livekt_core.gradebook.attempts import is_regraded

_UNLIKELY = 3e-3


class Agreement(NamedTuple):
    """Of `shared` attempts, `changed` differ. Unrelated marks would agree by `chance` on each."""

    shared: int = 0
    changed: int = 0
    chance: float = 1.0

    @property
    def agreed(self) -> int:
        return self.shared - self.changed

    @property
    def kappa(self) -> float:
        """Cohen's kappa: 1 for the same marks, about 0 for unrelated ones."""
        if not self.changed:
            return 1.0
        return (self.agreed / self.shared - self.chance) / (1 - self.chance)

    @property
    def luck(self) -> float:
        """At most how often unrelated marks would agree this well (Chernoff's bound)."""
        sides = ((self.agreed, self.chance), (self.changed, 1 - self.chance))
        if self.kappa <= 0:
            return 1.0
        return math.exp(sum(n * math.log(self.shared * chance / n) for n, chance in sides if n))

    @property
    def suggests_a_repeat(self) -> bool:
        return self.kappa >= 0.5 and self.luck < _UNLIKELY


def compare(before: np.ndarray, after: np.ndarray) -> Agreement:
    if not len(before):
        return Agreement()
    _, marks = np.unique(np.round([before["score"], after["score"]], 2), return_inverse=True)
    shares = [np.bincount(side, minlength=marks.max() + 1) / len(side) for side in marks]
    chance = min(max(float(shares[0] @ shares[1]), 0.01), 0.9999)
    return Agreement(len(after), int(is_regraded(before, after).sum()), chance)
