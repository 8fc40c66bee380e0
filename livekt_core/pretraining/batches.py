"""An endless stream of training batches from simulated classes, none of them seen twice."""

from collections.abc import Iterator

import numpy as np

from livekt_core.models.builtin.cells import Cells, blank_cells
from livekt_core.models.builtin.describe import describe_in_turn
from livekt_core.models.builtin.tables import empty_memory, with_room_for
from livekt_core.pretraining.dice import Dice
from livekt_core.pretraining.prior import draw_classroom
from livekt_core.pretraining.simulator import simulate

BATCH_SIZE = 512
POOL_BATCHES = 24  # batches shuffled together, so that each mixes dozens of classes of one size
TARGETS_PER_CLASS = 256
MAX_CLASS_ANSWERS = 8_000  # roughly; the largest classes get shorter histories

Examples = tuple[Cells, np.ndarray]  # answers described from earlier ones, and their true chances


def batches(rng: np.random.Generator) -> Iterator[Examples]:
    while True:
        pooled = [batch for students in _class_sizes(Dice(rng)) for batch in _pool(rng, students)]
        for index in rng.permutation(len(pooled)):
            yield pooled[index]


def _class_sizes(dice: Dice) -> list[int]:
    """Mostly ordinary classes, then a tutor group, a whole year and whole schools."""
    usual = [dice.count(18, 36) for _ in range(6)]
    schools = [dice.count(150, 1500) for _ in range(2)]
    return [*usual, dice.count(1, 17), dice.count(37, 150), *schools]


def _pool(rng: np.random.Generator, students: int) -> Iterator[Examples]:
    size = POOL_BATCHES * BATCH_SIZE
    cells, chances = blank_cells(size, students), np.empty(size, np.float32)
    per_class = TARGETS_PER_CLASS * (2 if students > 100 else 1)  # large ones are dear to simulate
    filled = 0
    while filled < size:
        room = draw_classroom(rng)
        route = room.route._replace(length=min(room.route.length, MAX_CLASS_ANSWERS / students))
        steps, correct, chance = simulate(rng, room._replace(route=route), students)
        count = min(per_class, len(correct), size - filled)
        targets = np.sort(rng.choice(len(correct), count, replace=False))
        rows = slice(filled, filled + count)
        memory = with_room_for(empty_memory(), steps)
        describe_in_turn(memory, steps, correct, targets, Cells(*(part[rows] for part in cells)))
        chances[rows] = chance[targets]
        filled += count
    for chosen in rng.permutation(size).reshape(POOL_BATCHES, BATCH_SIZE):
        yield Cells(*(part.take(chosen, axis=0) for part in cells)), chances[chosen]
