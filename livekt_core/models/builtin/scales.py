"""Counts and tallies as numbers near the range from -1 to 1, which a network learns from best."""

import math

from livekt_core.models.builtin.compiling import Record, kernel
from livekt_core.models.builtin.tables import KEPT_OUTCOMES


@kernel
def size(count: float) -> float:
    """A count on a scale that the network can use, keeping its sign."""
    return math.copysign(math.log1p(abs(count)), count) / 2


@kernel
def rate(tally: Record) -> float:
    """From -1 for all wrong to 1 for all right, and nearer 0 on little evidence."""
    return (2 * tally.right - tally.tries) / (tally.tries + 1)


@kernel
def surplus(tally: Record) -> float:
    return 2 * tally.surplus / (tally.tries + 2)


@kernel
def outcome(tally: Record, attempt: int) -> int:
    """1 if that try was right, -1 if it was wrong, 0 if there was none."""
    if attempt >= min(tally.tries, KEPT_OUTCOMES):
        return 0
    return 2 * (tally.outcomes >> attempt & 1) - 1
