"""Training batches: several simulated classes side by side, none of them seen twice."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from livekt_core.models.builtin.codes import CodedAnswers, Steps, side_by_side
from livekt_core.pretraining.dice import Dice
from livekt_core.pretraining.prior import draw_classroom
from livekt_core.pretraining.simulator import simulate

ANSWERS, QUERIES = 12_000, 1536  # in a batch: at least, and at most
LARGE_SHARE = 0.2  # of batches, whose classes are whole years or schools
LARGE_FROM, MOST_STUDENTS, MOST_ANSWERS = 64, 3000, 20_000
# Of classes. In the rest, answers are predicted as they come.
AHEAD_SHARE = 0.2  # everyone has finished a quiz, and the queries are what they do next
HIDDEN_SHARE = 0.12  # the queries are answers left out of the log, as in `expected`


class TrainingBatch(NamedTuple):
    answers: CodedAnswers
    queries: Steps
    now: np.ndarray  # the row that each query comes before
    chance: np.ndarray  # each query's true chance
    mistake: np.ndarray  # and the wrong option that was chosen


def draw_batch(rng: Generator) -> TrainingBatch:
    dice, classes, count = Dice(rng), [], 0
    # Every query of a batch is compared with as many classmates as its largest class has.
    is_large = dice.chance(LARGE_SHARE)
    while count < ANSWERS:
        one = _draw_class(
            rng, dice.count(LARGE_FROM, MOST_STUDENTS) if is_large else _usual_size(dice)
        )
        classes.append(one._replace(now=one.now + count))
        count += len(one.answers.correct)
    answers, queries = side_by_side([one[:2] for one in classes])
    now, chance, mistake = (np.concatenate(parts) for parts in list(zip(*classes, strict=True))[2:])
    kept = rng.permutation(len(now))[:QUERIES]
    return TrainingBatch(answers, queries.take(kept), now[kept], chance[kept], mistake[kept])


def _usual_size(dice: Dice) -> int:
    """Mostly one class, and sometimes a tutor group or two parallel classes."""
    low, high = [(18, 36), (1, 17), (37, 63)][dice.rng.choice(3, p=[0.8, 0.1, 0.1])]
    return dice.count(low, high)


def _draw_class(rng: Generator, students: int) -> TrainingBatch:
    room = draw_classroom(rng)
    route = room.route._replace(length=min(room.route.length, MOST_ANSWERS / students))
    answers, chance = simulate(rng, room._replace(route=route), students)
    # Most classes are stopped early: a batch then holds more of them, and each teaches as much.
    is_large = students >= LARGE_FROM
    length = min(len(chance), MOST_ANSWERS if is_large else int(rng.integers(300, 3000)))
    given, asked, now = _split(rng, answers.steps, length, QUERIES if is_large else QUERIES // 8)
    queries = answers.steps.take(asked)
    return TrainingBatch(answers.take(given), queries, now, chance[asked], answers.mistake[asked])


def _split(rng: Generator, steps: Steps, length: int, most_queries: int) -> tuple[np.ndarray, ...]:
    """About `length` rows to give, the rows to ask, and the row that each of those comes before."""
    given, kind = np.arange(length), rng.random()
    asked = rng.permutation(given)[:most_queries]
    if length > 60 and kind < AHEAD_SHARE:
        step = pd.Series(steps.student).groupby(steps.student).cumcount().to_numpy()
        stop = max(rng.choice(np.sort(step)[:length]), 1)
        reach = 1 if _has_retries(steps) else 4
        given = np.flatnonzero(step < stop)
        asked = rng.permutation(np.flatnonzero((stop <= step) & (step < stop + reach)))[
            :most_queries
        ]
    elif length > 60 and kind > 1 - HIDDEN_SHARE and not _has_retries(steps):
        asked = asked[: length // 16]
        given = np.delete(given, asked)
    else:
        return given, asked, asked + 1
    return given, asked, np.full(len(asked), len(given) + 1)


def _has_retries(steps: Steps) -> bool:
    cells = steps.student.astype(np.int64) << 32 | steps.question
    return len(np.unique(cells)) < len(cells)
